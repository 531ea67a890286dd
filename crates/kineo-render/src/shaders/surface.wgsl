// What a surface is like at one pixel: its glTF material, its maps, and its Draw's changes.

override BASE_MAP: bool;
override ALL_MAPS: bool;
override CUTS: bool;
override BLENDS: bool;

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
}

struct Surface {
    color: vec3f,
    alpha: f32,
    normal: vec3f,
    metallic: f32,
    roughness: f32,
    emissive: vec3f,
    occlusion: f32,
}

fn uv_for(map: Map, uvs: vec4f) -> vec2f {
    return mat2x2f(map.linear.xy, map.linear.zw) * select(uvs.xy, uvs.zw, map.uv_set > 0.5) + map.offset;
}

fn surface_at(in: Fragment, front: bool) -> Surface {
    var color = material.color;
    var surface = Surface(vec3f(), 1.0, unit_or_zero(in.normal), material.metallic, material.roughness, material.emissive, 1.0);
    if in.extras != 0u {
        let emissive = row(in.extras);
        let changes = row(in.extras + 1u);
        surface.emissive = select(surface.emissive, emissive.rgb, emissive.a > 0.0);
        surface.metallic = select(surface.metallic, changes.x, changes.x >= 0.0);
        surface.roughness = select(surface.roughness, changes.y, changes.y >= 0.0);
    }
    if BASE_MAP {
        // With MSAA a pixel's centre can lie outside its triangle, and the colour out of range.
        color *= saturate(in.vertex_color) * textureSample(color_map, color_sampler, uv_for(material.maps[0], in.uvs));
    }
    if ALL_MAPS {
        let metal = textureSample(metal_map, metal_sampler, uv_for(material.maps[1], in.uvs));
        let bump = textureSample(normal_map, normal_sampler, uv_for(material.maps[2], in.uvs)).xyz * 2.0 - 1.0;
        let occlusion = textureSample(occlusion_map, occlusion_sampler, uv_for(material.maps[3], in.uvs)).r;
        surface.emissive *= textureSample(emissive_map, emissive_sampler, uv_for(material.maps[4], in.uvs)).rgb;
        surface.metallic *= metal.b;
        surface.roughness *= metal.g;
        surface.occlusion = mix(1.0, occlusion, material.occlusion_strength);
        if material.maps[2].present > 0.5 {
            let tangent = unit_or_zero(in.tangent.xyz);
            let across = tangent * bump.x + cross(surface.normal, tangent) * (in.tangent.w * bump.y);
            surface.normal = unit_or_zero(across * material.normal_scale + surface.normal * bump.z);
        }
    }
    surface.color = color.rgb * in.tint.rgb;
    surface.alpha = color.a;
    surface.normal *= select(-1.0, 1.0, front);
    return surface;
}

fn is_cut_away(in: Fragment, surface: Surface) -> bool {
    var cutoff = material.cutoff;
    if in.extras != 0u && row(in.extras + 1u).z >= 0.0 {
        cutoff = row(in.extras + 1u).z;
    }
    return surface.alpha < cutoff;
}

fn fragment_of(vertex: Vertex, instance: Instance, uvs: vec4f, color: vec4f) -> Fragment {
    let pixel = view.clip_from_offset * vec4f(vertex.position - view.eye.xyz, 1.0);
    return Fragment(pixel, vertex.position, vertex.normal, vertex.tangent, uvs, color, instance.tint, instance.extras);
}

@vertex
fn plain_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) record: u32,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
) -> Fragment {
    let vertex = in_world(Vertex(position, normal, vec4f()), index, record);
    return fragment_of(vertex, instance_at(record), vec4f(), vec4f(1.0));
}

@vertex
fn detailed_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) record: u32,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) uvs: vec4f,
    @location(4) tangent: vec4f,
    @location(5) color: vec4f,
) -> Fragment {
    let vertex = in_world(Vertex(position, normal, tangent), index, record);
    return fragment_of(vertex, instance_at(record), uvs, color);
}
