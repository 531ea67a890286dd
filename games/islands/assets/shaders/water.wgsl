// kineo 1
// Foam that ripples on a pool, and is drawn out into streaks down a fall.

fn surface(point: Point, base: Surface) -> Surface {
    let at = point.position;
    let flow = at.y * 0.9 + point.time * 3.2;
    let ripples = sin(at.x * 5.3 + 1.6 * sin(at.z * 3.1 + flow * 0.5) + flow * 0.4)
        * sin(at.z * 6.1 + 1.6 * sin(at.x * 2.7 - flow * 0.4) + flow * 0.7);
    var water = base;
    water.color = mix(base.color, vec3f(0.9, 0.97, 1.0), smoothstep(0.55, 0.75, ripples) * 0.55);
    water.normal = vec3f(0.0, 1.0, 0.0);
    return water;
}
