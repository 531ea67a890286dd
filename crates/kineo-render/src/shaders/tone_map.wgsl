// Fits linear light to the display. The target's format then encodes it as sRGB.

override BLOOM: bool;

struct Settings {
    gain: vec3f,
    glow_strength: f32,
    // What shows, as it is, where the light's alpha times this one's leaves room.
    behind: vec4f,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var glow_sampler: sampler;
@group(0) @binding(2) var light: texture_2d<f32>;
@group(0) @binding(3) var glow: texture_2d<f32>;

@fragment
fn tone_map(in: Screen) -> @location(0) vec4f {
    let texel = textureLoad(light, vec2u(in.uv * vec2f(textureDimensions(light))), 0);
    var color = texel.rgb * settings.gain;
    if BLOOM {
        color += textureSampleLevel(glow, glow_sampler, in.uv, 0.0).rgb * settings.glow_strength;
    }
    return vec4f(tone_mapped(color) + settings.behind.rgb * saturate(1.0 - texel.a * settings.behind.a), 1.0);
}
