// One triangle that covers the whole target, at the far plane.

struct Screen {
    @builtin(position) pixel: vec4f,
    // From (0, 0) at the top left to (1, 1).
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Screen {
    let uv = vec2f(vec2u(index & 1u, index >> 1u) * 2u);
    return Screen(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}
