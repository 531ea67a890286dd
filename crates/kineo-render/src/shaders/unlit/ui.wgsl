// The UI's quads: boxes with rounded corners and borders, glyphs and images.

// The target's size, and the image's.
@group(0) @binding(0) var<uniform> sizes: vec4f;
@group(0) @binding(1) var image_sampler: sampler;
@group(0) @binding(2) var atlas: texture_2d<f32>;
// Its colours are multiplied by their alpha.
@group(0) @binding(3) var image: texture_2d<f32>;

const BOX = 0u;
const GLYPH = 1u;
const COLOR_GLYPH = 2u;
const SHARP_IMAGE = 4u;

struct Quad {
    @location(0) @interpolate(flat) rect: vec4f,
    @location(1) @interpolate(flat) texels: vec4f,
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) @interpolate(flat) border_color: vec4f,
    // The corners' radius, and the border's width.
    @location(4) @interpolate(flat) edge: vec2f,
    @location(5) @interpolate(flat) kind: u32,
    @location(6) @interpolate(flat) bounds: vec4f,
}

struct Corner {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) rect: vec4f,
    @location(1) @interpolate(flat) texels: vec4f,
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) @interpolate(flat) border_color: vec4f,
    @location(4) @interpolate(flat) edge: vec2f,
    @location(5) @interpolate(flat) kind: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Corner {
    let corner = select(quad.rect.xy, quad.rect.zw, vec2u(index & 1u, index >> 1u) == vec2u(1u));
    let clip = (clamp(corner, quad.bounds.xy, quad.bounds.zw) / sizes.xy * 2.0 - 1.0) * vec2f(1.0, -1.0);
    return Corner(vec4f(clip, 0.0, 1.0), quad.rect, quad.texels, quad.color, quad.border_color, quad.edge, quad.kind);
}

fn premultiplied(color: vec4f) -> vec4f {
    return vec4f(saturate(color.rgb), 1.0) * saturate(color.a);
}

// How much of a pixel lies in a rounded box, given its distances inside the two nearest sides.
fn coverage(inside: vec2f, radius: f32) -> f32 {
    let past = radius - inside;
    return saturate(0.5 + radius - length(max(past, vec2f())) - min(max(past.x, past.y), 0.0));
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let step = (in.texels.zw - in.texels.xy) / (in.rect.zw - in.rect.xy);
    let texel = in.texels.xy + (in.pixel.xy - in.rect.xy) * step;
    if in.kind == GLYPH || in.kind == COLOR_GLYPH {
        return premultiplied(in.color * textureLoad(atlas, vec2u(texel), 0));
    }
    var fill = in.color;
    if in.kind != BOX {
        // Half a texel in from the region's edge, so that a stretched slice keeps to itself.
        let middle = (in.texels.xy + in.texels.zw) * 0.5;
        let at = select(texel, floor(texel) + 0.5, in.kind == SHARP_IMAGE);
        let uv = clamp(at, min(in.texels.xy + 0.5, middle), max(in.texels.zw - 0.5, middle)) / sizes.zw;
        let shown = textureSampleLevel(image, image_sampler, uv, log2(max(min(step.x, step.y), 1.0)));
        fill *= vec4f(shown.rgb / max(shown.a, 1e-6), shown.a);
    }
    let inside = min(in.pixel.xy - in.rect.xy, in.rect.zw - in.pixel.xy);
    let outer = coverage(inside, in.edge.x);
    let inner = coverage(inside - in.edge.y, max(in.edge.x - in.edge.y, 0.0));
    let border = premultiplied(in.border_color) * (1.0 - inner / max(outer, 1e-6));
    return (border + premultiplied(fill) * (1.0 - border.a)) * outer;
}
