// The light that 2D Points and Spots give.

struct Light2d {
    color: vec3f,
    mask: u32,
    pos: vec3f,
    range: f32,
    dir: vec2f,
    cone: vec2f,
    fade: f32,
    shadow: u32,
}

@group(0) @binding(2) var<storage> lights: array<Light2d>;
// For each cell, and once more: where in this same table its list of lights starts.
@group(0) @binding(3) var<storage> light_table: array<u32>;

fn direct_light(offset: vec2f, facing: vec3f, foot: vec2f) -> vec3f {
    var sum = vec3f();
    if view.cells == 0u {
        return sum;
    }
    let cell = min(vec2u(max((offset - view.grid.xy) * view.grid.zw, vec2f())), vec2u(view.cells - 1u));
    let head = cell.y * view.cells + cell.x;
    let end = light_table[head + 1u];
    for (var at = light_table[head]; at < end; at++) {
        let light = lights[light_table[at]];
        let towards = light.pos - vec3f(offset, 0.0);
        let away = length(towards.xy);
        let wedge = saturate(-dot(towards.xy, light.dir) / max(away, 1e-9) * light.cone.x + light.cone.y);
        let slant = max(dot(facing, towards), 0.0) / max(length(towards), 1e-9);
        var strength = saturate((light.range - away) * light.fade) * wedge * slant;
        let reaches = (light.mask & style.mask) != 0u;
        if SHADOWS && light.shadow != 0u && reaches && strength > 0.0 {
            strength *= share_lit(light.shadow, offset, foot);
        }
        sum += select(vec3f(), light.color * strength, reaches);
    }
    return sum;
}
