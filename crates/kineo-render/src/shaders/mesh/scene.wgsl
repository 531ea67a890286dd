// The functions that a surface's shader of version 2 is given.

fn screen_uv(position: vec3f) -> vec2f {
    return uv_through(view.lens, position);
}

fn view_depth(position: vec3f) -> f32 {
    return depth_of(position);
}

fn scene_color(uv: vec2f) -> vec3f {
    var color = vec3f();
#ifdef READS_SCENE
    color = textureSampleLevel(opaque_colors, smooth_sampler, uv, 0.0).rgb;
#endif
    return color;
}

fn scene_depth(uv: vec2f) -> f32 {
    var away = NOTHING;
#ifdef READS_SCENE
    away = textureLoad(opaque_distances, texel_at(uv, textureDimensions(opaque_distances)), 0).r;
#endif
    return away;
}

fn scene_position(uv: vec2f) -> vec3f {
    return view.lens.eye + offset_at(view.lens, uv, scene_depth(uv));
}

fn scene_normal(uv: vec2f) -> vec3f {
    return vec3f();
}
