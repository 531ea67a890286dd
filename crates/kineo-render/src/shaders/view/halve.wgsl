// Makes the next level of a texture, with the weights 1, 3, 3, 1 along each side.

@group(0) @binding(0) var input_sampler: sampler;
@group(0) @binding(1) var input: texture_2d<f32>;

@fragment
fn halve(in: Screen) -> @location(0) vec4f {
    var sum = vec4f();
    for (var at = 0u; at < 4u; at++) {
        let corner = (vec2f(vec2u(at & 1u, at >> 1u)) * 1.5 - 0.75) / vec2f(textureDimensions(input));
        sum += min(textureSampleLevel(input, input_sampler, in.uv + corner, 0.0), vec4f(6e4));
    }
    return sum * 0.25;
}
