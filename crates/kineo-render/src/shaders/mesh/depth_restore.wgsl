// Puts back the depth that each sample had before a faded Draw wrote its own.

@group(3) @binding(0) var before: Depths;

@fragment
fn restore(@builtin(position) pixel: vec4f, @builtin(sample_index) index: u32) -> @builtin(frag_depth) f32 {
    // Without MSAA the index is 0, and names the level.
    return textureLoad(before, vec2u(pixel.xy), index);
}
