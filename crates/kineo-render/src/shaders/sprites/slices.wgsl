// Where a nine-slice or a repeated image is read. Distances are from the top left.

const REPEATS = 1u;
const ANCHORED = 2u;

// `within` is the place in the quad, and `stride` how far that moves from pixel to pixel.
fn sliced_footprint(index: u32, bounds: vec4f, within: vec2f, stride: vec2f) -> Footprint {
    let extra = &extras[index];
    let image = vec2f(style.size);
    let region = round(bounds * image.xyxy);
    let texels = region.zw - region.xy;
    let size = (*extra).local.zw - (*extra).local.xy;
    let at = vec2f(within.x, 1.0 - within.y) * size;

    let head = min((*extra).borders.xy, texels);
    let tail = min((*extra).borders.zw, texels - head);
    let fits = select(vec2f(1.0), size / max(head + tail, vec2f(1.0)), head + tail > size);
    let shrink = max(min(fits.x, fits.y), 1e-6);
    let in_head = (at < head * shrink) & (head > vec2f());
    let in_tail = (at > size - tail * shrink) & (tail > vec2f()) & !in_head;
    let in_middle = !(in_head | in_tail);

    let middle = max(texels - head - tail, vec2f(1.0));
    let repeats = ((*extra).flags & REPEATS) != 0u;
    let stretch = middle / max(size - (head + tail) * shrink, vec2f(1e-6));
    let rate = select(vec2f(1.0 / shrink), stretch, in_middle & vec2(!repeats));
    let anchor = select(vec2f(), vec2f((*extra).local.x, -(*extra).local.w), ((*extra).flags & ANCHORED) != 0u);
    var along = (at + anchor - head * shrink) * rate;
    if repeats {
        along -= floor(along / middle) * middle;
    }
    let texel = select(select(head + along, at * rate, in_head), texels - (size - at) * rate, in_tail);

    // Each slice is a region of its own, so that a stretched one takes no colour from the next.
    let first = region.xy + select(select(min(head, texels - 1.0), vec2f(), in_head), texels - tail, in_tail);
    let count = select(select(middle, head, in_head), tail, in_tail);
    let level = last_level_of(vec4u(vec4f(first, count)), style.size);
    let slice = vec4f(first, first + count) / image.xyxy;
    return Footprint((region.xy + texel) / image, slice, stride * size * rate / image, level, in_middle & vec2(repeats));
}
