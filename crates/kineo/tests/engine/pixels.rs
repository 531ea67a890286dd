//! Pixel values worked out from the formulas, and a small Scene to find them in.

use std::f32::consts::PI;

use kineo::math::pow;
use kineo::prelude::*;
use kineo::testing::{Picture, render};

/// The side of most pictures. It is odd, so that a pixel is centred on the axis.
pub const SIDE: u32 = 41;

/// Looks down −z with parallel rays, at ten pixels a unit, and has no tone map.
pub fn flat_scene() -> Scene {
    Scene::new(Camera::default().with_orthographic(SIDE as f32 / 10.0)).with_tone_map(ToneMap::None)
}

/// A white wall in the plane z = 0 that fills the picture.
pub fn wall() -> Draw {
    Draw::new(Id::NONE, Mesh::QUAD).with_scale(Vec3::splat(10.0))
}

pub fn shot(scene: &Scene) -> Picture {
    render(scene, SIDE, SIDE).unwrap()
}

/// The pixel of a flat Scene that shows a point.
pub fn at(picture: &Picture, x: f32, y: f32) -> [u8; 4] {
    let middle = (SIDE / 2) as f32;
    picture.pixel((middle + x * 10.0).round() as u32, (middle - y * 10.0).round() as u32)
}

pub fn middle(scene: &Scene) -> [u8; 4] {
    at(&shot(scene), 0.0, 0.0)
}

pub fn srgb(linear: f32) -> f32 {
    let linear = linear.clamp(0.0, 1.0);
    255.0
        * if linear <= 0.0031308 { linear * 12.92 } else { 1.055 * pow(linear, 1.0 / 2.4) - 0.055 }
}

/// The mean linear red of the square of pixels within `reach` of the middle.
pub fn mean_red(picture: &Picture, reach: u32) -> f32 {
    let linear = |byte: u8| Color::hex(u32::from(byte) << 16).r;
    let around = |side: u32| side / 2 - reach..side / 2 + reach;
    let (width, height) = picture.size();
    let pixels = around(height).flat_map(|y| around(width).map(move |x| picture.pixel(x, y)));
    pixels.map(|pixel| linear(pixel[0])).sum::<f32>() / (4 * reach * reach) as f32
}

#[track_caller]
pub fn assert_within(pixel: [u8; 4], linear: Vec3, tolerance: f32) {
    let expected = linear.to_array().map(srgb);
    let close =
        (0..3).all(|channel| (f32::from(pixel[channel]) - expected[channel]).abs() <= tolerance);
    assert!(close && pixel[3] == 255, "{pixel:?} should be {expected:?}");
}

#[track_caller]
pub fn assert_shows(pixel: [u8; 4], linear: Vec3) {
    assert_within(pixel, linear, 1.5);
}

/// Appendix B of the glTF specification, times the cosine, for an eye along +z.
pub fn gltf_brdf(color: Vec3, metallic: f32, roughness: f32, normal: Vec3, to_light: Vec3) -> Vec3 {
    let halfway = (Vec3::Z + to_light).normalize();
    let (n_l, n_v, n_h) = (normal.dot(to_light), normal.z, normal.dot(halfway));
    let a2 = pow(roughness, 4.0);
    let distribution = a2 / (PI * pow(n_h * n_h * (a2 - 1.0) + 1.0, 2.0));
    let root = |cosine: f32| (a2 + (1.0 - a2) * cosine * cosine).sqrt();
    let visibility = 0.5 / (n_l * root(n_v) + n_v * root(n_l));
    let specular = distribution * visibility;
    let fresnel = |head_on: Vec3| head_on + (1.0 - head_on) * pow(1.0 - halfway.z, 5.0);
    let gloss = fresnel(Vec3::splat(0.04));
    let dielectric = (1.0 - gloss) * color / PI + gloss * specular;
    dielectric.lerp(fresnel(color) * specular, metallic) * n_l.max(0.0)
}

/// What a white matte wall reflects of a light of intensity 1.
pub fn matte(to_light: Vec3) -> Vec3 {
    gltf_brdf(Vec3::ONE, 0.0, 1.0, Vec3::Z, to_light.normalize())
}
