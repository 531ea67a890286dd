//! The title and the icons, drawn from distances to their outlines.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use kineo_core::Color;

use super::palette::{INK, Shades, mix};
use crate::noise::ramp;
use crate::raster::Raster;

fn from_path(point: Vec2, path: &[Vec2]) -> f32 {
    let from_line = |line: &[Vec2]| {
        let (along, to) = (line[1] - line[0], point - line[0]);
        to.distance(along * (to.dot(along) / along.length_squared()).clamp(0.0, 1.0))
    };
    path.windows(2).map(from_line).fold(f32::MAX, f32::min)
}

/// Part of an ellipse, from one share of a turn to another, counter-clockwise from +x.
fn arc(middle: Vec2, radii: Vec2, from: f32, to: f32) -> Vec<Vec2> {
    let point = |at: u32| Vec2::from_angle((from + (to - from) * at as f32 / 14.0) * TAU);
    (0..=14).map(|at| middle + point(at) * radii).collect()
}

/// A shape with a dark outline, from its signed distance. The picture is 2 high, with +y up and
/// the origin in its middle.
fn sticker(
    size: (u32, u32),
    outline: f32,
    distance: impl Fn(Vec2) -> f32,
    fill: impl Fn(Vec2, f32) -> Color,
) -> Vec<u8> {
    let (pixel, half) = (2.0 / size.1 as f32, vec2(size.0 as f32 / size.1 as f32, -1.0));
    let raster = Raster::paint(size, |uv| {
        let point = (uv * 2.0 - 1.0) * half;
        let (here, dropped) = (distance(point), distance(point + Vec2::Y * outline * 0.7));
        let color = Color::hex(INK).lerp(fill(point, here), ramp(pixel, -pixel, here));
        color.with_alpha(ramp(pixel, -pixel, here.min(dropped) - outline))
    });
    raster.color_png()
}

fn icon(shades: Shades, distance: impl Fn(Vec2) -> f32, mark: impl Fn(Vec2) -> f32) -> Vec<u8> {
    sticker((96, 96), 0.12, distance, |at, _| {
        let shine = ramp(0.15, 0.11, at.distance(vec2(-0.33, 0.36)));
        (mix(shades, ramp(-0.7, 0.7, at.y)) * (1.0 - 0.3 * mark(at)))
            .lerp(Color::WHITE, shine * 0.85)
    })
}

pub fn heart() -> Vec<u8> {
    // Each half is the hull of a lobe and the point.
    let half = |at: Vec2| {
        let along = (0..=24).map(|step| step as f32 / 24.0);
        let circles = along
            .map(|it| at.distance(vec2(0.0, -0.6).lerp(vec2(0.36, 0.3), it)) - 0.08 - 0.38 * it);
        circles.fold(f32::MAX, f32::min)
    };
    icon([0xe8384f, 0xff7d78], |at| half(vec2(at.x.abs(), at.y)), |_| 0.0)
}

pub fn coin() -> Vec<u8> {
    let ring = |at: Vec2| ramp(0.07, 0.04, (at.length() - 0.5).abs());
    icon([0xffa51f, 0xffe066], |at| at.length() - 0.76, ring)
}

pub fn gem() -> Vec<u8> {
    let cut = |at: Vec2| {
        let (side, girdle) = (vec2(at.x.abs(), at.y), vec2(0.8, 0.2));
        let beyond = |normal: Vec2| (side - girdle).dot(normal.normalize());
        beyond(vec2(1.0, 0.8)).max(beyond(vec2(1.0, -0.88))).max(at.y - 0.65)
    };
    let facets = |at: Vec2| ramp(0.22, 0.18, at.y) * (0.5 + 0.5 * ramp(-0.02, 0.02, at.x));
    icon([0x2ab0f5, 0xa5f2ff], cut, facets)
}

/// The strokes of a capital, 1 high, and its width.
fn letter(letter: char) -> (Vec<Vec<Vec2>>, f32) {
    let path = |points: &[(f32, f32)]| points.iter().map(|&it| Vec2::from(it)).collect::<Vec<_>>();
    match letter {
        'I' => (vec![path(&[(0.0, 0.0), (0.0, 1.0)])], 0.0),
        'L' => (vec![path(&[(0.0, 1.0), (0.0, 0.0), (0.45, 0.0)])], 0.42),
        'A' => {
            let bar = path(&[(0.12, 0.24), (0.68, 0.24)]);
            (vec![path(&[(0.0, 0.0), (0.4, 1.0), (0.8, 0.0)]), bar], 0.8)
        }
        'N' => (vec![path(&[(0.0, 0.0), (0.0, 1.0), (0.66, 0.0), (0.66, 1.0)])], 0.66),
        'D' => {
            let bowl = arc(vec2(0.2, 0.5), vec2(0.48, 0.5), -0.25, 0.25);
            (vec![path(&[(0.2, 0.0), (0.0, 0.0), (0.0, 1.0), (0.2, 1.0)]), bowl], 0.64)
        }
        _ => {
            let bowl = |y: f32, from, to| arc(vec2(0.28, y), vec2(0.29, 0.255), from, to);
            (vec![bowl(0.755, 0.12, 0.75), bowl(0.245, 0.25, -0.39)], 0.54)
        }
    }
}

/// The game's name. Each letter is an island, with turf on top.
pub fn title() -> Vec<u8> {
    let mut x = -3.3;
    let letters = "ISLANDS".chars().enumerate().map(|(at, name)| {
        let (strokes, width) = letter(name);
        let corner = vec2(x, -0.46 + [0.05, -0.04, 0.07, -0.02][at % 4]);
        x += width + 0.5;
        (strokes, corner, width)
    });
    let letters: Vec<_> = letters.collect();
    let zoom = 1.12;
    let distance = |at: Vec2| {
        let at = at / zoom;
        let near =
            letters.iter().filter(|(_, it, width)| (-0.4..width + 0.4).contains(&(at.x - it.x)));
        let strokes =
            near.flat_map(|(strokes, it, _)| strokes.iter().map(|path| from_path(at - *it, path)));
        (strokes.fold(1.0, f32::min) - 0.175) * zoom
    };
    sticker((1080, 250), 0.085, distance, |at, inside| {
        let hem = 0.3 - 0.11 * libm::sinf(at.x * 8.0).abs();
        let rock = mix([0xffc46b, 0xfff6de], ramp(-0.8, 0.2, at.y));
        let turf = mix([0x55b548, 0xb0e45c], ramp(0.1, 0.75, at.y));
        let rock = rock * (1.0 - 0.25 * ramp(-0.075, -0.06, at.y - hem));
        rock.lerp(turf, ramp(-0.008, 0.008, at.y - hem)) * (1.0 - 0.14 * ramp(-0.06, -0.02, inside))
    })
}

/// A white star of four points, for particles to tint.
pub fn spark() -> Vec<u8> {
    let spark = Raster::paint((64, 64), |uv| {
        let at = (uv * 2.0 - 1.0).abs().map(|it| libm::powf(it, 0.6));
        Color::WHITE.with_alpha(ramp(1.0, 0.86, at.x + at.y))
    });
    spark.color_png()
}

/// The shadow straight under the fox.
pub fn spot() -> Vec<u8> {
    let alpha = |uv: Vec2| 0.5 * ramp(0.5, 0.25, uv.distance(Vec2::splat(0.5)));
    Raster::paint((64, 64), |uv| Color::hex(INK).with_alpha(alpha(uv))).color_png()
}
