// Marks a pixel of something that has an outline, in the form that `post/outline.wgsl` reads.

@fragment
fn outline_fragment(in: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4u {
    let sampled = surface_at(in, front);
    if (CUTS && is_cut(in, sampled.alphas)) || (BLENDS && sampled.here.alpha < 0.1) {
        discard;
    }
    let color = clamp(row(in.numbers.x - 2u), vec4f(), vec4f(6e4, 6e4, 6e4, 1.0));
    let width = row(in.numbers.x - 3u).w;
    return vec4u(pack2x16float(color.rg), pack2x16float(color.ba), pack2x16float(vec2f(width, 0.0)), bitcast<u32>(in.pixel.z));
}
