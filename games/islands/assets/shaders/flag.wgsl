// kineo 1
// Waves that run along a pennant, and grow away from its pole.

fn wave(point: Point) -> f32 {
    return point.local.x * 5.5 - point.time * 7.0 + point.origin.x;
}

fn displace(point: Point) -> vec3f {
    return vec3f(0.0, 0.3, 1.0) * sin(wave(point)) * point.local.x * 0.14;
}

fn surface(point: Point, base: Surface) -> Surface {
    var cloth = base;
    cloth.color *= 0.88 + 0.12 * cos(wave(point));
    return cloth;
}
