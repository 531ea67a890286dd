// Runs a game's `effect`.

// The normal and the distance of what is opaque in each of the window's pixels.
@group(0) @binding(3) var pane_surfaces: texture_2d<f32>;

fn pane_surface(uv: vec2f) -> vec4f {
    return textureLoad(pane_surfaces, vec2u(window_pixel(uv)), 0);
}

@fragment
fn effect_fragment(in: Screen) -> @location(0) vec4f {
    let color = textureLoad(pane_colors, vec2u(in.pixel.xy), 0).rgb;
    let changed = effect(Pixel(color, (in.pixel.xy - pane.corner) / pane.size, pane.size, pane.time, pane.params));
    return vec4f(clamp(changed, vec3f(), vec3f(6e4)), 1.0);
}
