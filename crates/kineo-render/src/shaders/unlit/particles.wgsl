// Squares that face the camera: unlit, in the fog, and with premultiplied alpha.

struct Particle {
    pos: vec3f,
    size: f32,
    color: vec4f,
    angle: f32,
    additive: f32,
    textured: f32,
}

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) offset: vec2f,
    // Its colour times its alpha, and how much it hides.
    @location(1) @interpolate(flat) color: vec4f,
    // The fog's colour, as much as shows in place of what it hides.
    @location(2) @interpolate(flat) haze: vec3f,
    @location(3) @interpolate(flat) textured: f32,
}

@group(0) @binding(11) var<storage> particles: array<Particle>;
// Its colours are multiplied by their alpha.
@group(0) @binding(12) var image: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Corner {
    let particle = particles[index];
    let offset = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let turn = vec2f(cos(particle.angle), sin(particle.angle)) * particle.size * 0.5;
    let turned = turn * offset.x + vec2f(-turn.y, turn.x) * offset.y;
    // The projection's first two rows lie along the camera's right and up.
    let rows = transpose(view.lens.clip_from_offset);
    let place = particle.pos + normalize(rows[0].xyz) * turned.x + normalize(rows[1].xyz) * turned.y;

    let fog = fog_at(particle.pos);
    let alpha = saturate(particle.color.a);
    let hides = alpha * (1.0 - particle.additive);
    let color = clamp(particle.color.rgb, vec3f(), vec3f(6e4)) * (1.0 - fog) * alpha;
    return Corner(through(view.lens, place), offset, vec4f(color, hides), view.fog_color.rgb * fog * hides, particle.textured);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let texel = textureSample(image, smooth_sampler, in.offset * vec2f(0.5, -0.5) + 0.5);
    let spot = vec4f(1.0 - smoothstep(0.4, 1.0, length(in.offset)));
    let shape = select(spot, texel, in.textured > 0.5);
    return vec4f(min(in.color.rgb * shape.rgb + in.haze * shape.a, vec3f(6e4)), in.color.a * shape.a);
}
