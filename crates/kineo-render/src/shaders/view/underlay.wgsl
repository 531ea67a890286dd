// Puts the world behind what an overlay has drawn, for its glass to show.

@group(0) @binding(0) var world: texture_2d<f32>;

@fragment
fn underlay(in: Screen) -> @location(0) vec4f {
    return textureLoad(world, vec2u(in.pixel.xy), 0);
}
