// How much of a pixel a polygon or a polyline covers. The stage's `patches.rs` lays out the rows.

// The area of the unit square that lies to the right of an edge; negative if that runs down.
fn area_beside(start: vec2f, end: vec2f) -> f32 {
    let heights = saturate(vec2f(start.y, end.y));
    if heights.x == heights.y {
        return 0.0;
    }
    let crossings = start.x + (end.x - start.x) * saturate((heights - start.y) / (end.y - start.y));
    let span = vec2f(min(crossings.x, crossings.y), max(crossings.x, crossings.y));
    let within = saturate(span);
    var left = (within.x + within.y) * 0.5;
    if span.y - span.x > 1e-4 {
        left = (left * (within.y - within.x) + (max(span.y, 1.0) - max(span.x, 1.0))) / (span.y - span.x);
    }
    return (heights.y - heights.x) * (1.0 - left);
}

fn patch_coverage(first: u32, center: vec2f, pixel_size: vec2f) -> f32 {
    let head = edges[first + 1u];
    let scale = 1.0 / clamp(pixel_size, vec2f(head.z * 1e-4), vec2f(head.z));
    var area = head.x;
    let end = first + 2u + u32(head.y);
    for (var at = first + 2u; at < end; at++) {
        let ends = (edges[at] - center.xyxy) * scale.xyxy + 0.5;
        area += area_beside(ends.xy, ends.zw);
    }
    return saturate(abs(area));
}
