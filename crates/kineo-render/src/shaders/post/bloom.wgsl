// Keeps what is bright, downsamples it level by level, and adds each level to the one above.

@group(0) @binding(0) var input_sampler: sampler;
@group(0) @binding(1) var input: texture_2d<f32>;
// The exposure and the threshold.
@group(0) @binding(2) var<uniform> settings: vec4f;

fn read(uv: vec2f, x: f32, y: f32) -> vec3f {
    return textureSampleLevel(input, input_sampler, uv + vec2f(x, y) / vec2f(textureDimensions(input)), 0.0).rgb;
}

// Four smooth reads that together weigh 4×4 texels as 1, 3, 3, 1 along each side.
fn downsampled(uv: vec2f) -> vec3f {
    return (read(uv, -0.75, -0.75) + read(uv, 0.75, -0.75) + read(uv, -0.75, 0.75) + read(uv, 0.75, 0.75)) * 0.25;
}

@fragment
fn prefilter(in: Screen) -> @location(0) vec4f {
    // Blending can add up to an infinite half float, of which the next lines would make a NaN.
    let color = min(downsampled(in.uv), vec3f(6e4)) * settings.x;
    let peak = max(color.r, max(color.g, color.b));
    // The cap keeps one glint, a pixel wide, from flashing over the whole picture.
    return vec4f(color * (clamp(peak - settings.y, 0.0, 64.0) / max(peak, 1e-6)), 1.0);
}

@fragment
fn downsample(in: Screen) -> @location(0) vec4f {
    return vec4f(downsampled(in.uv), 1.0);
}

// A tent, three texels wide.
@fragment
fn upsample(in: Screen) -> @location(0) vec4f {
    let sum = read(in.uv, -0.5, -0.5) + read(in.uv, 0.5, -0.5) + read(in.uv, -0.5, 0.5) + read(in.uv, 0.5, 0.5);
    return vec4f(sum * 0.25, 0.0);
}
