//! A bright morning above a sea of clouds, as a panorama whose middle is towards −z.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use kineo_core::{Color, Rng};

use super::palette::{HAZE, mix};
use crate::noise::ramp;
use crate::raster::Raster;
use crate::shape::around;

/// Where the sun is. The game's sunlight travels the other way.
const SUN: Vec3 = vec3(0.55, 0.7, 0.45);
const SIZE: (u32, u32) = (2048, 1024);

/// One billow of a cloud, in radians: round from −z, and above the horizon.
struct Puff {
    middle: Vec2,
    radii: Vec2,
    /// The level at which it fades out below, for a cloud's flat base.
    base: f32,
    /// How much of it shows through the haze.
    clarity: f32,
}

pub fn png() -> Vec<u8> {
    let mut raster = Raster::paint(SIZE, air);
    let mut rng = Rng::new(11);
    let puffs = [cumulus(&mut rng), sea(&mut rng)];
    puffs.iter().flatten().for_each(|puff| paint(&mut raster, puff));
    raster.color_png()
}

fn air(uv: Vec2) -> Color {
    let (across, up) = libm::sincosf(uv.y * PI);
    let from_sun = (around(-uv.x) * across + Vec3::Y * up).distance(SUN.normalize());
    let above = mix([HAZE, 0x8cc8f8], ramp(-0.04, 0.2, up));
    let above = above.lerp(Color::hex(0x4690ea), ramp(0.03, 0.65, up));
    let glow = 0.6 * libm::expf(-from_sun * 7.0) + 0.4 * ramp(0.06, 0.045, from_sun);
    let sky = above.lerp(Color::hex(0xfffbea), glow.min(1.0));
    sky.lerp(Color::hex(0x9db8f0), ramp(0.0, -0.6, up))
}

/// Heaps that stand on the horizon, and smaller ones that float above it.
fn cumulus(rng: &mut Rng) -> Vec<Puff> {
    let mut puffs = Vec::new();
    for cloud in 0..44 {
        let (base, size) = match cloud < 24 {
            true => (rng.range(0.1..0.42), rng.range(0.025..0.06)),
            false => (-0.02, rng.range(0.07..0.17)),
        };
        let turn = cloud as f32 * 0.382 * TAU + rng.range(-0.1..0.1);
        // From the top down, so that lower billows overlap the higher ones.
        for billow in 0..26 {
            let down = billow as f32 / 25.0;
            let side = rng.range(-1.0..1.0) * (0.25 + 1.9 * down);
            let radius = size * rng.range(0.28..0.48) * (1.0 - 0.22 * side.abs());
            let middle = vec2(turn + side * size, base + size * (1.0 - down) * 0.85 + radius * 0.3);
            puffs.push(Puff { middle, radii: vec2(1.15, 1.0) * radius, base, clarity: 0.95 });
        }
    }
    puffs
}

/// Rows of billows, from the horizon down.
fn sea(rng: &mut Rng) -> Vec<Puff> {
    let (mut puffs, mut dip) = (Vec::new(), 0.03);
    while dip < 1.25 {
        let radius = 0.014 + 0.13 * dip;
        let count = (TAU * libm::cosf(dip) / radius / 2.6) as u32;
        for _ in 0..count {
            let middle = vec2(rng.range(0.0..TAU), -dip + radius * rng.range(-0.6..0.6));
            let size = vec2(1.15 / libm::cosf(dip), 0.9) * radius * rng.range(0.6..1.3);
            let clarity = 0.8 * ramp(-0.06, 0.25, dip) * ramp(1.4, 0.8, dip);
            for side in [0.0, -0.8, 0.75, -1.4, 1.35_f32] {
                let radii = size * (1.0 - 0.42 * side.abs()) * rng.range(0.85..1.15);
                let middle = middle + size * vec2(side, -0.28 * side.abs());
                puffs.push(Puff { middle, radii, base: middle.y - radii.y, clarity });
            }
        }
        dip += radius * 0.75;
    }
    puffs
}

fn paint(raster: &mut Raster, puff: &Puff) {
    let to_uv = vec2(1.0 / TAU, -1.0 / PI);
    let (middle, reach) = (puff.middle * to_uv + 0.5, puff.radii * to_uv.abs());
    let edge = (2.2 * PI / SIZE.1 as f32 / puff.radii.y).max(0.12);
    raster.repaint(middle - reach, middle + reach, |uv, behind| {
        let angles = (uv - 0.5) / to_uv;
        let inside = (angles - puff.middle) / puff.radii;
        let above_base = angles.y - puff.base;
        // Each is crisp and bright at its top, and melts into what lies behind its foot.
        let cover = ramp(1.0, 1.0 - edge, inside.length())
            * ramp(-1.0, -0.1, inside.y)
            * ramp(0.0, puff.radii.y * 0.5, above_base);
        let light =
            0.6 * ramp(-0.6, 0.9, inside.y) + 0.4 * ramp(0.0, puff.radii.y * 2.2, above_base);
        behind.lerp(mix([0xbfc8f4, 0xfffaf4], light), cover * puff.clarity)
    });
}
