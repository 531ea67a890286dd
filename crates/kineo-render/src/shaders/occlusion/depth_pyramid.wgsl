// One level of a depth pyramid: the furthest of the 2×2 texels below, and of all their samples.
// `Input`, `depth_at` and `samples` are given for each kind of texture that it reads.

@group(0) @binding(0) var input: Input;
@group(0) @binding(1) var output: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn downsample(@builtin(global_invocation_id) texel: vec3u) {
    if any(texel.xy >= textureDimensions(output)) {
        return;
    }
    let last = textureDimensions(input) - 1u;
    var furthest = 1.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let at = min(texel.xy * 2u + vec2u(corner & 1u, corner >> 1u), last);
        for (var sample = 0u; sample < samples(); sample++) {
            furthest = min(furthest, depth_at(at, i32(sample)));
        }
    }
    textureStore(output, texel.xy, vec4f(furthest));
}
