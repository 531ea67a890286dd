// The colour pass's pixel: the surface, lit, under its overlay and the fog.

override UNLIT: bool;
// Which of a blended surface's pixels are drawn.
override ONLY_SOLID: bool;
override ONLY_TRANSLUCENT: bool;
// The least alpha at which it is solid.
override SOLID_ALPHA: f32;
// Whether its light is added to what is behind it.
override ADDITIVE: bool;

// The last bind group holds what earlier passes have made of this camera's picture.
#ifdef OCCLUDED
@group(3) @binding(0) var ambient_occlusion: texture_2d<f32>;
#endif
#ifdef READS_SCENE
@group(3) @binding(0) var opaque_colors: texture_2d<f32>;
@group(3) @binding(1) var opaque_distances: texture_2d<f32>;
#endif

fn is_in_other_layer(here: Surface) -> bool {
    let is_solid = select(1.0, here.alpha, BLENDS) * (1.0 - clarity(here)) >= SOLID_ALPHA;
    return (ONLY_SOLID || ONLY_TRANSLUCENT) && is_solid != ONLY_SOLID;
}

@fragment
fn color_fragment(given: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var in = given;
    if DECAL {
        in = projected(given);
    }
    let front = is_front || DECAL || RIBBON;
    let sampled = surface_at(in, front);
    if (CUTS && is_cut(in, sampled.alphas)) || is_in_other_layer(sampled.here) {
        discard;
    }
    return shaded(in, sampled.here, front);
}

fn shaded(in: Fragment, given: Surface, front: bool) -> vec4f {
    var here = given;
#ifdef OCCLUDED
    here.occlusion = min(here.occlusion, textureLoad(ambient_occlusion, vec2u(in.pixel.xy), 0).r);
#endif
    var color = here.color;
    if !UNLIT {
        let facing = unit_or_zero(in.normal) * select(-1.0, 1.0, front);
        // A pixel's centre may be past the triangle's edge, and so past a wall.
        survey(in.inside.xyz / in.inside.w, here.normal, facing);
        color = lit(here, in.pixel.xy, in.position, facing);
    }
    // More than a half float holds would become infinite, and spread through the bloom.
    color = clamp(color, vec3f(), vec3f(6e4));
    var overlay = vec4f();
    if in.numbers.x != 0u {
        overlay = row(in.numbers.x - 1u);
    }
    let fog = fog_at(in.position);
    color = mix(mix(color, overlay.rgb, overlay.a), select(view.fog_color.rgb, vec3f(), ADDITIVE), fog);
    var shown = vec4f(color, 1.0);
#ifdef HAS_LAYERS
    if TRANSMISSION {
        shown = thinned(color, here, in.pixel.xy, (1.0 - overlay.a) * (1.0 - fog));
    }
#endif
    return vec4f(clamp(shown.rgb, vec3f(), vec3f(6e4)), shown.a * opacity(in, here));
}
