// kineo 2
// A ring of light that spreads over the world from its origin.

fn effect(pixel: Pixel) -> vec3f {
    let behind = fract(pixel.time * 0.3) * 24.0 - length(scene_position(pixel.uv));
    let glow = select(0.0, exp(-behind * 1.5), behind > 0.0);
    return pixel.color + pixel.params[0].rgb * glow * (0.6 + 0.4 * scene_normal(pixel.uv).y);
}
