// The colour of the sky in a direction.

struct Sky {
    ray_from_clip: mat4x4f,
    zenith: vec4f,
    horizon: vec4f,
    ground: vec4f,
    // 0 for a gradient, 1 for a panorama, 2 for six faces.
    kind: u32,
    brightness: f32,
    // The mipmap level whose texels match the target's pixels. The GPU's own choice would jump
    // at a panorama's seam.
    level: f32,
    padding: f32,
}

@group(0) @binding(0) var<uniform> sky: Sky;
@group(0) @binding(1) var sky_sampler: sampler;
@group(0) @binding(2) var panorama: texture_2d<f32>;
@group(0) @binding(3) var faces: texture_cube<f32>;

fn sky_color(dir: vec3f) -> vec3f {
    var color: vec3f;
    if sky.kind == 0u {
        let above = 1.0 - saturate(dir.y);
        color = mix(sky.zenith.rgb, sky.horizon.rgb, above * above * above);
        color = mix(color, sky.ground.rgb, smoothstep(0.0, 0.25, -dir.y));
    } else if sky.kind == 1u {
        // WGSL leaves atan2 undefined where both are 0, as at the poles.
        let ahead = select(-dir.z, 1e-9, abs(dir.z) < 1e-9);
        let uv = vec2f(0.5 + atan2(dir.x, ahead) / 6.2831853, acos(clamp(dir.y, -1.0, 1.0)) / 3.1415927);
        color = textureSampleLevel(panorama, sky_sampler, uv, sky.level).rgb;
    } else {
        // Cube maps are left-handed.
        color = textureSampleLevel(faces, sky_sampler, vec3f(dir.xy, -dir.z), sky.level).rgb;
    }
    return min(color * sky.brightness, vec3f(6e4));
}
