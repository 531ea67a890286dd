// Copies one camera's prepass to its part of the window, as normals and distances.

struct Settings {
    lens: Lens,
    // 1 if earlier cameras show where this one sees nothing.
    see_through: f32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var depths: texture_depth_2d;
@group(0) @binding(2) var normals: texture_2d<f32>;

@fragment
fn surfaces(in: Screen) -> @location(0) vec4f {
    let texel = texel_at(in.uv, textureDimensions(depths));
    let normal = textureLoad(normals, texel, 0);
    if normal.a == 0.0 && settings.see_through > 0.0 {
        discard;
    }
    let away = distance_at(settings.lens, textureLoad(depths, texel, 0));
    return vec4f(normalize(normal.xyz * 2.0 - 1.0) * normal.a, away);
}
