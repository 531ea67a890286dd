// kineo 2
// Ripples from a normal map bend the view of the bed, which fades with depth. Foam marks the shore.

fn ripples(place: vec2f) -> vec2f {
    return textureSample(data_0, repeat_sampler, place).xy * 2.0 - 1.0;
}

fn surface(point: Point, base: Surface) -> Surface {
    let place = point.position.xz;
    let slope = ripples(place * 0.21 + point.time * 0.03) + ripples(place.yx * 0.13 - point.time * 0.02);
    let straight = screen_uv(point.position);
    let depth = point.position.y - scene_position(straight).y;
    let bent = straight + slope * 0.1 * min(depth, 1.0) / view_depth(point.position);
    // What stands in front of the water must not show in it.
    let uv = select(straight, bent, scene_depth(bent) > view_depth(point.position));
    let through = exp(-distance(scene_position(uv), point.position) * point.params[0].rgb);
    let foam = smoothstep(0.09, 0.03, depth + slope.x * 0.05);

    var water = base;
    water.normal = vec3f(slope.x * 0.15, 1.0, slope.y * 0.15);
    water.roughness = mix(0.08, 1.0, foam);
    water.color = mix(vec3f(0.0, 0.05, 0.08) * (1.0 - through), vec3f(0.8), foam);
    water.emissive = scene_color(uv) * through * (1.0 - foam);
    return water;
}
