// kineo 1
// Gusts that bend grass and flowers, more at their tips.

fn displace(point: Point) -> vec3f {
    let along = point.origin.x * 0.45 + point.origin.z * 0.3;
    let gust = sin(point.time * 1.7 - along) + 0.4 * sin(point.time * 4.1 + point.origin.z * 2.3);
    return vec3f(0.8, 0.0, 0.6) * (gust + 0.4) * point.local.y * point.local.y * 0.45;
}
