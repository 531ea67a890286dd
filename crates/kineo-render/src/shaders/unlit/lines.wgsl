// Unlit lines.

struct End {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
}

@group(0) @binding(0) var<uniform> camera: Lens;
@group(0) @binding(1) var<storage> ends: array<End>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> End {
    return End(through(camera, ends[index].position.xyz), ends[index].color);
}

@fragment
fn fragment(in: End) -> @location(0) vec4f {
    return vec4f(min(in.color.rgb, vec3f(6e4)), saturate(in.color.a));
}
