// The functions of version 2, for checking a shader alone. Each variable shows that one is called.

var<private> kineo_color: vec3f;
var<private> kineo_depth: vec3f;
var<private> kineo_normal: vec3f;

fn screen_uv(position: vec3f) -> vec2f { return position.xy; }
fn view_depth(position: vec3f) -> f32 { return position.z; }
fn scene_color(uv: vec2f) -> vec3f { return kineo_color; }
fn scene_depth(uv: vec2f) -> f32 { return kineo_depth.x; }
fn scene_position(uv: vec2f) -> vec3f { return kineo_depth; }
fn scene_normal(uv: vec2f) -> vec3f { return kineo_normal; }
