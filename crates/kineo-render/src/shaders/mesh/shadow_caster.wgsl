// The shadow passes. Solid casters on flat maps need only the first of these.

@vertex
fn shadow_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) entry: vec2u,
    @location(1) position: vec3f,
) -> @builtin(position) vec4f {
    return through(view.lens, in_world(Vertex(position, vec3f(), vec4f()), index, entry).position);
}

@fragment
fn shadow_fragment(in: Fragment) {
    let sampled = surface_at(in, true);
    // What is transparent casts into that share of each 2×2 texels, which the filter evens out.
    let texel = (vec2u(in.pixel.xy) + view.dither_origin) & vec2u(1u);
    let threshold = (f32((texel.x ^ texel.y) * 2u + texel.y) + 0.5) / 4.0;
    // A little of the other hemisphere is kept, for the filter to read at the rim.
    let behind = PARABOLOID && dot(normalize(in.position - view.lens.eye), view.lens.back) > 0.2;
    var blocked = opacity(in, sampled.here);
#ifdef HAS_LAYERS
    blocked *= 1.0 - transmitted_share(sampled.here);
#endif
    if behind || (CUTS && is_cut(in, sampled.alphas)) || blocked < threshold {
        discard;
    }
}
