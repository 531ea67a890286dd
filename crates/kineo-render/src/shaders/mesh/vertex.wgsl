// Takes a vertex to the world: morph targets, then joints, then its instance's matrix.

override SKINNED: bool;
override MORPHED: bool;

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

fn in_world(rest: Vertex, index: u32, entry: vec2u) -> Vertex {
    let record = entry.x;
    var vertex = rest;
    if MORPHED {
        vertex = morphed(vertex, index, record + 4u);
    }
    if SKINNED {
        vertex = transformed(vertex, skin_matrix(index, record - rows[record + 3u].w));
    }
    return transformed(vertex, matrix_of(entry));
}

fn instance_at(record: u32) -> Instance {
    let header = rows[record + 3u];
    let tint = vec4f(unpack2x16float(header.x), unpack2x16float(header.y));
    return Instance(tint, select(record - header.z + 1u, 0u, header.z == 0u));
}
