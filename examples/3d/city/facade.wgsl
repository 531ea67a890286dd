// Rows of windows on the walls of a cube, some of them lit.
// params[0]: the windows across, the storeys, and 1 if the lowest storey is shops.
// params[1]: a pane's share of its cell's width and height, the share that are lit, and a seed.

fn random(room: vec3u) -> vec2f {
    var bits = dot(room, vec3u(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u));
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return vec2f(vec2u(bits >> 16u, bits & 0xffffu)) / 65536.0;
}

fn surface(point: Point, base: Surface) -> Surface {
    let grid = point.params[0];
    let windows = point.params[1];
    let sideways = abs(point.local.x) > abs(point.local.z);
    let on_wall = vec2f(select(point.local.x, point.local.z, sideways), point.local.y);
    let cell = max(on_wall + 0.5, vec2f()) * grid.xy;
    let shop = cell.y < grid.z;
    let pane = select(windows.xy, vec2f(0.84, 0.62), shop);

    // Edges are blurred over a pixel, and rooms smaller than one take their mean: else they sparkle.
    let pixel = max(fwidth(cell), vec2f(1e-4));
    let far = smoothstep(0.4, 1.0, max(pixel.x, pixel.y));
    let from_middle = abs(fract(cell) - 0.5);
    let inside = saturate((pane * 0.5 - from_middle) / pixel + 0.5);
    let bar = saturate((0.012 - from_middle.x) / pixel.x + 0.5) * saturate(0.024 / pixel.x);
    let upright = step(abs(point.normal.y), 0.5);
    let glass = mix(inside.x * inside.y * (1.0 - bar), pane.x * pane.y, far) * upright;

    let room = random(vec3u(vec2u(cell), u32(windows.w) * 2u + u32(sideways)));
    let share = select(windows.z, 0.75, shop);
    let warm = mix(vec3f(1.0, 0.42, 0.1), vec3f(1.0, 0.72, 0.36), room.y);
    let bulb = select(warm, vec3f(0.45, 0.65, 0.9), room.y > 0.9);
    let ceiling = 0.35 + 1.1 * fract(cell.y);
    let lit = bulb * ceiling * select(0.0, 0.45 + 1.1 * room.x / share, room.x < share);

    var wall = base;
    wall.color = mix(base.color, vec3f(0.05, 0.07, 0.12), glass);
    wall.roughness = mix(0.9, 0.25, glass);
    wall.emissive = glass * mix(lit, vec3f(0.9, 0.5, 0.2) * share, far);
    return wall;
}
