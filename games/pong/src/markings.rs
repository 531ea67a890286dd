//! The lines on the floor. They fade towards their edges, which keeps them smooth without MSAA.

use std::f32::consts::{FRAC_PI_2, TAU};

use kineo::math::{cos, sin};
use kineo::prelude::*;

use crate::court::{HALF_LENGTH, HALF_WIDTH, Side, lift};
use crate::effects::neon;

const STROKE: &str = "stroke";
const PAINT: Color = Color::rgb(0.16, 0.2, 0.5);

/// A line's cross-section: white, and opaque only in the middle.
pub fn asset() -> Asset {
    let texels = (0..32).map(|row| {
        let near = 1.0 - (row as f32 / 15.5 - 1.0).abs();
        [255, 255, 255, (near * near * (3.0 - 2.0 * near) * 255.0) as u8]
    });
    Asset::image(STROKE, ImageData::new(1, 32, texels.collect()))
}

/// `angle` is from +x.
fn stroke(middle: Vec2, angle: f32, length: f32, width: f32, color: Color) -> Draw {
    let draw = neon(Id::NONE, Mesh::PLANE, color);
    let soft = draw.material().with_texture(Image::named(STROKE)).with_alpha_mode(AlphaMode::Blend);
    draw.with_material(soft)
        .with_pos(lift(middle, 0.01))
        .with_rot(Quat::from_rotation_y(angle))
        .with_scale(vec3(length, 1.0, width))
}

/// The centre line and circle, and the glow under the walls.
pub fn lines() -> impl Iterator<Item = Draw> {
    const ARCS: u32 = 36;
    const RADIUS: f32 = 1.45;
    let circle = (0..ARCS).map(|arc| {
        let angle = TAU * arc as f32 / ARCS as f32;
        let middle = vec2(cos(angle), sin(angle)) * RADIUS;
        stroke(middle, angle + FRAC_PI_2, TAU * RADIUS / ARCS as f32, 0.12, PAINT)
    });
    let halves = [-1.0, 1.0].into_iter().flat_map(|sign| {
        let dashes = (0..5).map(move |dash| Vec2::Y * sign * (1.85 + 0.58 * dash as f32));
        let violet = Color::rgba(0.3, 0.1, 1.0, 0.22);
        let glow = stroke(Vec2::Y * sign * HALF_WIDTH, 0.0, 2.0 * HALF_LENGTH, 0.66, violet);
        dashes.map(|middle| stroke(middle, FRAC_PI_2, 0.32, 0.12, PAINT)).chain([glow])
    });
    circle.chain(halves)
}

/// A faint line at each unit.
pub fn grid() -> impl Iterator<Item = Draw> {
    let faint = PAINT.with_alpha(0.14);
    let along = (-4..=4).map(|y| (Vec2::Y * y as f32, 0.0, 2.0 * HALF_LENGTH));
    let across = (-8..=8).map(|x| (Vec2::X * x as f32, FRAC_PI_2, 2.0 * HALF_WIDTH));
    along
        .chain(across)
        .map(move |(middle, angle, length)| stroke(middle, angle, length, 0.08, faint))
}

/// It flares in the scorer's colour as `flash` goes to 1.
pub fn goal_line(side: Side, flash: f32) -> Draw {
    let color = side.color().lerp(side.other().color() * 4.0, flash * flash);
    let middle = Vec2::X * side.sign() * HALF_LENGTH;
    stroke(middle, FRAC_PI_2, 2.0 * HALF_WIDTH, 0.16 + 0.8 * flash * flash, color)
}
