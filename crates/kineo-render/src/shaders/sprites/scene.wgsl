// The functions that a Sprite's shader of version 2 is given. Sprites know no depth.

fn screen_uv(position: vec3f) -> vec2f {
    let clip = view.clip * vec4f(position.xy - view.eye, 0.0, 1.0);
    return clip.xy / max(clip.w, 1e-9) * vec2f(0.5, -0.5) + 0.5;
}

fn scene_color(uv: vec2f) -> vec3f {
    return textureSampleLevel(drawn_colors, drawn_sampler, uv, 0.0).rgb;
}

fn view_depth(position: vec3f) -> f32 {
    return 0.0;
}

fn scene_depth(uv: vec2f) -> f32 {
    return 0.0;
}

fn scene_position(uv: vec2f) -> vec3f {
    return vec3f();
}

fn scene_normal(uv: vec2f) -> vec3f {
    return vec3f();
}
