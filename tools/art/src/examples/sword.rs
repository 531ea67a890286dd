//! A short sword for the fox. Its grip is at the origin, and it points along +z.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};

use crate::gltf::{Gltf, Material};
use crate::shape::Shape;

pub fn glb() -> Vec<u8> {
    // An eighth of a turn puts the edges of a four-sided lathe on the axes.
    let blade = Shape::lathe(&[(0.045, 0.08), (0.06, 0.5), (0.0, 0.64)], 4)
        .turned(Quat::from_rotation_y(FRAC_PI_2 / 2.0))
        .scaled(vec3(0.3, 1.0, 1.0));
    let guard = Shape::block(vec3(0.05, 0.04, 0.22), 0.013).moved(Vec3::Y * 0.085);
    let pommel = Shape::ball(Vec3::splat(0.035), 6).moved(Vec3::Y * -0.1);
    let grip = Shape::lathe(&[(0.022, -0.09), (0.022, 0.08)], 6);
    let forward = |shape: Shape| shape.turned(Quat::from_rotation_x(FRAC_PI_2));
    let metal = blade.painted(0xe6edf5) + (guard + pommel).painted(0xffc843);
    let parts = [
        (forward(metal), Material::new(0.8, 0.35)),
        (forward(grip).painted(0x5a3420), Material::MATTE),
    ];
    Gltf::lone("Sword", &parts)
}
