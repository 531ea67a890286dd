// Copies the sky into a cube map.

@compute @workgroup_size(8, 8)
fn capture(@builtin(global_invocation_id) texel: vec3u) {
    put(texel, sky_color(output_dir(texel)));
}
