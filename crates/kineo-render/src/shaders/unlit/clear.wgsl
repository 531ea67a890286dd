// Makes a pixel transparent.

@fragment
fn clear() -> @location(0) vec4f {
    return vec4f();
}
