// How much of a light reaches a point, by its shadow maps.

override LEVELLED: bool;

// A surface is tested this far off itself, along its normal, for each unit of a texel's width.
// The filter reads texels up to 2.1 away, where a surface at an angle θ to the light is higher by
// 2.1 tan θ; and a step along the normal rises by 1 / cos θ. A bias in depth alone would have to
// grow without end at grazing angles, and would part shadows from their casters' feet.
fn lift(normal: vec3f, to_light: vec3f) -> vec3f {
    return normal * (0.4 + 2.2 * length(cross(normal, to_light)));
}

// Far from the origin a position is coarser than a texel, so a surface is also lifted by its error.
fn rounding_at(position: vec3f) -> f32 {
    let size = abs(position);
    return max(size.x, max(size.y, size.z)) * 3e-7;
}

// Four smooth comparisons, which weigh 3×3 texels as a tent.
fn filtered(maps: texture_depth_2d_array, layer: u32, clip: vec4f) -> f32 {
    let at = clip.xyz / clip.w;
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let half_texel = 0.5 / f32(textureDimensions(maps).x);
    var sum = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let offset = (vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0 - 1.0) * half_texel;
        sum += textureSampleCompareLevel(maps, shadow_sampler, uv + offset, layer, saturate(at.z));
    }
    return sum * 0.25;
}

fn sun_reaches(position: vec3f, normal: vec3f, to_light: vec3f) -> f32 {
    let depth = depth_of(position);
    let lifted = lift(normal, to_light) * 2.0 / f32(textureDimensions(sun_maps).x);
    let clear = position + normal * rounding_at(position);
    var reaches = 0.0;
    // The share that no cascade has taken yet. What is left past the last is lit.
    var left = 1.0;
    for (var at = u32(dot(step(view.cascade_ends, vec4f(depth)), vec4f(1.0))); at < 4u && left > 0.0; at++) {
        let lens = shadow_lenses[at];
        let share = left * saturate((view.cascade_ends[at] - depth) / (view.cascade_ends[at] - view.cascade_fades[at]));
        reaches += share * filtered(sun_maps, at, through(lens, clear + lifted * lens.half_height));
        left -= share;
    }
    return reaches + left;
}

fn light_reaches(light: Light, position: vec3f, normal: vec3f, to_light: vec3f) -> f32 {
    // No texel here spans more than this angle. A flat map's are widest in its middle; a
    // hemisphere's are as wide as that at its rim, and twice as wide at its pole.
    let half_height = shadow_lenses[4u + light.layer].half_height;
    let angle = select(1.0, 1.0 + abs(to_light.y), light.faces == 2u) * 2.0 * half_height / f32(textureDimensions(local_maps).x);
    let texel = angle * distance(position, light.pos);
    var lifted = position + lift(normal, to_light) * texel + normal * rounding_at(position);
    if LEVELLED {
        // The light's level of detail may stand proud of the camera's by both their errors.
        let pixel = 2.0 * view.lens.half_height / view.tiles.z * select(depth_of(position), 1.0, view.lens.orthographic > 0.5);
        lifted += normal * (pixel + texel) * view.tiles.w;
    }

    let offset = lifted - light.pos;
    let size = abs(offset);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    var face = 0u;
    if light.faces == 6u {
        face = axis * 2u + u32(offset[axis] < 0.0);
    } else if light.faces == 2u {
        face = u32(offset.y < 0.0);
    }
    let lens = shadow_lenses[4u + light.layer + face];
    let clip = select(through(lens, lifted), on_hemisphere(lens, lifted), light.faces == 2u);
    return mix(1.0, filtered(local_maps, light.layer + face, vec4f(clip.xyz, max(clip.w, 1e-9))), light.shadow_strength);
}
