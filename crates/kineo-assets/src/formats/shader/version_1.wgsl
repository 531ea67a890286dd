// Version 1 of what a game's shader is given. docs/extending.md describes each field.

struct Point {
    position: vec3f,
    normal: vec3f,
    local: vec3f,
    origin: vec3f,
    uv: vec2f,
    to_eye: vec3f,
    time: f32,
    params: array<vec4f, 4>,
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
