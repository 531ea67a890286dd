// Spreads the marked pixels along the rows, and then down the columns, which finds for each pixel the
// mark whose outline reaches furthest past it.
//
// A mark is its colour as four half floats; its width, negative through walls, and how far along the
// row it has come; and its depth. Where there is none, all is 0.

struct Settings {
    lens: Lens,
    // The picture's pixels to a logical one, and the greatest width in those.
    scale: f32,
    reach: f32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var marks: texture_2d<u32>;

struct Found {
    mark: vec4u,
    width: f32,
    // From the pixel to the mark's.
    span: f32,
}

fn best_along(pixel: vec2i, way: vec2i) -> Found {
    var best = Found();
    var least = 1e9;
    for (var at = -i32(settings.reach); at <= i32(settings.reach); at++) {
        let place = pixel + way * at;
        let mark = textureLoad(marks, clamp(place, vec2i(), vec2i(textureDimensions(marks)) - 1), 0);
        let numbers = unpack2x16float(mark.z);
        let found = Found(mark, abs(numbers.x) * settings.scale, length(vec2f(numbers.y, f32(at))));
        // A pixel that is marked itself is inside, whatever its neighbours' widths.
        let power = select(found.span * found.span - found.width * found.width, -1e9, found.span == 0.0);
        if mark.z != 0u && power < least {
            best = found;
            least = power;
        }
    }
    return best;
}

@fragment
fn spread(in: Screen) -> @location(0) vec4u {
    let best = best_along(vec2i(in.pixel.xy), vec2i(1, 0));
    return vec4u(best.mark.xy, pack2x16float(vec2f(unpack2x16float(best.mark.z).x, best.span)), best.mark.w);
}

struct Line {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn outline(in: Screen) -> Line {
    let best = best_along(vec2i(in.pixel.xy), vec2i(0, 1));
    let covered = saturate(best.width + 1.0 - best.span);
    if best.span == 0.0 || covered == 0.0 {
        discard;
    }
    // It stands a little before its Draw, or the floor would hide it under the feet.
    let lens = settings.lens;
    let away = distance_at(lens, bitcast<f32>(best.mark.w));
    let pixel_size = 2.0 * lens.half_height * select(away, 1.0, lens.orthographic > 0.5) / f32(textureDimensions(marks).y);
    let clip = lens.clip_from_offset * vec4f(lens.back * (4.0 * (best.span + 1.0) * pixel_size - away), 1.0);
    let depth = select(saturate(clip.z / max(clip.w, 1e-9)), 1.0, unpack2x16float(best.mark.z).x < 0.0);
    let color = vec4f(unpack2x16float(best.mark.x), unpack2x16float(best.mark.y));
    return Line(vec4f(color.rgb, color.a * covered), depth);
}
