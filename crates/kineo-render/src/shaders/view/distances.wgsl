// Turns the colour pass's depth into distances, with one sample a pixel.

@group(0) @binding(0) var<uniform> lens: Lens;
@group(0) @binding(1) var depths: Depths;

@fragment
fn distances(in: Screen) -> @location(0) vec4f {
    return vec4f(distance_at(lens, textureLoad(depths, vec2u(in.pixel.xy), 0)));
}
