// The light that 2D Points and Spots give.

struct Lamp {
    color: vec3f,
    mask: u32,
    pos: vec3f,
    range: f32,
    dir: vec2f,
    cone: vec2f,
    fade: f32,
}

@group(0) @binding(2) var<storage> lamps: array<Lamp>;
// For each cell, and once more: where in this same table its list of lamps starts.
@group(0) @binding(3) var<storage> lamp_table: array<u32>;

fn lamp_light(offset: vec2f, facing: vec3f) -> vec3f {
    var sum = vec3f();
    if view.cells == 0u {
        return sum;
    }
    let cell = min(vec2u(max((offset - view.grid.xy) * view.grid.zw, vec2f())), vec2u(view.cells - 1u));
    let head = cell.y * view.cells + cell.x;
    let end = lamp_table[head + 1u];
    for (var at = lamp_table[head]; at < end; at++) {
        let lamp = lamps[lamp_table[at]];
        let towards = lamp.pos - vec3f(offset, 0.0);
        let away = length(towards.xy);
        let wedge = saturate(-dot(towards.xy, lamp.dir) / max(away, 1e-9) * lamp.cone.x + lamp.cone.y);
        let slant = max(dot(facing, towards), 0.0) / max(length(towards), 1e-9);
        let strength = saturate((lamp.range - away) * lamp.fade) * wedge * slant;
        sum += select(vec3f(), lamp.color * strength, (lamp.mask & style.mask) != 0u);
    }
    return sum;
}
