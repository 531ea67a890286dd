// The light around a point: the sky's, as far as the baked probes say that it gets there, and what has
// bounced. `kineo-bake` has a like lookup in `grid.rs`.

override SKY_LIGHT: bool;
override PROBES: bool;

struct Box {
    min: vec4f,
    max: vec4f,
    eye: vec4f,
}

struct Probe {
    light: array<vec4u, 3>,
    distances: array<u32, 64>,
    links: u32,
}

struct Probes {
    origin: vec3f,
    spacing: f32,
    counts: vec3u,
    reflections: u32,
    boxes: array<Box, 16>,
    all: array<Probe>,
}

@group(0) @binding(11) var<storage> probes: Probes;
@group(0) @binding(12) var reflection_maps: texture_cube_array<f32>;

struct Surroundings {
    position: vec3f,
    // What a white matte surface shows under a white sky, and by lamps.
    sky: vec3f,
    lamps: vec3f,
    // The reflection probe that it is in, and how far.
    box: u32,
    inside: f32,
}

var<private> surroundings: Surroundings;

fn shared_exponent(word: u32) -> vec3f {
    return vec3f((vec3u(word) >> vec3u(0u, 9u, 18u)) & vec3u(511u)) * exp2(f32(word >> 27u) - 24.0);
}

fn probe_distance(probe: u32, node: vec2u) -> f32 {
    return unpack4x8unorm(probes.all[probe].distances[node.y * 4u + node.x / 4u])[node.x % 4u];
}

// By how many cells a point is further from a probe than that can see.
fn out_of_sight(probe: u32, arm: vec3f) -> f32 {
    let unit = arm / max(dot(abs(arm), vec3f(1.0)), 1e-6);
    let folded = (1.0 - abs(unit.zx)) * select(vec2f(-1.0), vec2f(1.0), unit.xz >= vec2f());
    let place = (select(folded, unit.xz, unit.y >= 0.0) * 0.5 + 0.5) * 15.0;
    let node = min(vec2u(place), vec2u(14u));
    let within = place - vec2f(node);
    let top = mix(probe_distance(probe, node), probe_distance(probe, node + vec2u(1u, 0u)), within.x);
    let bottom = mix(probe_distance(probe, node + vec2u(0u, 1u)), probe_distance(probe, node + 1u), within.x);
    return max(length(arm) - mix(top, bottom, within.y) * 1.8, 0.0);
}

fn probe_at(at: vec3u) -> u32 {
    return (at.z * probes.counts.y + at.y) * probes.counts.x + at.x;
}

