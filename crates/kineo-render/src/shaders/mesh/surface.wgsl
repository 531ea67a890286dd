// What a surface is like at one pixel: its glTF material, its maps, and its Draw's changes.
//
// `CUSTOM` is defined where the game gives `surface` and `displace`, and `CENTROID` if it also takes
// no derivatives. The `HAS_` names say which maps are bound; see `resources/material.rs`. Of those,
// the overrides say which a pipeline reads.

override VERTEX_COLORS: bool;
override BASE_MAP: bool;
override ALL_MAPS: bool;
override CUTS: bool;
override BLENDS: bool;
override PARABOLOID: bool;
override SAMPLE_COUNT: u32;
// Whether its Material has a depth bias.
override BIASED: bool;
// Whether its extras have a tiling and a region, and whether also the values from a clip.
override TILED: bool;
override KEYED: bool;
// Whether the colours of `color_map` have been multiplied by their alpha.
override PREMULTIPLIED: bool;
// Whether alpha cuts holes, by a cutoff or by the game's `discard`.
override SPREADS: bool;
// Whether the game's `surface` reads or sets alpha.
override SHADES_ALPHA: bool;

struct Map {
    // The two columns of the transform of its coordinates.
    linear: vec4f,
    offset: vec2f,
    uv_set: f32,
    // 1 if it is there, and 2 if its colours also have straight alpha whatever the alpha mode.
    present: f32,
}

struct Material {
    color: vec4f,
    emissive: vec3f,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    maps: array<Map, 5>,
    // Its `present` is its strength.
    lightmap: Map,
#ifdef HAS_LAYERS
    layers: LayerValues,
#endif
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var metal_map: texture_2d<f32>;
@group(1) @binding(4) var metal_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_map: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emissive_map: texture_2d<f32>;
@group(1) @binding(10) var emissive_sampler: sampler;
@group(1) @binding(11) var spread_map: texture_2d<f32>;
// The base colour map without regard to alpha, for a game's shader.
@group(1) @binding(12) var unweighted_map: texture_2d<f32>;
@group(1) @binding(13) var lightmap: texture_2d<f32>;
@group(1) @binding(14) var lightmap_sampler: sampler;

// With MSAA a pixel's centre can lie outside its triangle, where coordinates would reach into the
// next cell of an atlas. A centroid is always inside, but its derivatives are wrong at edges.
struct Fragment {
    @builtin(position) @invariant pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) @interpolate(perspective, centroid) uvs: vec4f,
    @location(4) center_uvs: vec4f,
    @location(5) @interpolate(perspective, centroid) vertex_color: vec4f,
    @location(6) @interpolate(flat) tint: vec4f,
    // Its extras, the seed of its dither, and the bits of its scale. A decal has its entry in
    // place of the last two.
    @location(7) @interpolate(flat) numbers: vec3u,
    // The position at the centroid, and 1. Mesa's software renderer corrects a centroid's values
    // for the perspective at the pixel's centre, and dividing by what the 1 has become undoes that.
    @location(8) @interpolate(perspective, centroid) inside: vec4f,
    // The game may take derivatives of these, so they are not read from a buffer at each pixel:
    // some drivers give zeros to the pixels that only help with a derivative.
#ifdef CENTROID
    @interpolate(perspective, centroid)
#endif
#ifdef CUSTOM
    @location(9) local: vec3f,
    @location(10) @interpolate(flat) origin: vec3f,
    @location(11) @interpolate(flat) param_0: vec4f,
    @location(12) @interpolate(flat) param_1: vec4f,
    @location(13) @interpolate(flat) param_2: vec4f,
    @location(14) @interpolate(flat) param_3: vec4f,
#endif
}

// A surface, and the alphas that its pixel covers.
struct Sampled {
    here: Surface,
    alphas: Alphas,
}

fn uv_for(map: Map, uvs: vec4f) -> vec2f {
    return mat2x2f(map.linear.xy, map.linear.zw) * select(uvs.xy, uvs.zw, map.uv_set > 0.5) + map.offset;
}

