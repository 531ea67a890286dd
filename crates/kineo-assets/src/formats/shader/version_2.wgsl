// What version 2 adds. The renderer has its own `screen_uv`, `view_depth` and `scene_` functions
// for each place that a shader runs in; `stand_ins.wgsl` has their forms.

struct Pixel {
    color: vec3f,
    uv: vec2f,
    size: vec2f,
    time: f32,
    params: array<vec4f, 4>,
}

@group(1) @binding(16) var texture_0: texture_2d<f32>;
@group(1) @binding(17) var texture_1: texture_2d<f32>;
@group(1) @binding(18) var texture_2: texture_2d<f32>;
@group(1) @binding(19) var texture_3: texture_2d<f32>;
@group(1) @binding(20) var data_0: texture_2d<f32>;
@group(1) @binding(21) var data_1: texture_2d<f32>;
@group(1) @binding(22) var data_2: texture_2d<f32>;
@group(1) @binding(23) var data_3: texture_2d<f32>;
@group(1) @binding(24) var repeat_sampler: sampler;
@group(1) @binding(25) var clamp_sampler: sampler;
@group(1) @binding(26) var nearest_sampler: sampler;
