// Anti-aliasing by the method of Timothy Lottes's FXAA: follow the step of an edge to both its
// ends, and mix in as much of the far side as a straight line between them would cover.

@group(0) @binding(0) var smooth_sampler: sampler;
@group(0) @binding(1) var colors: texture_2d<f32>;

const STEPS = 12u;

fn color_at(pixel: vec2f) -> vec4f {
    return textureSampleLevel(colors, smooth_sampler, pixel / vec2f(textureDimensions(colors)), 0.0);
}

// Alpha counts, so that the outline of something black over no background is an edge too.
fn luma_at(pixel: vec2f) -> f32 {
    let color = color_at(pixel);
    return dot(color.rgb, vec3f(0.3, 0.59, 0.11)) + color.a;
}

// How far the edge runs along `along`, and how the luma differs where it ends.
fn edge_end(start: vec2f, along: vec2f, luma: f32, tolerance: f32) -> vec2f {
    var found = vec2f();
    for (var at = 0u; at < STEPS && abs(found.y) < tolerance; at++) {
        found.x += f32(1u + at / 8u * (at - 7u));
        found.y = luma_at(start + along * found.x) - luma;
    }
    return found;
}

@fragment
fn fxaa(in: Screen) -> @location(0) vec4f {
    let center = floor(in.uv * vec2f(textureDimensions(colors))) + 0.5;
    let own = luma_at(center);
    let before = vec2f(luma_at(center - vec2f(1.0, 0.0)), luma_at(center - vec2f(0.0, 1.0)));
    let after = vec2f(luma_at(center + vec2f(1.0, 0.0)), luma_at(center + vec2f(0.0, 1.0)));
    let changes = max(abs(before - own), abs(after - own));
    // The eye needs a larger change of light where there is more of it.
    if max(changes.x, changes.y) < 0.004 + 0.2 * (own - color_at(center).a) {
        return color_at(center);
    }
    let top = vec2f(luma_at(center - 1.0), luma_at(center + vec2f(1.0, -1.0)));
    let bottom = vec2f(luma_at(center + vec2f(-1.0, 1.0)), luma_at(center + 1.0));
    let sides = vec2f(before.x, after.x);
    let bend_down = dot(abs(top + bottom - 2.0 * sides), vec2f(1.0)) + 2.0 * abs(before.y + after.y - 2.0 * own);
    let bend_across = abs(top.x + top.y - 2.0 * before.y) + abs(bottom.x + bottom.y - 2.0 * after.y) + 2.0 * abs(before.x + after.x - 2.0 * own);
    let axis = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), bend_down >= bend_across);
    let rises = vec2f(dot(before, axis), dot(after, axis)) - own;
    let is_after = abs(rises.y) > abs(rises.x);
    let rise = select(rises.x, rises.y, is_after);
    let over = select(-axis, axis, is_after);

    let start = center + over * 0.5;
    let one = edge_end(start, axis.yx, own + rise * 0.5, abs(rise) * 0.25);
    let other = edge_end(start, -axis.yx, own + rise * 0.5, abs(rise) * 0.25);
    let nearer = select(one, other, other.x < one.x);
    // The edge cuts this pixel only if the far side comes over at the nearer end.
    let covered = 0.5 - (nearer.x - 0.5) / (one.x + other.x - 1.0);
    return color_at(center + over * select(0.0, covered, nearer.y * rise > 0.0));
}