// One of the material's five, as a clip has moved it.
fn map_at(slot: u32, in: Fragment) -> Map {
    var map = material.maps[slot];
    if KEYED {
        map.linear = row(in.numbers.x + 9u + 2u * slot);
        map.offset = row(in.numbers.x + 10u + 2u * slot).xy;
    }
    return map;
}

// Where a map is read, and the derivatives of that.
struct Reading {
    uv: vec2f,
    across: vec2f,
    down: vec2f,
}

fn reading_of(source: texture_2d<f32>, map: Map, in: Fragment) -> Reading {
    let center = uv_for(map, in.center_uvs);
    var whole = Reading(uv_for(map, in.uvs / in.inside.w), dpdx(center), dpdy(center));
    if DECAL {
        whole = Reading(center, decal_steps[0], decal_steps[1]);
    }
    if !TILED {
        return whole;
    }
    let region = row(in.numbers.x + 7u);
    if region.z == 0.0 {
        return whole;
    }
    // It repeats within the region, and keeps half a texel from its edges, in whichever level is read.
    let within = select(fract(whole.uv), whole.uv, abs(whole.uv - 0.5) < vec2f(0.5001));
    let margin = min(max(0.5 / vec2f(textureDimensions(source)), (abs(whole.across) + abs(whole.down)) * region.zw), region.zw * 0.5);
    let uv = region.xy + clamp(within * region.zw, margin, region.zw - margin);
    return Reading(uv, whole.across * region.zw, whole.down * region.zw);
}

fn read_map(source: texture_2d<f32>, source_sampler: sampler, map: Map, in: Fragment) -> vec4f {
    if SAMPLE_COUNT == 1u && !TILED && !DECAL {
        return textureSample(source, source_sampler, uv_for(map, in.center_uvs));
    }
    let reading = reading_of(source, map, in);
    return textureSampleGrad(source, source_sampler, reading.uv, reading.across, reading.down);
}

// A normal map's texel, as a direction in the world.
fn bumped(normal: vec3f, tangent: vec4f, texel: vec3f, scale: f32) -> vec3f {
    let bump = texel * 2.0 - 1.0;
    let along = unit_or_zero(tangent.xyz);
    let across = along * bump.x + cross(normal, along) * (tangent.w * bump.y);
    return unit_or_zero(across * scale + normal * bump.z);
}

// With straight alpha.
fn base_texel(in: Fragment) -> vec4f {
    let texel = read_map(color_map, color_sampler, map_at(0u, in), in);
    if !PREMULTIPLIED {
        return texel;
    }
    let alpha = select(max(texel.a, 1e-6), 1.0, material.maps[0].present > 1.5);
#ifdef HAS_UNWEIGHTED_MAP
    if SHADES_ALPHA {
        // The game may show a clear texel, so its own colour is kept as far as rounding allows.
        let own = read_map(unweighted_map, color_sampler, map_at(0u, in), in).rgb;
        let error = 0.004 * sqrt(texel.rgb) + 1.5e-4;
        return vec4f(clamp(own, (texel.rgb - error) / alpha, (texel.rgb + error) / alpha), texel.a);
    }
#endif
    return vec4f(texel.rgb / alpha, texel.a);
}

fn dither_of(in: Fragment) -> f32 {
    return dither_at(vec2u(in.pixel.xy) + view.dither_origin, in.numbers.y);
}

