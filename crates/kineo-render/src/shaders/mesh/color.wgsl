// The colour pass's pixel: the surface, lit, under its overlay and the fog.

override UNLIT: bool;
// Which of a blended surface's pixels are drawn.
override ONLY_SOLID: bool;
override ONLY_TRANSLUCENT: bool;
// The least alpha at which it is solid.
override SOLID_ALPHA: f32;

struct CutOut {
    @location(0) color: vec4f,
    @builtin(sample_mask) kept: u32,
}

@fragment
fn color_fragment(in: Fragment, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let here = surface_at(in, front).here;
    if (ONLY_SOLID || ONLY_TRANSLUCENT) && (here.alpha >= SOLID_ALPHA) != ONLY_SOLID {
        discard;
    }
    return shaded(in, here, front);
}

@fragment
fn cut_fragment(in: Fragment, @builtin(front_facing) front: bool) -> CutOut {
    let sampled = surface_at(in, front);
    let kept = kept_samples(in, sampled.alphas);
    if kept == 0u {
        discard;
    }
    return CutOut(shaded(in, sampled.here, front), kept);
}

fn shaded(in: Fragment, here: Surface, front: bool) -> vec4f {
    var color = here.color;
    if !UNLIT {
        color = lit(here, in.pixel.xy, in.position, unit_or_zero(in.normal) * select(-1.0, 1.0, front));
    }
    // More than a half float holds would become infinite, and spread through the bloom.
    color = clamp(color, vec3f(), vec3f(6e4));
    if in.numbers.x != 0u {
        let overlay = row(in.numbers.x - 1u);
        color = mix(color, overlay.rgb, overlay.a);
    }
    color = mix(color, view.fog_color.rgb, fog_at(in.position));
    return vec4f(clamp(color, vec3f(), vec3f(6e4)), opacity(in, here));
}
