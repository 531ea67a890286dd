// Reads the instance buffer, whose layout is described in the stage's `instance_layout.rs`.

@group(0) @binding(1) var<storage> rows: array<vec4u>;

fn row(at: u32) -> vec4f {
    return bitcast<vec4f>(rows[at]);
}

// Its columns are the rows of the transform, so it is multiplied from the left.
fn matrix_at(at: u32) -> mat3x4f {
    return mat3x4f(row(at), row(at + 1u), row(at + 2u));
}

// An instance's transform to the world: its record's, under that of its Shared if it has one.
fn matrix_of(entry: vec2u) -> mat3x4f {
    let own = matrix_at(entry.x);
    if entry.y == 0u {
        return own;
    }
    return mat4x4f(own[0], own[1], own[2], vec4f(0.0, 0.0, 0.0, 1.0)) * matrix_at(entry.y);
}
