// What a surface is like at one pixel: its glTF material, its maps, and its Draw's changes.
//
// Lines marked `//custom` are switched on where the game gives `surface` and `displace`.

override BASE_MAP: bool;
override ALL_MAPS: bool;
override CUTS: bool;
override BLENDS: bool;
override PARABOLOID: bool;

struct Map {
    // The two columns of the transform of its coordinates.
    linear: vec4f,
    offset: vec2f,
    uv_set: f32,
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

struct Fragment {
    @builtin(position) @invariant pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) vertex_color: vec4f,
    @location(5) @interpolate(flat) tint: vec4f,
    @location(6) @interpolate(flat) extras: u32,
    // The game may take derivatives of these, so they are not read from a buffer at each pixel:
    // some drivers give zeros to the pixels that only help with a derivative.
    //custom @location(7) local: vec3f,
    //custom @location(8) @interpolate(flat) origin: vec3f,
    //custom @location(9) @interpolate(flat) param_0: vec4f,
    //custom @location(10) @interpolate(flat) param_1: vec4f,
    //custom @location(11) @interpolate(flat) param_2: vec4f,
    //custom @location(12) @interpolate(flat) param_3: vec4f,
}

fn uv_for(map: Map, uvs: vec4f) -> vec2f {
    return mat2x2f(map.linear.xy, map.linear.zw) * select(uvs.xy, uvs.zw, map.uv_set > 0.5) + map.offset;
}

fn surface_at(in: Fragment, front: bool) -> Surface {
    var color = material.color;
    var here = Surface(vec3f(), 1.0, unit_or_zero(in.normal), material.metallic, material.roughness, material.emissive, 1.0);
    if in.extras != 0u {
        let emissive = row(in.extras);
        let changes = row(in.extras + 1u);
        here.emissive = select(here.emissive, emissive.rgb, emissive.a > 0.0);
        here.metallic = select(here.metallic, changes.x, changes.x >= 0.0);
        here.roughness = select(here.roughness, changes.y, changes.y >= 0.0);
    }
    if BASE_MAP {
        // With MSAA a pixel's centre can lie outside its triangle, and the colour out of range.
        color *= saturate(in.vertex_color) * textureSample(color_map, color_sampler, uv_for(material.maps[0], in.uvs));
    }
    if ALL_MAPS {
        let metal = textureSample(metal_map, metal_sampler, uv_for(material.maps[1], in.uvs));
        let bump = textureSample(normal_map, normal_sampler, uv_for(material.maps[2], in.uvs)).xyz * 2.0 - 1.0;
        let occlusion = textureSample(occlusion_map, occlusion_sampler, uv_for(material.maps[3], in.uvs)).r;
        here.emissive *= textureSample(emissive_map, emissive_sampler, uv_for(material.maps[4], in.uvs)).rgb;
        here.metallic *= metal.b;
        here.roughness *= metal.g;
        here.occlusion = mix(1.0, occlusion, material.occlusion_strength);
        if material.maps[2].present > 0.5 {
            let tangent = unit_or_zero(in.tangent.xyz);
            let across = tangent * bump.x + cross(here.normal, tangent) * (in.tangent.w * bump.y);
            here.normal = unit_or_zero(across * material.normal_scale + here.normal * bump.z);
        }
    }
    here.color = color.rgb * in.tint.rgb;
    here.alpha = color.a;
    here.normal *= select(-1.0, 1.0, front);
    //custom let params = array(in.param_0, in.param_1, in.param_2, in.param_3);
    //custom let point = Point(in.position, here.normal, in.local, in.origin, in.uvs.xy, to_eye_from(in.position), view.time, params);
    //custom here = mended(surface(point, here));
    return here;
}

fn mended(given: Surface) -> Surface {
    var here = given;
    here.normal = unit_or_zero(here.normal);
    here.metallic = saturate(here.metallic);
    here.roughness = saturate(here.roughness);
    return here;
}

fn point_at(position: vec3f, normal: vec3f, uv: vec2f, entry: vec2u, extras: u32) -> Point {
    let matrix = matrix_of(entry);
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

fn is_cut_away(in: Fragment, here: Surface) -> bool {
    var cutoff = material.cutoff;
    if in.extras != 0u && row(in.extras + 1u).z >= 0.0 {
        cutoff = row(in.extras + 1u).z;
    }
    return here.alpha < cutoff;
}

fn fragment_of(rest: Vertex, index: u32, entry: vec2u, uvs: vec4f, color: vec4f) -> Fragment {
    let vertex = in_world(rest, index, entry);
    let instance = instance_at(entry.x);
    var position = vertex.position;
    //custom position += displace(point_at(position, vertex.normal, uvs.xy, entry, instance.extras));
    //custom let moved = point_at(position, vertex.normal, uvs.xy, entry, instance.extras);
    let pixel = select(through(view.lens, position), on_hemisphere(view.lens, position), PARABOLOID);
    return Fragment(
        pixel, position, vertex.normal, vertex.tangent, uvs, color, instance.tint, instance.extras,
        //custom moved.local, moved.origin, moved.params[0], moved.params[1], moved.params[2], moved.params[3],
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
