// 2D quads: Sprites, tiles, shapes, glyphs and light sprites.

override SMOOTH: bool;
override LIT: bool;
// Whether it has a normal map or a light mask.
override MAPS: bool;
// Whether the target takes sRGB numbers as they are, and so blends those.
override ENCODES: bool;
// Whether it has an alpha cutoff.
override CUTS: bool;
// Whether its quads are the patches of polygons and polylines.
override PATCHES: bool;
// Whether its image is cut in nine or repeated.
override SLICED: bool;
// Whether shadows may fall on it.
override SHADOWS: bool;
// Whether it shows a camera's image.
override PREMULTIPLIED: bool;
// Whether it only adds light, and so leaves a camera's image as clear as it can.
override ADDS_LIGHT: bool;

struct View {
    clip: mat4x4f,
    // The least corner of the lights' grid, and its cells to a unit.
    grid: vec4f,
    eye: vec2f,
    // The viewport's top left corner, in pixels.
    corner: vec2f,
    // What sharp quads are moved by, in clip space.
    nudge: vec2f,
    // The side of a pixel in world units, where w is 1.
    pixel_size: f32,
    time: f32,
    exposure: f32,
    // The grid's cells each way; 0 without lights.
    cells: u32,
}

struct Extra {
    overlay: vec4f,
    emissive: vec4f,
    edge: vec4f,
    origin: vec2f,
    normal_strength: f32,
    flags: u32,
    local: vec4f,
    borders: vec4f,
    params: array<vec4f, 4>,
}

