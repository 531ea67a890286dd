// A ball of cooling lava.
// params[0]: the colour of its glow.
// params[1]: how far it swells, and how wide its cracks are.

// From -1 to 1. It goes by the mesh's own space, so the pattern turns with the Draw.
fn swirl(at: vec3f, time: f32) -> f32 {
    let bent = at + 0.6 * sin(at.yzx * 1.7 + time * 0.6);
    return dot(sin(bent), cos(bent.zxy)) / 1.5;
}

fn displace(point: Point) -> vec3f {
    return point.normal * point.params[1].x * swirl(point.local * 4.0, point.time * 2.0);
}

fn surface(point: Point, base: Surface) -> Surface {
    let crack = 1.0 - smoothstep(0.0, point.params[1].y, abs(swirl(point.local * 11.0, point.time)));
    var lava = base;
    lava.color *= 1.0 - crack;
    lava.roughness = 0.55;
    lava.emissive = point.params[0].rgb * crack * crack;
    return lava;
}
