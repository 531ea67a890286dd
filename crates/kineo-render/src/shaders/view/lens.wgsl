// A projection, placed in the world.

struct Lens {
    // For a hemisphere it only turns, and `on_hemisphere` does the rest.
    clip_from_offset: mat4x4f,
    eye: vec3f,
    inverse_far: f32,
    // Its +z.
    back: vec3f,
    orthographic: f32,
    // Half its view's height: at a distance of 1, unless it is orthographic.
    half_height: f32,
}

fn through(lens: Lens, position: vec3f) -> vec4f {
    return lens.clip_from_offset * vec4f(position - lens.eye, 1.0);
}

// The paraboloid projection of what is in front of a lens, with depth falling evenly to its reach.
fn on_hemisphere(lens: Lens, position: vec3f) -> vec4f {
    let local = through(lens, position).xyz;
    let away = length(local);
    return vec4f(local.xy / (max(away - local.z, away * 0.01 + 1e-9) * lens.half_height), 1.0 - away * lens.inverse_far, 1.0);
}
