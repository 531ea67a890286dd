//! The cave in the distance, in two pictures that repeat sideways.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, ivec2};

use super::theme::Theme;
use crate::noise::fractal;
use crate::pixels::{Pixels, chance, dither, shade};

pub const SIZE: IVec2 = ivec2(384, 288);

/// From about −1 to 1, in `hills` hills across the picture, which are `tall` times as tall as wide.
fn rough(at: IVec2, hills: f32, tall: f32, seed: f32) -> f32 {
    let turn = at.as_vec2() / SIZE.x as f32;
    let round = Vec2::from_angle(turn.x * TAU) * hills / TAU;
    fractal(round.extend(turn.y * hills / tall + seed), 3) * 4.0 - 2.0
}

/// Above 0 in rock: floor and ceiling, whose spikes meet here and there as pillars.
fn rock(at: IVec2, hills: f32, opening: f32, seed: f32) -> f32 {
    let from_middle = (at.y - SIZE.y / 2).abs() as f32 / opening;
    rough(at, hills, 9.0, seed) * 1.3 + rough(at, 40.0, 1.0, seed) * 0.07 + from_middle - 1.0
}

pub fn far(theme: &Theme) -> Pixels {
    Pixels::flat(SIZE, |at| {
        let glow = 1.0 - ((at.y - SIZE.y * 9 / 16).abs() as f32 / 120.0).min(1.0);
        let level = match () {
            _ if rock(at, 14.0, 75.0, 3.0) > 0.0 => 1.4 + glow * 1.4,
            _ if rock(at, 22.0, 45.0, 7.0) > 0.0 => 2.0 + glow * 1.9,
            _ if chance(at, 1) > 0.9985 => 5.0,
            _ => 2.4 + glow * 2.6,
        };
        Some(shade(&theme.distance, level + dither(at) * 0.5))
    })
}

pub fn near(theme: &Theme) -> Pixels {
    let is_rock = |at| rock(at, 9.0, 105.0, 11.0) > 0.0;
    Pixels::flat(SIZE, |at| {
        is_rock(at).then(|| {
            let is_rim = !is_rock(at + ivec2(2, -1));
            let is_ledge = is_rock(at + ivec2(9, 0)) && rough(at, 30.0, 0.5, 5.0) > -0.2;
            theme.distance[if is_rim { 2 } else { usize::from(!is_ledge) }]
        })
    })
}
