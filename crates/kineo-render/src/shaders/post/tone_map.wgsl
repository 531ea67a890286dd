// Fits linear light to the display. The target's format then encodes it as sRGB.
//
// All colours here are multiplied by their alpha.

override BLOOM: bool;
// Whether the background lets what is under the output show.
override TRANSPARENT: bool;

struct Settings {
    gain: vec4f,
    // What shows, as it is, where the light leaves room.
    behind: vec4f,
    glow_strength: f32,
    // 1 for a camera's image, which can hold no light without the alpha to carry it.
    to_image: f32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var glow_sampler: sampler;
@group(0) @binding(2) var light: texture_2d<f32>;
@group(0) @binding(3) var glow: texture_2d<f32>;

fn brightest(color: vec3f) -> f32 {
    return saturate(max(color.r, max(color.g, color.b)));
}

@fragment
fn tone_map(in: Screen) -> @location(0) vec4f {
    let texel = textureLoad(light, vec2u(in.uv * vec2f(textureDimensions(light))), 0) * settings.gain;
    var color = texel.rgb;
    if BLOOM {
        color += textureSampleLevel(glow, glow_sampler, in.uv, 0.0).rgb * settings.glow_strength;
    }
    let behind = settings.behind * saturate(1.0 - texel.a);
    if !TRANSPARENT {
        return vec4f(tone_mapped(color) + behind.rgb, 1.0);
    }
    // The curve is for a surface's whole colour, not for its share of the pixel. A glow has no
    // alpha, so its own brightness stands in for one.
    let share = max(max(texel.a, brightest(color)), 1e-6);
    let shown = vec4f(tone_mapped(color / share) * share, texel.a) + behind;
    return vec4f(shown.rgb, max(shown.a, brightest(shown.rgb) * settings.to_image));
}
