// The colour pass's pixel: the surface, lit, under its overlay and the fog.

override UNLIT: bool;

@fragment
fn fragment(in: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let surface = surface_at(in, front);
    if CUTS && is_cut_away(in, surface) {
        discard;
    }
    var color = surface.color;
    if !UNLIT {
        color = lit(surface, in.pixel.xy, in.position);
    }
    // More than a half float holds would become infinite, and spread through the bloom.
    color = clamp(color, vec3f(), vec3f(6e4));
    if in.extras != 0u {
        let overlay = row(in.extras - 1u);
        color = mix(color, overlay.rgb, overlay.a);
    }
    let away = distance(in.position, view.eye.xyz);
    let fog = max(saturate((away - view.fog.x) * view.fog.y), 1.0 - exp(-away * view.fog.z));
    color = mix(color, view.fog_color.rgb, fog * view.fog_color.a);
    return vec4f(clamp(color, vec3f(), vec3f(6e4)), in.tint.a * select(1.0, saturate(surface.alpha), BLENDS));
}
