// Reads a region of an image, and never a texel outside it. A sampler cannot be held to a region,
// nor keep the colour of clear texels out of the mix, so the texels are loaded one by one.

// A place in a region. All is in fractions of the whole image, so that it fits maps of any size.
struct Footprint {
    at: vec2f,
    // Left, top, right and bottom.
    bounds: vec4f,
    // How far it moves from one pixel to the next.
    stride: vec2f,
    // The smallest mipmap that has texels wholly inside the region.
    last_level: u32,
    // Whether the region goes on at its other side, along x and along y.
    wraps: vec2<bool>,
}

// More than the error of a float at the largest side, and too little to see.
const SLACK = 0.004;

// How an image's alpha bears on its colours. A camera's image is premultiplied. In a map of data a
// clear texel yields to its neighbours, but still has its value.
const STRAIGHT_ALPHA = 0u;
const PREMULTIPLIED_ALPHA = 1u;
const DATA_ALPHA = 2u;

fn last_level_of(region: vec4u, size: vec2u) -> u32 {
    let aligned = countTrailingZeros(region.xy | region.zw | size);
    let roomy = firstLeadingBit(max(region.zw, vec2u(4u))) - 2u;
    let levels = select(max(aligned, roomy), vec2u(31u), region.zw >= size);
    return min(levels.x, levels.y);
}

// The first and the last texel of a level that lie wholly inside the region.
fn texels_inside(bounds: vec4f, size: vec2f, margin: vec2f) -> vec4f {
    let first = ceil(bounds.xy * size - SLACK) + select(margin, vec2f(), bounds.xy <= vec2f());
    let last = floor(bounds.zw * size + SLACK) - 1.0 - select(margin, vec2f(), bounds.zw >= vec2f(0.99999));
    return clamp(vec4f(first, max(first, last)), vec4f(), size.xyxy - 1.0);
}

fn unpremultiplied(texel: vec4f) -> vec4f {
    return vec4f(texel.rgb / max(texel.a, 1e-6), texel.a);
}

fn sharp_texel(source: texture_2d<f32>, footprint: Footprint, kind: u32) -> vec4f {
    let size = vec2f(textureDimensions(source));
    let inside = texels_inside(footprint.bounds, size, vec2f());
    let texel = textureLoad(source, vec2u(clamp(footprint.at * size, inside.xy, inside.zw)), 0);
    return select(texel, unpremultiplied(texel), kind == PREMULTIPLIED_ALPHA);
}

fn weighted_texel(source: texture_2d<f32>, at: vec2u, level: u32, kind: u32) -> vec4f {
    let texel = textureLoad(source, at, level);
    let weight = select(texel.a, max(texel.a, 1e-4), kind == DATA_ALPHA);
    return vec4f(texel.rgb * select(weight, 1.0, kind == PREMULTIPLIED_ALPHA), weight);
}

// The share of the texels under a pixel whose alpha reaches a cutoff. A mipmap's mean would be all
// above it or all below. The texels are picked by the R2 sequence, which no grid falls in step with.
fn share_kept(source: texture_2d<f32>, footprint: Footprint, cutoff: f32, pixel: vec2f) -> f32 {
    let step = vec2f(0.7548777, 0.5698403);
    let start = fract(vec2f(dot(pixel, step), dot(pixel, step.yx)));
    var kept = 0.0;
    for (var at = 0u; at < 16u; at++) {
        var tap = footprint;
        tap.at += (fract(start + f32(at) * step) - 0.5) * footprint.stride;
        kept += f32(sharp_texel(source, tap, STRAIGHT_ALPHA).a >= cutoff);
    }
    return kept / 16.0;
}

fn smooth_texel(source: texture_2d<f32>, footprint: Footprint, kind: u32) -> vec4f {
    let whole = textureDimensions(source);
    let stride = footprint.stride * vec2f(whole);
    let wanted = u32(log2(max(min(stride.x, stride.y), 1.0)) + 0.3);
    let level = min(wanted, min(footprint.last_level, textureNumLevels(source) - 1u));
    let size = max(whole >> vec2u(level), vec2u(1u));
    // Where a side was odd, a mipmap's texel takes in a little of its neighbours'.
    let inside = texels_inside(footprint.bounds, vec2f(size), vec2f((size << vec2u(level)) != whole));
    let free = footprint.at * vec2f(size) - 0.5;
    let at = clamp(free, inside.xy, inside.zw);
    var low = vec2u(at);
    var high = min(low + 1u, vec2u(inside.zw));
    var share = at - vec2f(low);
    if SLICED {
        let on_seam = footprint.wraps & (free != at);
        low = select(low, vec2u(inside.zw), on_seam);
        high = select(high, vec2u(inside.xy), on_seam);
        share = select(share, saturate(free - at + vec2f(free < at)), on_seam);
    }
    return unpremultiplied(mix(
        mix(weighted_texel(source, low, level, kind), weighted_texel(source, vec2u(high.x, low.y), level, kind), share.x),
        mix(weighted_texel(source, vec2u(low.x, high.y), level, kind), weighted_texel(source, high, level, kind), share.x),
        share.y,
    ));
}