fn corner_of_cell(corner: u32) -> vec3u {
    return (vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
}

// A probe, and by how many cells a point is further than that can see.
struct Witness {
    at: vec3u,
    hidden: f32,
}

// The corner of its cell that sees a place best, and of those that surely do, a near one.
fn witness_of(unbounded: vec3f) -> Witness {
    let place = clamp(unbounded, vec3f(), vec3f(probes.counts - 1u));
    let cell = min(vec3u(place), probes.counts - 2u);
    let nearest = vec3u(place - vec3f(cell) >= vec3f(0.5));
    var best = Witness(cell, 2.0);
    for (var corner = 0u; corner < 8u && best.hidden > 0.0; corner++) {
        let at = cell + (nearest ^ corner_of_cell(corner));
        let hidden = out_of_sight(probe_at(at), place - vec3f(at));
        if hidden < best.hidden {
            best = Witness(at, hidden);
        }
    }
    return best;
}

fn light_at(at: vec3u, normal: vec3f) -> mat2x3f {
    var sums = mat2x3f();
    for (var axis = 0u; axis < 3u; axis++) {
        let words = probes.all[probe_at(at)].light[axis];
        let side = select(words.yw, words.xz, normal[axis] >= 0.0);
        sums += mat2x3f(shared_exponent(side.x), shared_exponent(side.y)) * (normal[axis] * normal[axis]);
    }
    return sums;
}

// Sets `surroundings`. `facing` is the normal without the surface's bumps.
//
// It finds one probe that is on this side of every wall, and mixes those that are linked to that one.
fn survey(position: vec3f, normal: vec3f, facing: vec3f) {
    surroundings = Surroundings(position, vec3f(1.0), vec3f(), 0u, 0.0);
    if !PROBES {
        return;
    }
    // Probes see poorly along a surface, so the point is moved off it. The way to the eye is surely free.
    let lift = 0.3 * probes.spacing;
    let to_eye = to_eye_from(position);
    let away = distance(position, view.lens.eye);
    let nearer = position + to_eye * min(lift, away) + facing * 0.03 * lift;
    let lifted = position + facing * lift;
    let unbounded = (nearer - probes.origin) / probes.spacing;
    let place = clamp(unbounded, vec3f(), vec3f(probes.counts - 1u));
    let share = 1.0 - distance(place, unbounded);
    if share <= 0.0 {
        return;
    }
    // The last is for corners, where a probe outside may seem to see as well as those inside.
    var points = array(nearer, lifted + (nearer - position) * 0.5, position + to_eye * min(probes.spacing, away) + facing * 0.3 * lift);
    var witness = Witness(vec3u(), 2.0);
    for (var at = 0u; at < 3u && witness.hidden > 0.0; at++) {
        witness = witness_of((points[at] - probes.origin) / probes.spacing);
    }
    let links = probes.all[probe_at(witness.at)].links;
    let cell = min(vec3u(place), probes.counts - 2u);
    var sums = mat2x3f();
    var total = 0.0;
    for (var corner = 0u; corner < 8u; corner++) {
        let at = cell + corner_of_cell(corner);
        let apart = at + 1u - witness.at;
        if all(apart < vec3u(3u)) && ((links >> (apart.x + 3u * apart.y + 9u * apart.z)) & 1u) == 1u {
            let nearness = 1.001 - abs(place - vec3f(at));
            // Beside a window, those outside are linked too, but they are behind the wall's face.
            let ahead = dot(vec3f(at) - (position - probes.origin) / probes.spacing, facing);
            let weight = nearness.x * nearness.y * nearness.z * (0.005 + smoothstep(-0.25, 0.25, ahead));
            sums += light_at(at, normal) * weight;
            total += weight;
        }
    }
    if total == 0.0 {
        sums = light_at(witness.at, normal);
        total = 1.0;
    }
    // A nook that no probe sees into is dark.
    let scale = saturate(2.0 - 4.0 * witness.hidden) / total;
    surroundings.sky = mix(vec3f(1.0), sums[0] * scale, share);
    surroundings.lamps = sums[1] * scale * share;
    for (var at = 0u; at < probes.reflections && surroundings.inside == 0.0; at++) {
        let outside = max(probes.boxes[at].min.xyz - lifted, lifted - probes.boxes[at].max.xyz);
        surroundings.box = at;
        surroundings.inside = saturate(1.0 - max(outside.x, max(outside.y, outside.z)) / (0.1 * probes.spacing));
    }
}

fn in_sky(dir: vec3f) -> vec3f {
    return vec3f(dir.x * view.sky.z - dir.z * view.sky.y, dir.y, dir.x * view.sky.y + dir.z * view.sky.z);
}

// The whole sky, as a white matte surface shows it.
fn open_sky(normal: vec3f) -> vec3f {
    if !SKY_LIGHT {
        return vec3f();
    }
    return textureSampleLevel(sky_diffuse, smooth_sampler, in_sky(normal), 0.0).rgb * view.sky.x;
}

// What a white matte surface shows of the light from all around.
fn light_around(normal: vec3f) -> vec3f {
    if !PROBES {
        return open_sky(normal);
    }
    // Where little of the sky gets to, it has come from above and bounced, whichever way the surface faces.
    let openness = min(surroundings.sky.r, min(surroundings.sky.g, surroundings.sky.b));
    return mix(open_sky(vec3f(0.0, 1.0, 0.0)), open_sky(normal), saturate(openness)) * surroundings.sky + surroundings.lamps;
}

// What a surface of this roughness mirrors.
fn light_mirrored(normal: vec3f, roughness: f32, to_eye: vec3f) -> vec3f {
    // A rough surface's lobe leans from the mirror direction towards the normal.
    let mirror = mix(reflect(-to_eye, normal), normal, roughness * roughness * 0.8);
    var sky = vec3f();
    if SKY_LIGHT {
        sky = textureSampleLevel(sky_specular, smooth_sampler, in_sky(mirror), roughness * view.sky.w).rgb * view.sky.x;
    }
    if !PROBES {
        return sky;
    }
    let guessed = sky * surroundings.sky + surroundings.lamps;
    if surroundings.inside == 0.0 {
        return guessed;
    }
    // The probe's picture is taken to be painted on its box.
    let box = probes.boxes[surroundings.box];
    let exits = abs(select(box.min.xyz, box.max.xyz, mirror > vec3f()) - surroundings.position) / max(abs(mirror), vec3f(1e-6));
    let way = surroundings.position + mirror * min(exits.x, min(exits.y, exits.z)) - box.eye.xyz;
    let lamps = textureSampleLevel(reflection_maps, smooth_sampler, way, 2u * surroundings.box, roughness * 4.0);
    let bounced = textureSampleLevel(reflection_maps, smooth_sampler, way, 2u * surroundings.box + 1u, roughness * 4.0).rgb;
    // A closet within the box sees none of the sky that the probe does.
    let reached = saturate(200.0 * surroundings.sky);
    let seen = lamps.rgb + (sky * lamps.a + open_sky(vec3f(0.0, 1.0, 0.0)) * bounced) * reached;
    return mix(guessed, seen, surroundings.inside);
}
