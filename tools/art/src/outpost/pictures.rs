//! The sky, the sheets, the decals and the colour grading.

use std::f32::consts::PI;

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};
use kineo_core::Color;

use super::SUN;
use crate::noise::{fractal, ramp, repeating, white};
use crate::raster::Raster;
use crate::shape::around;

/// Evening, as a panorama whose middle is towards −z.
pub fn sky() -> Vec<u8> {
    let color = |uv: Vec2| {
        let (across, up) = libm::sincosf(uv.y * PI);
        let level = around(-uv.x) * across;
        let from_sun = (level + Vec3::Y * up).distance(SUN.normalize());
        let clear = Color::hex(0xf4c8a0).lerp(Color::hex(0x86b0d8), ramp(-0.1, 0.3, up));
        let clear = clear.lerp(Color::hex(0x3868b4), ramp(0.08, 0.75, up));
        let clear = clear.lerp(Color::hex(0xfff0c8), libm::expf(-from_sun * 4.0));
        // The clouds lie on a ceiling, and are lit on the side of the sun.
        let ceiling = level / (up.max(0.0) + 0.18) * vec3(0.9, 1.0, 1.7);
        let thickness = if up > 0.0 { fractal(ceiling, 6) } else { 0.0 };
        let lit = || ramp(-0.06, 0.06, thickness - fractal(ceiling + SUN * 0.2, 4));
        let cloud = if thickness > 0.52 {
            Color::hex(0xb49cb0).lerp(Color::hex(0xffe6cc), lit())
        } else {
            clear
        };
        let sky = clear.lerp(cloud, ramp(0.52, 0.68, thickness) * ramp(0.02, 0.2, up));
        sky.lerp(Color::WHITE, ramp(0.06, 0.03, from_sun))
            .lerp(Color::hex(0xb88c68), ramp(0.0, -0.15, up))
    };
    Raster::paint((2048, 1024), color).color_png()
}

/// Sixteen cells of a white cloud that swells and frays.
pub fn puff() -> Vec<u8> {
    let color = |uv: Vec2| {
        let (cell, at) = ((uv * 4.0).floor(), (uv * 4.0).fract() * 2.0 - 1.0);
        let age = (cell.y * 4.0 + cell.x) / 15.0;
        let billow = fractal((at * (3.2 - age)).extend(age * 1.2), 4);
        let body = ramp(1.0, 0.2, at.length()) * (billow * 2.0 + 0.1) - 0.15 - age * 0.55;
        Color::gray(0.3 + 0.7 * ramp(0.3, 0.7, billow)).with_alpha(ramp(0.0, 0.55, body))
    };
    Raster::paint((384, 384), color).color_png()
}

/// How far a place is from the middle, with a ragged edge.
fn ragged(uv: Vec2, spikes: f32) -> f32 {
    let at = uv * 2.0 - 1.0;
    at.length() * (1.0 + 0.7 * fractal((at.normalize() * spikes).extend(0.0), 2))
}

pub fn hole() -> Vec<u8> {
    let color = |uv| {
        let out = ragged(uv, 3.0);
        Color::gray(0.01.lerp(0.16, ramp(0.25, 0.5, out))).with_alpha(ramp(1.0, 0.4, out))
    };
    Raster::paint((64, 64), color).color_png()
}

pub fn scorch() -> Vec<u8> {
    let color = |uv| Color::gray(0.012).with_alpha(0.92 * ramp(1.0, 0.25, ragged(uv, 6.0)));
    Raster::paint((256, 256), color).color_png()
}

pub fn ripples() -> Vec<u8> {
    Raster::normals((128, 128), |uv| repeating(uv, Vec2::splat(6.0), 3) * 0.12).data_png()
}

/// Dry grass, and reeds.
pub fn tufts() -> Vec<u8> {
    let color = |uv: Vec2| {
        let (is_green, at) = (uv.x > 0.5, vec2((uv.x * 2.0).fract() * 2.0 - 1.0, 1.0 - uv.y));
        let [root, tip] =
            if is_green { [0x30481c, 0x9cb048] } else { [0x70562c, 0xe0c484] }.map(Color::hex);
        let blade = |blade: u32| {
            let [lean, tall, shade] =
                [0.0, 1.0, 2.0].map(|it| white(vec3(blade as f32, it, f32::from(is_green))));
            let (lean, up) = (lean * 2.0 - 1.0, at.y / (0.45 + 0.53 * tall));
            let middle = lean * (0.25 + 0.3 * up + 0.4 * up * up);
            ((at.x - middle).abs() < 0.03 * (1.0 - up * up))
                .then(|| root.lerp(tip, up * 0.6 + shade * 0.4))
        };
        (0..36).find_map(blade).unwrap_or(Color::TRANSPARENT)
    };
    Raster::paint((512, 256), color).color_png()
}

/// A little more contrast, with cool shadows and warm lights.
pub fn dusk() -> Vec<u8> {
    let entry = |at: u32| {
        let color = vec3((at % 9) as f32, (at / 9 % 9) as f32, (at / 81) as f32) / 8.0;
        let light = color.dot(vec3(0.3, 0.6, 0.1));
        let tinted = color + vec3(0.1, 0.0, -0.14) * (light - 0.45) * (1.0 - light * light);
        let Vec3 { x, y, z } =
            tinted.lerp(tinted.map(|it| ramp(0.0, 1.0, it)), 0.2).clamp(Vec3::ZERO, Vec3::ONE);
        format!("{x:.3} {y:.3} {z:.3}\n")
    };
    format!("LUT_3D_SIZE 9\n{}", String::from_iter((0..729).map(entry))).into_bytes()
}
