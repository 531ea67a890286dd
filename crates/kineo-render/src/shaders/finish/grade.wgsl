// The lookup table, and then the vignette.
//
// The params are the table's side and strength; the vignette's colour and strength; and its start.

@group(0) @binding(3) var lut: texture_2d<f32>;

fn encoded(value: vec3f) -> vec3f {
    return select(1.055 * pow(max(value, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055, value * 12.92, value <= vec3f(0.0031308));
}

fn decoded(value: vec3f) -> vec3f {
    return select(pow((value + 0.055) / 1.055, vec3f(2.4)), value / 12.92, value <= vec3f(0.04045));
}

fn entry(cell: vec3f, side: u32) -> vec3f {
    let at = vec3u(cell);
    let columns = textureDimensions(lut).x / side;
    return encoded(textureLoad(lut, at.rg + vec2u(at.b % columns, at.b / columns) * side, 0).rgb);
}

// Tetrahedral interpolation, of the table's own sRGB numbers: it keeps grays gray.
fn looked_up(color: vec3f, side: u32) -> vec3f {
    let place = saturate(color) * f32(side - 1u);
    let cell = min(floor(place), vec3f(f32(side - 2u)));
    let within = place - cell;
    let high = max(within.r, max(within.g, within.b));
    let low = min(within.r, min(within.g, within.b));
    let middle = within.r + within.g + within.b - high - low;
    // Where two are equal, the entry that this gets wrong has no weight.
    let first = select(vec3f(), vec3f(1.0), within == vec3f(high));
    let second = select(vec3f(1.0), vec3f(), within == vec3f(low));
    return entry(cell, side) * (1.0 - high) + entry(cell + first, side) * (high - middle)
        + entry(cell + second, side) * (middle - low) + entry(cell + 1.0, side) * low;
}

@fragment
fn grade(in: Screen) -> @location(0) vec4f {
    var color = textureSampleLevel(pane_colors, pane_sampler, in.pixel.xy / vec2f(textureDimensions(pane_colors)), 0.0).rgb;
    let table = pane.params[0];
    if table.y > 0.0 {
        let before = encoded(color);
        color = decoded(max(mix(before, looked_up(before, u32(table.x)), table.y), vec3f()));
    }
    let outwards = length(in.uv - 0.5) * sqrt(2.0);
    let hidden = pane.params[1].a * smoothstep(pane.params[2].x, 1.0, outwards);
    return vec4f(mix(color, pane.params[1].rgb, hidden), 1.0);
}