fn surface_at(in: Fragment, front: bool) -> Sampled {
    var color = material.color;
    if KEYED {
        color = row(in.numbers.x + 8u);
    }
    var here = Surface(vec3f(), 1.0, unit_or_zero(in.normal), material.metallic, material.roughness, material.emissive, 1.0);
    if in.numbers.x != 0u {
        let emissive = row(in.numbers.x);
        let changes = row(in.numbers.x + 1u);
        here.emissive = select(here.emissive, emissive.rgb, emissive.a > 0.0);
        here.metallic = select(here.metallic, changes.x, changes.x >= 0.0);
        here.roughness = select(here.roughness, changes.y, changes.y >= 0.0);
    }
    if VERTEX_COLORS {
        color *= saturate(in.vertex_color / in.inside.w);
    }
    var alphas = only_alpha(color.a);
#ifdef HAS_BASE_MAP
    if BASE_MAP {
        let texel = base_texel(in);
#ifdef HAS_SPREAD_MAP
        if SPREADS {
            let reading = reading_of(color_map, map_at(0u, in), in);
            alphas = alphas_at(spread_map, color_sampler, reading.uv, reading.across, reading.down, texel.a);
            alphas.low *= color.a;
            alphas.high *= color.a;
        }
#endif
        color *= texel;
    }
#endif
#ifdef HAS_PBR_MAPS
    if ALL_MAPS {
        let metal = read_map(metal_map, metal_sampler, map_at(1u, in), in);
        let bump = read_map(normal_map, normal_sampler, map_at(2u, in), in).xyz;
        let occlusion = read_map(occlusion_map, occlusion_sampler, map_at(3u, in), in).r;
        here.emissive *= read_map(emissive_map, emissive_sampler, map_at(4u, in), in).rgb;
        here.metallic *= metal.b;
        here.roughness *= metal.g;
        here.occlusion = mix(1.0, occlusion, material.occlusion_strength);
        if material.maps[2].present > 0.5 {
            here.normal = bumped(here.normal, in.tangent, bump, material.normal_scale);
        }
    }
#endif
#ifdef HAS_LIGHTMAP
    // A smaller level would mix the charts of other surfaces in.
    lightmapped = textureSampleLevel(lightmap, lightmap_sampler, uv_for(material.lightmap, in.uvs / in.inside.w), 0.0).rgb * material.lightmap.present;
#endif
#ifdef HAS_LAYERS
    here.roughness = 1.0 - (1.0 - here.roughness) * read_layers(in, front);
#endif
    here.color = color.rgb * in.tint.rgb;
    here.alpha = select(color.a, alpha_at(alphas, dither_of(in)), SPREADS && SHADES_ALPHA);
    here.normal *= select(-1.0, 1.0, front);
#ifdef CUSTOM
    let params = array(in.param_0, in.param_1, in.param_2, in.param_3);
    var point = Point(in.position, here.normal, in.local, in.origin, in.center_uvs.xy, to_eye_from(in.position), view.time, params);
#endif
#ifdef CENTROID
    point.position = in.inside.xyz / in.inside.w;
    point.local /= in.inside.w;
    point.uv = in.uvs.xy / in.inside.w;
#endif
#ifdef CUSTOM
    here = sanitized(surface(point, here));
    if SHADES_ALPHA || here.alpha != color.a { alphas = only_alpha(here.alpha); }
#endif
    return Sampled(here, alphas);
}

fn sanitized(given: Surface) -> Surface {
    var here = given;
    here.normal = unit_or_zero(here.normal);
    here.metallic = saturate(here.metallic);
    here.roughness = saturate(here.roughness);
    return here;
}

fn point_at(position: vec3f, normal: vec3f, uv: vec2f, entry: vec2u, extras: u32) -> Point {
    let matrix = placement_of(entry);
    let origin = vec4f(0.0, 0.0, 0.0, 1.0) * matrix;
    let cofactors = cofactors_of(matrix);
    // A Draw that is scaled flat has no inverse.
    let volume = dot(matrix[0].xyz, cofactors[0]);
    let local = cofactors * (position - origin) / select(volume, 1.0, abs(volume) < 1e-36);
    let params = array(row(extras + 2u), row(extras + 3u), row(extras + 4u), row(extras + 5u));
    return Point(position, normal, local, origin, uv, to_eye_from(position), view.time, params);
}

fn opacity(in: Fragment, here: Surface) -> f32 {
    return in.tint.a * select(1.0, saturate(here.alpha), BLENDS);
}

