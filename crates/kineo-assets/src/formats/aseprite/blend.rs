//! Aseprite's blend modes. They are those of the PDF specification, but each rounds as Aseprite's
//! does, so that a frame has the very pixels that Aseprite exports.

use std::array::from_fn;

use super::atlas::Pixel;

/// A mode's colour, from the colours below and above.
#[derive(Clone, Copy)]
pub(super) enum Mode {
    Normal,
    /// Channel by channel, from 0 to 255.
    Separable(fn(i32, i32) -> i32),
    /// From 0 to 1.
    Whole(fn(Rgb, Rgb) -> Rgb),
}

type Rgb = [f64; 3];

impl Mode {
    /// The mode with this number in a file.
    pub fn numbered(number: u32, is_gray: bool) -> Option<Mode> {
        use Mode::{Normal, Separable, Whole};
        Some(match number {
            0 => Normal,
            1 => Separable(times),
            2 => Separable(screen),
            3 => Separable(|below, above| hard_light(above, below)),
            4 => Separable(i32::min),
            5 => Separable(i32::max),
            // Colour dodge and colour burn.
            6 => Separable(|below, above| divide(below, 255 - above)),
            7 => Separable(|below, above| 255 - divide(255 - below, above)),
            8 => Separable(hard_light),
            9 => Separable(soft_light),
            // Difference and exclusion.
            10 => Separable(|below, above| (below - above).abs()),
            11 => Separable(|below, above| below + above - 2 * times(below, above)),
            // Hue, saturation, colour and luminosity.
            12..=15 if is_gray => Normal,
            12 => Whole(|below, above| as_light_as(as_saturated_as(above, below), below)),
            13 => Whole(|below, above| as_light_as(as_saturated_as(below, above), below)),
            14 => Whole(|below, above| as_light_as(above, below)),
            15 => Whole(as_light_as),
            16 => Separable(|below, above| (below + above).min(255)),
            17 => Separable(|below, above| (below - above).max(0)),
            18 => Separable(divide),
            _ => return None,
        })
    }
}

/// What shows where `above` is painted over `below`.
pub(super) fn blend(mode: Mode, below: Pixel, above: Pixel, opacity: u8) -> Pixel {
    let (alpha, cover) = (times(above[3].into(), opacity.into()), i32::from(below[3]));
    if alpha == 0 {
        return below;
    }
    let plain = over(below, from_fn(|at| above[at].into()), alpha);
    let mixed = match mode {
        Mode::Separable(mix) if cover > 0 => from_fn(|at| mix(below[at].into(), above[at].into())),
        Mode::Whole(mix) if cover > 0 => {
            let [below, above] = [below, above].map(|it| from_fn(|at| f64::from(it[at]) / 255.0));
            mix(below, above).map(|channel| (channel * 255.0) as i32)
        }
        _ => return plain,
    };
    // The mode counts for as much as there is below to mix with.
    let mixed = over(below, mixed, alpha);
    towards(towards(plain, mixed, cover), mixed, times(cover, alpha))
}

/// The product of two fractions of 255.
pub(super) fn times(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

/// `alpha` is above 0.
fn over(below: Pixel, color: [i32; 3], alpha: i32) -> Pixel {
    let below = below.map(i32::from);
    let total = alpha + below[3] - times(below[3], alpha);
    let channel = |at: usize| below[at] + (color[at] - below[at]) * alpha / total;
    [channel(0), channel(1), channel(2), total].map(|it| it as u8)
}

fn towards(from: Pixel, to: Pixel, share: i32) -> Pixel {
    from_fn(|at| {
        (i32::from(from[at]) + times(i32::from(to[at]) - i32::from(from[at]), share)) as u8
    })
}

fn screen(below: i32, above: i32) -> i32 {
    below + above - times(below, above)
}

fn divide(below: i32, above: i32) -> i32 {
    match below {
        0 => 0,
        _ if below >= above => 255,
        _ => (below * 255 + above / 2) / above,
    }
}

fn hard_light(below: i32, above: i32) -> i32 {
    if above < 128 { times(below, 2 * above) } else { screen(below, 2 * above - 255) }
}

fn soft_light(below: i32, above: i32) -> i32 {
    let [below, above] = [below, above].map(|it| f64::from(it) / 255.0);
    let mixed = match (above <= 0.5, below <= 0.25) {
        (true, _) => below - (1.0 - 2.0 * above) * below * (1.0 - below),
        (_, true) => {
            below + (2.0 * above - 1.0) * (((16.0 * below - 12.0) * below + 4.0) * below - below)
        }
        _ => below + (2.0 * above - 1.0) * (below.sqrt() - below),
    };
    (mixed * 255.0 + 0.5) as i32
}

fn luminosity([r, g, b]: Rgb) -> f64 {
    0.3 * r + 0.59 * g + 0.11 * b
}

fn extremes([r, g, b]: Rgb) -> (f64, f64) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn as_light_as(color: Rgb, other: Rgb) -> Rgb {
    let change = luminosity(other) - luminosity(color);
    let mut color = color.map(|it| it + change);
    let (light, (least, most)) = (luminosity(color), extremes(color));
    if least < 0.0 {
        color = color.map(|it| light + (it - light) * light / (light - least));
    }
    if most > 1.0 {
        color = color.map(|it| light + (it - light) * (1.0 - light) / (most - light));
    }
    color
}

fn as_saturated_as(mut color: Rgb, other: Rgb) -> Rgb {
    let ([r, g, b], (low, high)) = (color, extremes(other));
    // Where two channels are equal, Aseprite takes one channel for two of these, and leaves another
    // as it was.
    let least = if r < g.min(b) { 0 } else { 2 - usize::from(g < b) };
    let most = if r > g.max(b) { 0 } else { 2 - usize::from(g > b) };
    let middle = match (r > g, g > b) {
        (true, true) | (false, false) => 1,
        (true, false) => 2 * usize::from(r > b),
        (false, true) => 2 * usize::from(b > r),
    };
    let spread = color[most] - color[least];
    (color[middle], color[most]) = match spread > 0.0 {
        true => ((color[middle] - color[least]) * (high - low) / spread, high - low),
        false => (0.0, 0.0),
    };
    color[least] = 0.0;
    color
}
