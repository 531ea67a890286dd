// Squares that face the camera: in the fog, and with premultiplied alpha.

// Whether any is lit, and whether any is soft.
override LIT: bool;
override SOFT: bool;

struct Particle {
    pos: vec3f,
    size: f32,
    color: vec4f,
    angle: f32,
    additive: f32,
    textured: f32,
    lit: f32,
    // The corner and the size of its part of the image.
    region: vec4f,
    stretch: vec3f,
    softness: f32,
}

struct Corner {
    @builtin(position) pixel: vec4f,
    @location(0) offset: vec2f,
    // Its colour times its alpha, and how much it hides.
    @location(1) @interpolate(flat) color: vec4f,
    // The fog's colour, as much as shows in place of what it hides.
    @location(2) @interpolate(flat) haze: vec3f,
    // Whether it has an image, whether it is lit, and its softness.
    @location(3) @interpolate(flat) settings: vec3f,
    @location(4) @interpolate(flat) region: vec4f,
    @location(5) position: vec3f,
    // From its centre, where its width is 2.
    @location(6) outwards: vec3f,
}

@group(1) @binding(0) var<storage> particles: array<Particle>;
// Its colours are multiplied by their alpha.
@group(1) @binding(1) var image: texture_2d<f32>;
@group(1) @binding(2) var opaque_distances: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Corner {
    let particle = particles[index];
    let offset = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    // The projection's first two rows lie along the camera's right and up.
    let rows = transpose(view.lens.clip_from_offset);
    let plane = mat2x3f(normalize(rows[0].xyz), normalize(rows[1].xyz));
    // Perspective turns a way that leads into the picture towards its middle.
    let to_eye = to_eye_from(particle.pos);
    let stretch = (particle.stretch - to_eye * dot(particle.stretch, view.lens.back) / max(dot(to_eye, view.lens.back), 0.1)) * plane;
    let more = length(stretch);
    let up = select(vec2f(-sin(particle.angle), cos(particle.angle)), stretch / max(more, 1e-9), more > 1e-9);
    let outwards = plane * (vec2f(up.y, -up.x) * offset.x + up * offset.y);
    let place = particle.pos + (outwards * particle.size + plane * stretch * offset.y) * 0.5;

    let fog = fog_at(particle.pos);
    let alpha = saturate(particle.color.a);
    let hides = alpha * (1.0 - particle.additive);
    let color = clamp(particle.color.rgb, vec3f(), vec3f(6e4)) * (1.0 - fog) * alpha;
    let settings = vec3f(particle.textured, particle.lit, particle.softness);
    return Corner(through(view.lens, place), offset, vec4f(color, hides), view.fog_color.rgb * fog * hides, settings, particle.region, place, outwards);
}

// The light on a white puff, which is shaded as a ball is.
fn light_on(in: Corner) -> vec3f {
    let to_eye = to_eye_from(in.position);
    let normal = normalize(in.outwards + to_eye * sqrt(max(1.0 - dot(in.outwards, in.outwards), 0.01)));
    let here = Surface(vec3f(1.0), 1.0, normal, 0.0, 1.0, vec3f(), 1.0);
    survey(in.position, normal, vec3f());
    var sum = view.ambient + light_around(normal) + directional_light(here, in.position, vec3f(), to_eye);
    if LOCAL_LIGHTS {
        sum += local_light(here, cluster_of(in.pixel.xy, in.position), in.position, vec3f(), to_eye);
    }
    return sum;
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let margin = min(0.5 / vec2f(textureDimensions(image)), in.region.zw * 0.5);
    let within = clamp((in.offset * vec2f(0.5, -0.5) + 0.5) * in.region.zw, margin, in.region.zw - margin);
    let texel = textureSample(image, smooth_sampler, in.region.xy + within);
    let spot = vec4f(1.0 - smoothstep(0.4, 1.0, length(in.offset)));
    var shape = select(spot, texel, in.settings.x > 0.5);
    if SOFT && in.settings.z > 0.0 {
        shape *= saturate((textureLoad(opaque_distances, vec2u(in.pixel.xy), 0).r - depth_of(in.position)) / in.settings.z);
    }
    var color = in.color.rgb * shape.rgb;
    if LIT && in.settings.y > 0.5 {
        color *= light_on(in);
    }
    return vec4f(min(color + in.haze * shape.a, vec3f(6e4)), in.color.a * shape.a);
}