// How much of what is behind a surface can be left as it is, by blending.
fn clarity(here: Surface) -> f32 {
    var share = 0.0;
#ifdef HAS_LAYERS
    share = clear_share(here);
#endif
    return share;
}

// Whether a pixel is cut away, with all its samples. A `sample_mask` would dither more finely, but wgpu
// makes invalid SPIR-V of one; and with alpha to coverage, layers of leaves would all hide the same samples.
fn is_cut(in: Fragment, alphas: Alphas) -> bool {
    var cutoff = material.cutoff;
    if in.numbers.x != 0u && row(in.numbers.x + 1u).z >= 0.0 {
        cutoff = row(in.numbers.x + 1u).z;
    }
    return !(alpha_at(alphas, dither_of(in)) >= cutoff);
}

// The z that gives `clip` the depth of a point `bias` nearer. It stops short of the near plane, and
// leaves alone what that plane cuts off.
fn biased_depth(clip: vec4f, position: vec3f, bias: f32) -> f32 {
    let nearer = through(view.lens, position + view.lens.back * bias);
    let depth = min(nearer.z / max(nearer.w, 1e-9), 1.0);
    return select(clip.z, depth * clip.w, clip.z < clip.w);
}

fn fragment_of(rest: Vertex, index: u32, entry: vec2u, own_uvs: vec4f, own_color: vec4f) -> Fragment {
    let vertex = in_world(rest, index, entry);
    let instance = instance_at(entry.x);
    var uvs = own_uvs;
    var tint = instance.tint;
    var color = own_color;
    if RIBBON {
        let end = u32(rest.position.x > 0.0);
        uvs.x = row(entry.x + 4u + 3u * end).w;
        // A vertex's colour is at most 1, so the segment's tint takes the rest.
        let peaks = max(max(row(entry.x + 8u).rgb, row(entry.x + 9u).rgb), vec3f(1.0));
        color = row(entry.x + 8u + end) / vec4f(peaks, 1.0);
        tint *= vec4f(peaks, 1.0);
    }
    if TILED {
        let tiling = row(instance.extras + 6u);
        uvs = vec4f(uvs.xy * tiling.xy + tiling.zw, uvs.zw);
    }
    var position = vertex.position;
#ifdef CUSTOM
    position += displace(point_at(position, vertex.normal, uvs.xy, entry, instance.extras));
    let moved = point_at(position, vertex.normal, uvs.xy, entry, instance.extras);
#endif
    var pixel = select(through(view.lens, position), on_hemisphere(view.lens, position), PARABOLOID);
    if BIASED {
        pixel.z = biased_depth(pixel, position, row(instance.extras + 1u).w);
    }
    var seed = 0u;
    if SPREADS {
        seed = dither_seed(index, vec4f(0.0, 0.0, 0.0, 1.0) * matrix_of(entry));
    }
    var scale = 1.0;
#ifdef HAS_LAYERS
    let matrix = matrix_of(entry);
    scale = pow(max(abs(dot(matrix[0].xyz, cofactors_of(matrix)[0])), 1e-30), 1.0 / 3.0);
#endif
    let numbers = vec3u(instance.extras, select(vec2u(seed, bitcast<u32>(scale)), entry, DECAL));
    // A constant 1 would not be interpolated.
    let inside = vec4f(position, f32(index != 0xffffffffu));
    return Fragment(
        pixel, position, vertex.normal, vertex.tangent, uvs, uvs, color, tint, numbers, inside,
#ifdef CUSTOM
        moved.local, moved.origin, moved.params[0], moved.params[1], moved.params[2], moved.params[3],
#endif
    );
}

@vertex
fn plain_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) entry: vec2u,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
) -> Fragment {
    return fragment_of(Vertex(position, normal, vec4f()), index, entry, vec4f(), vec4f(1.0));
}

@vertex
fn detailed_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) entry: vec2u,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) uvs: vec4f,
    @location(4) tangent: vec4f,
    @location(5) color: vec4f,
) -> Fragment {
    return fragment_of(Vertex(position, normal, tangent), index, entry, uvs, color);
}
