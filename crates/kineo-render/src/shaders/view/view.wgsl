// What a pass knows of its view, its lights and its sky. Depth passes have only the lens and time.

struct View {
    lens: Lens,
    ambient: vec3f,
    time: f32,
    // Alpha is the most that the fog hides.
    fog_color: vec4f,
    // The start and the slope of linear fog, and the density of exponential fog.
    fog: vec4f,
    // The sky's light, the sine and cosine of its turn, and its roughest level.
    sky: vec4f,
    // Tiles a pixel across and up, the target's height, and the pixels that a level may be off by.
    tiles: vec4f,
    // The start, the rate and the slices a doubling of the clusters' depths.
    slices: vec3f,
    // Which light casts the cascades' shadows.
    sun: u32,
    grid: vec3u,
    // The first lights are this many Directionals; the clusters count from after them.
    directionals: u32,
    // The depths at which each cascade starts to give way to the next, and has done so.
    cascade_fades: vec4f,
    cascade_ends: vec4f,
    // Added to a pixel's place before it is dithered.
    dither_origin: vec2u,
}

struct Light {
    pos: vec3f,
    inverse_range_squared: f32,
    color: vec3f,
    cone_scale: f32,
    dir: vec3f,
    cone_offset: f32,
    // Its first shadow map, and how many it has: 0, 1, 2 or 6.
    layer: u32,
    faces: u32,
    shadow_strength: f32,
    // 1 if it fades as glTF recommends, and otherwise 0.
    gltf_falloff: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(2) var<storage> lights: array<Light>;
@group(0) @binding(3) var<storage> clusters: array<u32>;
// The four cascades', and then one for each layer of `local_maps`.
@group(0) @binding(4) var<storage> shadow_lenses: array<Lens>;
@group(0) @binding(5) var sky_diffuse: texture_cube<f32>;
@group(0) @binding(6) var sky_specular: texture_cube<f32>;
@group(0) @binding(7) var sun_maps: texture_depth_2d_array;
@group(0) @binding(8) var local_maps: texture_depth_2d_array;
@group(0) @binding(9) var smooth_sampler: sampler;
@group(0) @binding(10) var shadow_sampler: sampler_comparison;

fn unit_or_zero(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-36));
}

fn to_eye_from(position: vec3f) -> vec3f {
    return select(unit_or_zero(view.lens.eye - position), view.lens.back, view.lens.orthographic > 0.5);
}

fn depth_of(position: vec3f) -> f32 {
    return dot(view.lens.eye - position, view.lens.back);
}

// How much of a point the fog hides.
fn fog_at(position: vec3f) -> f32 {
    let away = distance(position, view.lens.eye);
    return max(saturate((away - view.fog.x) * view.fog.y), 1.0 - exp(-away * view.fog.z)) * view.fog_color.a;
}
