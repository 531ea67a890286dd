// How much of a 2D light reaches a point past the edges of its casters. The stage's `shadows` lays
// out the rows.
//
// A beam runs from across the light's source to across the pixel. It is cut into 128 rays, a bit
// each, so that edges which hide the same rays do not count twice.

// For what lies flat: a point that no caster holds.
const NO_FOOT = vec2f(1e30);

// A bit for each ray on one side of a place in the beam, which goes from -1 to 1. Each ray stands
// for the same area of a disc.
fn rays_below(across: f32) -> vec4u {
    let at = clamp(across, -1.0, 1.0);
    let share = 0.5 + (at * sqrt(max(1.0 - at * at, 0.0)) + asin(at)) / 3.14159265;
    let counts = vec4u(clamp(round(share * 128.0) - vec4f(0.0, 32.0, 64.0, 96.0), vec4f(), vec4f(32.0)));
    return select((vec4u(1u) << (counts & vec4u(31u))) - 1u, vec4u(0xffffffffu), counts == vec4u(32u));
}

fn cross_2d(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// `shadow` is one more than the light's first row. What stands on `foot` is not shaded by the caster
// there.
fn share_lit(shadow: u32, offset: vec2f, foot: vec2f) -> f32 {
    let first = shadow - 1u;
    let source = edges[first];
    let away = distance(offset, source.xy);
    if away < view.pixel_size * 1e-3 {
        return 1.0;
    }
    let way = (offset - source.xy) / away;
    let stand = foot - source.xy;
    let sector = u32(floor((atan2(way.y, way.x) / 6.2831853 + 1.0) * source.w)) % u32(source.w);
    let range = first + vec2u(edges[first + 1u + sector].xy);
    let reach = max(away + view.pixel_size, source.z);
    var hidden = vec4u();
    for (var at = range.x; at < range.y; at++) {
        let entry = edges[at];
        if entry.x > reach || all(hidden == vec4u(0xffffffffu)) {
            break;
        }
        let ends = edges[first + u32(entry.y)];
        let along = vec2f(dot(way, ends.xy), dot(way, ends.zw));
        if all(along < vec2f()) || all(along >= vec2f(away)) {
            continue;
        }
        let kept = clamp(along, vec2f(), vec2f(away));
        var aside = vec2f(cross_2d(way, ends.xy), cross_2d(way, ends.zw));
        if any(kept != along) {
            let cut = aside.x + (aside.y - aside.x) * (kept - along.x) / (along.y - along.x);
            aside = select(aside, cut, kept != along);
        }
        let across = aside / mix(vec2f(source.z), vec2f(view.pixel_size * 0.5), kept / away);
        if all(across <= vec2f(-1.0)) || all(across >= vec2f(1.0)) {
            continue;
        }
        let owner = edges[first + u32(entry.y) + 1u];
        if all(stand >= owner.xy) && all(stand <= owner.zw) && cross_2d(ends.zw - ends.xy, stand - ends.xy) >= 0.0 {
            continue;
        }
        // This is no ray at all where they enter the caster.
        hidden |= rays_below(across.y) & ~rays_below(across.x);
        if entry.z != 0.0 && any(along < vec2f()) {
            // The edge cuts the source, and the part of that beyond it must not shine.
            let cut = select(across.y, across.x, along.x < 0.0);
            hidden |= select(rays_below(cut), ~rays_below(cut), cut > 0.0);
        }
    }
    let counts = countOneBits(hidden);
    return 1.0 - f32(counts.x + counts.y + counts.z + counts.w) / 128.0;
}
