// The functions that an effect is given.

fn screen_uv(position: vec3f) -> vec2f {
    return uv_through(pane.lens, position);
}

fn view_depth(position: vec3f) -> f32 {
    return dot(pane.lens.eye - position, pane.lens.back);
}

fn scene_color(uv: vec2f) -> vec3f {
    return textureSampleLevel(pane_colors, pane_sampler, window_pixel(uv) / vec2f(textureDimensions(pane_colors)), 0.0).rgb;
}

fn scene_depth(uv: vec2f) -> f32 {
    return pane_surface(uv).w;
}

fn scene_position(uv: vec2f) -> vec3f {
    return pane.lens.eye + offset_at(pane.lens, uv, scene_depth(uv));
}

fn scene_normal(uv: vec2f) -> vec3f {
    return pane_surface(uv).xyz;
}
