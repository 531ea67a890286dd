//! A late afternoon over far hills, as a panorama whose middle is towards −z.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec3};
use kineo_core::Color;

use crate::noise::{fractal, ramp};
use crate::raster::Raster;
use crate::shape::around;

/// Where the sun is. The examples' sunlight travels the other way.
const SUN: Vec3 = vec3(-3.0, 2.0, 2.0);

pub fn hdr() -> Vec<u8> {
    Raster::paint((768, 384), color).hdr()
}

fn color(uv: Vec2) -> Color {
    let (across, up) = libm::sincosf(uv.y * PI);
    let level = around(-uv.x);
    let dir = level * across + Vec3::Y * up;
    let from_sun = dir.distance(SUN.normalize());

    let haze = Color::hex(0xffe0bd);
    let clear = haze.lerp(Color::hex(0x8fc1ee), ramp(-0.08, 0.25, up));
    let clear = clear.lerp(Color::hex(0x3f7fd6), ramp(0.1, 0.8, up));
    let clear = clear.lerp(Color::rgb(2.4, 1.9, 1.2), libm::expf(-from_sun * 6.0));

    // The clouds lie on a ceiling, so they crowd together towards the horizon.
    let ceiling = level * across / (up.max(0.0) + 0.25) * 1.7;
    let thickness = fractal(ceiling, 4);
    let cloud = Color::rgb(1.25, 1.12, 1.0).lerp(Color::hex(0xd3c6d8), ramp(0.6, 0.8, thickness));
    let sky = clear.lerp(cloud, ramp(0.56, 0.66, thickness) * ramp(0.02, 0.14, up));
    let sky = sky.lerp(Color::rgb(60.0, 50.0, 35.0), ramp(0.04, 0.025, from_sun));

    let ranges = [(3.0, 0.15, 0xb4b4cf), (4.5, 0.085, 0x8fa3bb), (6.0, 0.035, 0x74979c)];
    let land = ranges.into_iter().fold(sky, |behind, (peaks, height, color)| {
        let ridge = height * (fractal(level * peaks, 3) * 1.6 - 0.45);
        behind.lerp(Color::hex(color), ramp(0.006, -0.006, up - ridge))
    });
    land.lerp(Color::hex(0x55785a), ramp(0.0, -0.4, up))
}
