// Draws the sky wherever nothing else has been drawn.

@fragment
fn background(in: Screen) -> @location(0) vec4f {
    let ray = sky.ray_from_clip * vec4f(in.uv.x * 2.0 - 1.0, 1.0 - in.uv.y * 2.0, 1.0, 0.0);
    return vec4f(sky_color(normalize(ray.xyz)), 1.0);
}