struct Style {
    ambient: vec3f,
    mask: u32,
    // The image's size as regions count it; the GPU may hold a smaller copy.
    size: vec2u,
    // 0 for none, 1 for a map that is stored as data, 2 for one that is stored as colours.
    normal_kind: u32,
    mask_kind: u32,
    glows: u32,
    // A light sprite's own shadows, or 0.
    shadow: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> extras: array<Extra>;
// The patches, and the shadows of the lights.
@group(0) @binding(4) var<storage> edges: array<vec4f>;
@group(1) @binding(0) var<uniform> style: Style;
@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var normal_map: texture_2d<f32>;
@group(1) @binding(3) var mask_map: texture_2d<f32>;
// The sum of the light sprites that reach this style, a texel for each pixel.
@group(1) @binding(4) var glow_map: texture_2d<f32>;
// What the camera has drawn so far, for a game's shader.
@group(1) @binding(5) var drawn_colors: texture_2d<f32>;
@group(1) @binding(6) var drawn_sampler: sampler;

const HARD = 0u;
const ELLIPSE = 2u;
const PATCH_SHIFT = 2u;

// Among the flags of an Extra.
const STANDS = 4u;

struct Quad {
    @location(0) bottom: vec4f,
    @location(1) top: vec4f,
    @location(2) color: vec4f,
    @location(3) region: vec4u,
    // Its extras, and the kind of its edge.
    @location(4) kinds: vec2u,
}

struct Fragment {
    @builtin(position) pixel: vec4f,
    // Its offset from the eye, and its place in the quad from (0, 0) at the bottom left.
    @location(0) place: vec4f,
    @location(1) @interpolate(flat) tint: vec4f,
    @location(2) @interpolate(flat) bounds: vec4f,
    // The directions of the image's right and up.
    @location(3) @interpolate(flat) axes: vec4f,
    @location(4) @interpolate(flat) overlay: vec4f,
    @location(5) @interpolate(flat) emissive: vec4f,
    @location(6) @interpolate(flat) edge: vec4f,
    // Its extras, the kind of its edge, and its last mipmap.
    @location(7) @interpolate(flat) kinds: vec3u,
#ifdef CUSTOM
    @location(8) displacement: vec2f,
#endif
}

fn image_place(bounds: vec4f, within: vec2f) -> vec2f {
    return mix(bounds.xw, bounds.zy, within);
}

fn point_at(place: vec4f, facing: vec3f, index: u32) -> Point {
    let extra = extras[index];
    let local = vec3f(mix(extra.local.xy, extra.local.zw, place.zw), 0.0);
    let origin = vec3f(view.eye + extra.origin, 0.0);
    let uv = vec2f(place.z, 1.0 - place.w);
    return Point(vec3f(view.eye + place.xy, 0.0), facing, local, origin, uv, vec3f(0.0, 0.0, 1.0), view.time, extra.params);
}

@vertex
fn quad_vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Fragment {
    let side = select(quad.bottom, quad.top, index > 1u);
    var place = vec4f(select(side.xy, side.zw, (index & 1u) == 1u), vec2f(vec2u(index & 1u, index >> 1u)));
    let sides = mat2x2f(quad.bottom.zw - quad.bottom.xy, quad.top.xy - quad.bottom.xy);
    let lengths = max(vec2f(length(sides[0]), length(sides[1])), vec2f(1e-18));
    if PATCHES {
        let rect = edges[quad.kinds.y >> PATCH_SHIFT];
        let corner = select(rect.xy, rect.zw, place.zw > vec2f());
        let arm = corner - quad.bottom.xy;
        place = vec4f(corner, vec2f(cross_2d(arm, sides[1]), cross_2d(sides[0], arm)) / determinant(sides));
    } else if quad.kinds.y != HARD {
        // An antialiased edge needs a pixel more all round.
        let pixel_size = view.pixel_size * abs((view.clip * vec4f(place.xy, 0.0, 1.0)).w);
        let more = (place.zw * 2.0 - 1.0) * pixel_size / lengths;
        place += vec4f(sides * more, more);
    }
#ifdef CUSTOM
    let displacement = displace(point_at(place, vec3f(0.0, 0.0, 1.0), quad.kinds.x)).xy;
    place += vec4f(displacement, 0.0, 0.0);
#endif
    var pixel = view.clip * vec4f(place.xy, 0.0, 1.0);
    if !SMOOTH && quad.kinds.y == HARD {
        pixel += vec4f(view.nudge, 0.0, 0.0);
    }
    let bounds = vec4f(vec4u(quad.region.xy, quad.region.xy + quad.region.zw)) / vec4f(style.size.xyxy);
    let axes = vec4f(sides[0] / lengths.x, sides[1] / lengths.y);
    let kinds = vec3u(quad.kinds, last_level_of(quad.region, style.size));
    let extra = &extras[quad.kinds.x];
    return Fragment(
        pixel, place, quad.color, bounds, axes, (*extra).overlay, (*extra).emissive, (*extra).edge, kinds,
#ifdef CUSTOM
        displacement,
#endif
    );
}

// How much of a pixel lies in a shape. All is in pixels, from the shape's centre.
fn share_inside(kind: u32, at: vec2f, half_size: vec2f, radius: f32) -> f32 {
    // The overlap with a box, which stays right for one that is thinner than a pixel.
    let overlap = saturate(min(at + 0.5, half_size) - max(at - 0.5, -half_size));
    let safe = max(half_size, vec2f(1e-3));
    let rounded = min(radius, min(safe.x, safe.y));
    var outside = length(max(at - safe + rounded, vec2f())) - rounded;
    if kind == ELLIPSE {
        // The ellipse's equation over its slope is near the distance, close to the edge.
        let unit = max(at, vec2f(1e-3)) / safe;
        outside = length(unit) * (length(unit) - 1.0) / length(unit / safe);
    } else if rounded <= 0.0 {
        return overlap.x * overlap.y;
    }
    return min(overlap.x * overlap.y, saturate(0.5 - outside));
}

fn coverage(in: Fragment, size: vec2f) -> f32 {
    let at = abs(in.place.zw - 0.5) * size;
    let radius = min(in.edge.x * size.x, in.edge.y * size.y);
    let band = in.edge.zw * size;
    let outer = share_inside(in.kinds.y, at, size * 0.5, radius);
    let inner = share_inside(in.kinds.y, at, max(size * 0.5 - band, vec2f()), max(radius - min(band.x, band.y), 0.0));
    return outer - select(0.0, min(inner, outer), band.x > 0.0);
}

fn texel_of(source: texture_2d<f32>, footprint: Footprint, kind: u32) -> vec4f {
    if SMOOTH {
        return smooth_texel(source, footprint, kind);
    }
    return sharp_texel(source, footprint, kind);
}

fn encoded(value: vec3f) -> vec3f {
    return select(1.055 * pow(max(value, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055, value * 12.92, value <= vec3f(0.0031308));
}

// The numbers in a map's file. An image is loaded as colours, so the GPU has decoded them as such.
fn data_of(source: texture_2d<f32>, footprint: Footprint, kind: u32) -> vec3f {
    let value = texel_of(source, footprint, DATA_ALPHA).rgb;
    return select(value, encoded(value), kind == 2u);
}

@fragment
fn quad_fragment(in: Fragment) -> @location(0) vec4f {
    let across = dpdx(in.place.zw);
    let down = dpdy(in.place.zw);
    let stride = max(sqrt(across * across + down * down), vec2f(1e-9));
    var on_outline = in.place.xy;
#ifdef CUSTOM
    on_outline -= in.displacement;
#endif
    let pixel_size = sqrt(dpdx(on_outline) * dpdx(on_outline) + dpdy(on_outline) * dpdy(on_outline));
    var footprint = Footprint(image_place(in.bounds, in.place.zw), in.bounds, stride * (in.bounds.zw - in.bounds.xy), in.kinds.z, vec2(false));
    if SLICED {
        footprint = sliced_footprint(in.kinds.x, in.bounds, in.place.zw, stride);
    }
    let texel = texel_of(color_map, footprint, select(STRAIGHT_ALPHA, PREMULTIPLIED_ALPHA, PREMULTIPLIED));
    var here = Surface(texel.rgb * in.tint.rgb, texel.a, vec3f(0.0, 0.0, 1.0), 0.0, 1.0, in.emissive.rgb, 1.0);
    var light_share = 1.0;
    if MAPS && style.normal_kind != 0u {
        let bump = data_of(normal_map, footprint, style.normal_kind) * 2.0 - 1.0;
        let turned = vec3f(in.axes.xy * bump.x + in.axes.zw * bump.y, bump.z);
        here.normal = mix(here.normal, turned, extras[in.kinds.x].normal_strength);
    }
    if MAPS && style.mask_kind != 0u {
        light_share = data_of(mask_map, footprint, style.mask_kind).r;
    }
#ifdef CUSTOM
    here = surface(point_at(in.place, here.normal, in.kinds.x), here);
#endif

    var color = here.color + here.emissive;
    if LIT {
        var foot = NO_FOOT;
        if SHADOWS && (extras[in.kinds.x].flags & STANDS) != 0u {
            // An origin is often on the very edge of its own Collider, and of a wall below that.
            foot = extras[in.kinds.x].origin + vec2f(0.0, view.pixel_size);
        }
        var direct = direct_light(in.place.xy, here.normal / max(length(here.normal), 1e-6), foot);
        if style.glows != 0u {
            direct += textureLoad(glow_map, vec2u(in.pixel.xy - view.corner), 0).rgb;
        }
        color = here.color * (style.ambient * here.occlusion + direct * light_share) + here.emissive;
        color = tone_mapped(max(color * view.exposure, vec3f()));
    } else if SHADOWS {
        color *= share_lit(style.shadow, in.place.xy, NO_FOOT);
    }
    color = clamp(mix(color, in.overlay.rgb, saturate(in.overlay.a)), vec3f(), vec3f(6e4));
    var alpha = saturate(here.alpha);
    if CUTS && in.emissive.a >= 0.0 {
        alpha = f32(here.alpha >= in.emissive.a);
        let texels = footprint.stride * vec2f(textureDimensions(color_map));
        if SMOOTH && min(texels.x, texels.y) > 1.5 && here.alpha == texel.a {
            alpha = share_kept(color_map, footprint, in.emissive.a, in.pixel.xy);
        }
    }
    alpha *= saturate(in.tint.a);
    if PATCHES {
        alpha *= patch_coverage(in.kinds.y >> PATCH_SHIFT, on_outline, pixel_size);
    } else if in.kinds.y != HARD {
        alpha *= coverage(in, 1.0 / stride);
    }
    if ENCODES {
        color = encoded(saturate(color));
    }
    return vec4f(color, select(1.0, saturate(max(color.r, max(color.g, color.b))), ADDS_LIGHT)) * alpha;
}
