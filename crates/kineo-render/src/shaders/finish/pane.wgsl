// What each pass over a pane is given. Its input is as large as the window.

struct Pane {
    // That of the pane's camera.
    lens: Lens,
    // In the window's pixels.
    corner: vec2f,
    size: vec2f,
    time: f32,
    params: array<vec4f, 4>,
}

@group(0) @binding(0) var<uniform> pane: Pane;
@group(0) @binding(1) var pane_sampler: sampler;
@group(0) @binding(2) var pane_colors: texture_2d<f32>;

// Where a place in the pane is in the window, kept off the pixels of other panes.
fn window_pixel(uv: vec2f) -> vec2f {
    return pane.corner + clamp(uv * pane.size, vec2f(0.5), pane.size - 0.5);
}
