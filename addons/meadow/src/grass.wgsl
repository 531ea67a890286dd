// uv: a random number for the blade, plus 2 on a flower; and the height, from 0 to 1.
// params[0]: the wind along x and z, and the patch's height.
// params[1]: the walker, and its radius.
// params[2]: the end of its trail, and how hard it presses.

// From 0 to 1, in bands that roll down the wind.
fn gust(point: Point) -> f32 {
    let wind = point.params[0].xy;
    let way = wind / max(length(wind), 1e-6);
    let along = dot(point.position.xz, way);
    let across = dot(point.position.xz, vec2f(-way.y, way.x));
    return 0.5 + 0.5 * sin(along * 0.7 - point.time * 1.9 + 1.3 * sin(across * 0.31 + along * 0.13));
}

fn parting(point: Point) -> vec2f {
    let head = point.params[1];
    let tail = point.params[2];
    let trail = tail.xyz - head.xyz;
    let back = saturate(dot(point.position - head.xyz, trail) / max(dot(trail, trail), 1e-6));
    let away = point.position - head.xyz - trail * back;
    let near = 1.0 - smoothstep(0.5, 1.0, length(away) / max(head.w, 1e-6));
    return away.xz / max(length(away.xz), 1e-3) * near * tail.w * (1.0 - back * back);
}

fn displace(point: Point) -> vec3f {
    let flutter = 0.12 * sin(point.time * 5.0 + fract(point.uv.x) * 40.0);
    let push = point.params[0].xy * (0.2 + 0.7 * gust(point) + flutter) + 1.2 * parting(point);
    // The sine of the lean. At 0.85 a tip has moved by 0.97 of its height, inside the bounds.
    let lean = push * min(1.0, 0.85 / max(length(push), 1e-6)) * point.uv.y;
    let drop = sqrt(1.0 - dot(lean, lean)) - 1.0;
    return vec3f(lean.x, drop, lean.y) * point.uv.y * point.params[0].z;
}

fn surface(point: Point, base: Surface) -> Surface {
    let shade = fract(point.uv.x);
    let up = saturate(point.uv.y);
    let ground = point.position.xz;
    let dry = 0.5 + 0.5 * sin(ground.x * 0.33 + 2.0 * sin(ground.y * 0.21)) * sin(ground.y * 0.27 + 1.0);
    let tip = base.color * mix(vec3f(0.6, 0.85, 0.8), vec3f(1.6, 1.1, 0.9), dry * 0.65 + shade * 0.35);
    // Blades that the wind lays over show their paler side.
    let sheen = 1.0 + 0.7 * gust(point) * length(point.params[0].xy) * up;
    let leaf = mix(base.color * vec3f(0.16, 0.26, 0.2), tip, up) * sheen;
    let petal = select(select(vec3f(0.9), vec3f(1.0, 0.7, 0.05), shade > 0.5), vec3f(0.9, 0.06, 0.04), shade > 0.8);

    var blade = base;
    blade.color = select(leaf, petal, point.uv.x > 1.5);
    blade.occlusion = mix(0.5, 1.0, up);
    return blade;
}
