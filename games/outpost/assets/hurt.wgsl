// kineo 2
// The colours part towards the edges, and turn red there.

fn effect(pixel: Pixel) -> vec3f {
    let out = pixel.uv - 0.5;
    let shift = out * pixel.params[0].x * 0.02;
    let color = vec3f(scene_color(pixel.uv + shift).r, pixel.color.g, scene_color(pixel.uv - shift).b);
    return mix(color, vec3f(0.4, 0.0, 0.0), saturate(dot(out, out) * pixel.params[0].x * 1.4));
}
