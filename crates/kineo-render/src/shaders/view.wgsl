// What the colour pass knows of its camera, its lights and its sky.

struct View {
    clip_from_offset: mat4x4f,
    eye: vec4f,
    // The camera's +z, and 1 if it is orthographic.
    back: vec4f,
    ambient: vec4f,
    // Alpha is the most that the fog hides.
    fog_color: vec4f,
    // The start and the slope of linear fog, and the density of exponential fog.
    fog: vec4f,
    // The sky's light, the sine and cosine of its turn, and its roughest level.
    sky: vec4f,
    // Tiles a pixel across and up, and the picture's height.
    tiles: vec4f,
    // The start, the rate and the slices a doubling of the clusters' depths.
    slices: vec4f,
    grid: vec3u,
    // The first lights are this many Directionals; the clusters count from after them.
    directionals: u32,
}

struct Light {
    pos: vec3f,
    inverse_range_squared: f32,
    color: vec3f,
    cone_scale: f32,
    dir: vec3f,
    cone_offset: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(2) var<storage> lights: array<Light>;
@group(0) @binding(3) var<storage> clusters: array<u32>;
@group(0) @binding(4) var sky_diffuse: texture_cube<f32>;
@group(0) @binding(5) var sky_specular: texture_cube<f32>;
@group(0) @binding(6) var smooth_sampler: sampler;
