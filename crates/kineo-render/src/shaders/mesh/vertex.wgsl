// Takes a vertex to the world: morph targets, then joints, then its instance's matrix.

override SKINNED: bool;
override MORPHED: bool;
// Whether it faces the camera, and whether it then turns only about y.
override BILLBOARD: bool;
override UPRIGHT: bool;
// Whether it is a quad that stands for one segment of a band.
override RIBBON: bool;

struct Deform {
    vertices: u32,
    // Sets of four joints for each vertex.
    sets: u32,
    targets: u32,
    padding: u32,
    // For each vertex and set, 4 joints and 4 weights. Then for each target and vertex, the
    // changes of position, normal and tangent.
    words: array<u32>,
}

@group(2) @binding(0) var<storage> deform: Deform;

struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
}

struct Instance {
    tint: vec4f,
    // Where its extras start, plus 1; or 0 if it has none.
    extras: u32,
}

fn deform_vector(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(deform.words[at], deform.words[at + 1u], deform.words[at + 2u]));
}

// The inverse transpose, times the determinant.
fn cofactors_of(m: mat3x4f) -> mat3x3f {
    return mat3x3f(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
}

fn transformed(vertex: Vertex, m: mat3x4f) -> Vertex {
    let cofactors = cofactors_of(m);
    let handedness = select(1.0, -1.0, dot(m[0].xyz, cofactors[0]) < 0.0);
    return Vertex(
        vec4f(vertex.position, 1.0) * m,
        unit_or_zero(vertex.normal * cofactors) * handedness,
        vec4f(unit_or_zero(vec4f(vertex.tangent.xyz, 0.0) * m), vertex.tangent.w * handedness),
    );
}

fn morphed(rest: Vertex, index: u32, weights: u32) -> Vertex {
    var vertex = rest;
    for (var t = 0u; t < deform.targets; t++) {
        let weight = row(weights + t / 4u)[t % 4u];
        if weight != 0.0 {
            let at = deform.vertices * deform.sets * 8u + (t * deform.vertices + index) * 9u;
            vertex.position += weight * deform_vector(at);
            vertex.normal += weight * deform_vector(at + 3u);
            vertex.tangent += weight * vec4f(deform_vector(at + 6u), 0.0);
        }
    }
    return vertex;
}

fn skin_matrix(index: u32, joints: u32) -> mat3x4f {
    var sum = mat3x4f();
    for (var group = 0u; group < deform.sets; group++) {
        let at = (index * deform.sets + group) * 8u;
        for (var i = at; i < at + 4u; i++) {
            sum += matrix_at(joints + deform.words[i] * 3u) * bitcast<f32>(deform.words[i + 4u]);
        }
    }
    return sum;
}

// An instance's transform to the world, as this view has it.
fn placement_of(entry: vec2u) -> mat3x4f {
    if !BILLBOARD {
        return matrix_of(entry);
    }
    let pivot = row(instance_at(entry.x).extras - 3u).xyz;
    let placed = select(vec4f(pivot, 1.0) * matrix_at(entry.y), pivot, entry.y == 0u);
    var right = normalize(transpose(view.lens.clip_from_offset)[0].xyz);
    var back = view.lens.back;
    if UPRIGHT {
        right = normalize(cross(vec3f(0.0, 1.0, 0.0), back) + right * vec3f(1e-4, 0.0, 1e-4));
        back = cross(right, vec3f(0.0, 1.0, 0.0));
    }
    let turn = mat3x3f(right, cross(back, right), back);
    let own = matrix_at(entry.x);
    let faced = transpose(mat4x3f(turn[0], turn[1], turn[2], placed - turn * pivot));
    return mat4x4f(own[0], own[1], own[2], vec4f(0.0, 0.0, 0.0, 1.0)) * faced;
}

// One corner of a segment. Both segments at a knot work out the same corners there.
fn on_ribbon(corner: vec2f, entry: vec2u) -> Vertex {
    let at = entry.x + 5u + u32(corner.x > 0.0);
    let matrix = matrix_of(entry);
    let knot = vec4f(row(at).xyz, 1.0) * matrix;
    let to_eye = to_eye_from(knot);
    let before = unit_or_zero(cross(to_eye, knot - vec4f(row(at - 1u).xyz, 1.0) * matrix));
    let after = unit_or_zero(cross(to_eye, vec4f(row(at + 1u).xyz, 1.0) * matrix - knot));
    // A corner is mitred, up to twice the width. At a sharper one, each segment ends square.
    let own = select(after, before, corner.x > 0.0);
    let side = select(unit_or_zero(before + after), own, dot(before, after) < -0.5);
    let width = row(at).w / max(max(dot(side, before), dot(side, after)), 0.5);
    return Vertex(knot + side * width * corner.y, to_eye, vec4f());
}

fn in_world(rest: Vertex, index: u32, entry: vec2u) -> Vertex {
    if RIBBON {
        return on_ribbon(rest.position.xy, entry);
    }
    let record = entry.x;
    var vertex = rest;
    if MORPHED {
        vertex = morphed(vertex, index, record + 4u);
    }
    if SKINNED {
        vertex = transformed(vertex, skin_matrix(index, record - rows[record + 3u].w));
    }
    return transformed(vertex, placement_of(entry));
}

fn instance_at(record: u32) -> Instance {
    let header = rows[record + 3u];
    let tint = vec4f(unpack2x16float(header.x), unpack2x16float(header.y));
    return Instance(tint, select(record - header.z + 1u, 0u, header.z == 0u));
}
