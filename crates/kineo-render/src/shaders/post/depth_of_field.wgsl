// Depth of field. A pixel is the mean of its own circle of confusion, less what is in front of it.
// Each of those things spreads over its own circle instead, so what is sharp has no halo.

struct Settings {
    focus: f32,
    range: f32,
    // The horizon's radius, in pixels.
    blur: f32,
    samples: u32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var distances: texture_2d<f32>;
@group(0) @binding(2) var colors: texture_2d<f32>;

const PI = 3.14159265;
const GOLDEN_ANGLE = 2.39996323;
// How many times the horizon's radius a near thing's may be.
const NEAREST = 1.5;

// The radius of a pixel's circle, which is negative before the focus.
fn circle_at(pixel: vec2i) -> f32 {
    let away = max(textureLoad(distances, pixel, 0).r, 1e-6);
    let sharp = clamp(away, settings.focus - settings.range, settings.focus + settings.range);
    return settings.blur * clamp(1.0 - sharp / away, -NEAREST, 1.0);
}

fn color_at(pixel: vec2i) -> vec4f {
    return min(textureLoad(colors, pixel, 0), vec4f(6e4));
}

@fragment
fn depth_of_field(in: Screen) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(colors));
    let center = floor(in.uv * size) + 0.5;
    let own = circle_at(vec2i(center));
    let reach = settings.blur * NEAREST;
    var around = color_at(vec2i(center));
    var around_area = 1.0;
    var front = vec4f();
    var covered = 0.0;
    for (var at = 0u; at < settings.samples; at++) {
        // Even steps outwards give a small circle as many samples as it needs.
        let radius = 0.56 + reach * (f32(at) + 0.5) / f32(settings.samples);
        let area = 2.0 * PI * radius * reach / f32(settings.samples);
        let turn = f32(at) * GOLDEN_ANGLE;
        let pixel = vec2i(clamp(center + vec2f(cos(turn), sin(turn)) * radius, vec2f(0.5), size - 0.5));
        let circle = circle_at(pixel);
        let color = color_at(pixel);
        let in_front = saturate(own - circle - 0.5);
        let spread = in_front * area * saturate(abs(circle) - radius + 0.5) / max(PI * circle * circle, 1.0);
        let share = (1.0 - in_front) * area * saturate(abs(own) - radius + 0.5);
        front += color * spread;
        covered += spread;
        around += color * share;
        around_area += share;
    }
    return front / max(covered, 1.0) + around / around_area * saturate(1.0 - covered);
}
