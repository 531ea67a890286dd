// The colour pass's pixel: the surface, lit, under its overlay and the fog.

override UNLIT: bool;

@fragment
fn color_fragment(in: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let here = surface_at(in, front);
    if CUTS && is_cut_away(in, here) {
        discard;
    }
    var color = here.color;
    if !UNLIT {
        color = lit(here, in.pixel.xy, in.position, unit_or_zero(in.normal) * select(-1.0, 1.0, front));
    }
    // More than a half float holds would become infinite, and spread through the bloom.
    color = clamp(color, vec3f(), vec3f(6e4));
    if in.extras != 0u {
        let overlay = row(in.extras - 1u);
        color = mix(color, overlay.rgb, overlay.a);
    }
    color = mix(color, view.fog_color.rgb, fog_at(in.position));
    return vec4f(clamp(color, vec3f(), vec3f(6e4)), opacity(in, here));
}
