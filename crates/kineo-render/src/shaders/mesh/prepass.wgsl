// The prepass's pixel: the shading normal, after the normal map and the game's shader.

@fragment
fn prepass_fragment(in: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let sampled = surface_at(in, front);
    if CUTS && is_cut(in, sampled.alphas) {
        discard;
    }
    return vec4f(sampled.here.normal * 0.5 + 0.5, 1.0);
}
