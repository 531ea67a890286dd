// Between the world and a lens's picture, whose `uv` runs from (0, 0) at the top left to (1, 1).
// A distance is measured along the lens's axis.

// The distance of the background.
const NOTHING = 1e9;

fn uv_through(lens: Lens, position: vec3f) -> vec2f {
    let clip = through(lens, position);
    return clip.xy / max(clip.w, 1e-9) * vec2f(0.5, -0.5) + 0.5;
}

// That of a value in the depth buffer.
fn distance_at(lens: Lens, depth: f32) -> f32 {
    let terms = transpose(lens.clip_from_offset)[2];
    let slope = dot(terms.xyz, lens.back);
    let away = select(terms.w / (depth + slope), (terms.w - depth) / slope, lens.orthographic > 0.5);
    return select(NOTHING, away, depth > 0.0);
}

// From the eye to the point that shows at `uv` and is `away` from it.
fn offset_at(lens: Lens, uv: vec2f, away: f32) -> vec3f {
    let axes = transpose(lens.clip_from_offset);
    let clip = (uv - 0.5) * vec2f(2.0, -2.0) * select(away, 1.0, lens.orthographic > 0.5);
    let right = axes[0].xyz / dot(axes[0].xyz, axes[0].xyz);
    let up = axes[1].xyz / dot(axes[1].xyz, axes[1].xyz);
    return right * clip.x + up * clip.y - lens.back * away;
}

fn texel_at(uv: vec2f, size: vec2u) -> vec2u {
    return min(vec2u(saturate(uv) * vec2f(size)), size - 1u);
}
