// Ambient occlusion from the horizons in a depth buffer, by the integral of Jimenez et al.'s GTAO.
//
// Each of 4×4 pixels looks along its own slices and at its own steps, and the blur adds those up.

struct Settings {
    lens: Lens,
    radius: f32,
    strength: f32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var depths: texture_depth_2d;
@group(0) @binding(2) var normals: texture_2d<f32>;
@group(0) @binding(3) var noisy: texture_2d<f32>;

const PI = 3.14159265;
const SLICES = 2u;
const STEPS = 6u;
// The furthest that it looks, as a fraction of the picture's height.
const FURTHEST = 0.25;

fn offset_of(pixel: vec2i) -> vec3f {
    let uv = (vec2f(pixel) + 0.5) / vec2f(textureDimensions(depths));
    return offset_at(settings.lens, uv, distance_at(settings.lens, textureLoad(depths, pixel, 0)));
}

fn normal_of(pixel: vec2i) -> vec3f {
    return normalize(textureLoad(normals, pixel, 0).xyz * 2.0 - 1.0);
}

fn is_inside(pixel: vec2i) -> bool {
    return all(vec2u(pixel) < textureDimensions(depths));
}

// The side of a pixel in world units.
fn pixel_size(offset: vec3f) -> f32 {
    let away = select(-dot(offset, settings.lens.back), 1.0, settings.lens.orthographic > 0.5);
    return 2.0 * settings.lens.half_height * away / f32(textureDimensions(depths).y);
}

struct Place {
    pixel: vec2f,
    offset: vec3f,
    normal: vec3f,
    to_eye: vec3f,
}

// The cosine of the angle between the eye and the highest thing along `reach`, which is in pixels.
fn horizon(place: Place, reach: vec2f, jitter: f32, lowest: f32) -> f32 {
    var highest = lowest;
    for (var at = 0u; at < STEPS; at++) {
        let along = (f32(at) + jitter) / f32(STEPS);
        let pixel = vec2i(floor(place.pixel + reach * along * sqrt(along) + normalize(reach)));
        if !is_inside(pixel) {
            break;
        }
        let arm = offset_of(pixel) - place.offset;
        let span = max(length(arm), 1e-9);
        // A pixel's centre is a little off the slice, so a surface would otherwise shade itself.
        let above = saturate(dot(arm, place.normal) / span * 20.0 - 0.5);
        let near = saturate(3.0 - 3.0 * span / settings.radius);
        highest = max(highest, mix(lowest, dot(arm, place.to_eye) / span, above * near));
    }
    return highest;
}

@fragment
fn measure(in: Screen) -> @location(0) vec4f {
    let pixel = vec2i(in.pixel.xy);
    if textureLoad(normals, pixel, 0).a == 0.0 {
        return vec4f(1.0);
    }
    let lens = settings.lens;
    let offset = offset_of(pixel);
    let to_eye = select(-normalize(offset), lens.back, lens.orthographic > 0.5);
    let place = Place(in.pixel.xy, offset, normal_of(pixel), to_eye);
    let reach = clamp(settings.radius / pixel_size(offset), 1.0, FURTHEST * f32(textureDimensions(depths).y) + 1.0);
    let axes = transpose(lens.clip_from_offset);
    let cell = u32((pixel.x & 3) + 4 * (pixel.y & 3));
    let jitter = (f32((cell * 7u + 3u) % 16u) + 0.5) / 16.0;

    var open = 0.0;
    var whole = 0.0;
    for (var slice = 0u; slice < SLICES; slice++) {
        let turn = (f32(slice) + (f32(cell) + 0.5) / 16.0) * PI / f32(SLICES);
        let across = normalize(axes[0].xyz) * cos(turn) - normalize(axes[1].xyz) * sin(turn);
        let along = normalize(across - to_eye * dot(across, to_eye));
        // The normal in the slice's plane.
        let flat = vec2f(dot(place.normal, along), max(dot(place.normal, to_eye), 1e-4));
        let tilt = atan2(flat.x, flat.y);
        for (var side = -1.0; side < 2.0; side += 2.0) {
            let lowest = cos(tilt + side * PI * 0.5);
            let highest = horizon(place, vec2f(cos(turn), sin(turn)) * reach * side, jitter, lowest);
            let angle = side * acos(clamp(highest, -1.0, 1.0));
            open += length(flat) * (cos(tilt) + 2.0 * angle * sin(tilt) - cos(2.0 * angle - tilt)) / 4.0;
        }
        whole += length(flat) * (cos(tilt) + tilt * sin(tilt));
    }
    return vec4f(open / whole);
}

// The mean of those of 4×4 pixels that are on one surface with this one.
@fragment
fn blur(in: Screen) -> @location(0) vec4f {
    let pixel = vec2i(in.pixel.xy);
    if textureLoad(normals, pixel, 0).a == 0.0 {
        return vec4f(1.0);
    }
    let offset = offset_of(pixel);
    let normal = normal_of(pixel);
    let slack = 8.0 * pixel_size(offset);
    var sum = vec2f();
    for (var at = 0; at < 25; at++) {
        let shift = vec2i(at % 5, at / 5) - 2;
        if is_inside(pixel + shift) {
            // The first and the last of five have the same slices, so each counts as half.
            let halves = select(vec2f(1.0), vec2f(0.5), abs(shift) == vec2i(2));
            let apart = abs(dot(offset_of(pixel + shift) - offset, normal));
            let weight = halves.x * halves.y * saturate(2.0 - 2.0 * apart / slack);
            sum += vec2f(textureLoad(noisy, pixel + shift, 0).r, 1.0) * weight;
        }
    }
    return vec4f(pow(max(sum.x / sum.y, 1e-6), settings.strength));
}
