// Writes one level of a cube map, a texel for each invocation.

@group(1) @binding(0) var output: texture_storage_2d_array<rgba16float, write>;

// The point on the cube of side 2 that a texel's centre lies at; z is the face.
fn cube_point(texel: vec3u, side: u32) -> vec3f {
    let p = (vec2f(texel.xy) + 0.5) / f32(side) * 2.0 - 1.0;
    switch texel.z {
        case 0u: { return vec3f(1.0, -p.y, -p.x); }
        case 1u: { return vec3f(-1.0, -p.y, p.x); }
        case 2u: { return vec3f(p.x, 1.0, p.y); }
        case 3u: { return vec3f(p.x, -1.0, -p.y); }
        case 4u: { return vec3f(p.x, -p.y, 1.0); }
        default: { return vec3f(-p.x, -p.y, -1.0); }
    }
}

fn output_dir(texel: vec3u) -> vec3f {
    return normalize(cube_point(texel, textureDimensions(output).x));
}

fn put(texel: vec3u, color: vec3f) {
    if all(texel.xy < textureDimensions(output)) {
        textureStore(output, texel.xy, texel.z, vec4f(color, 1.0));
    }
}
