//! The small things that the game places, each a node at the origin.

use glam::{Quat, Vec3, vec3};
use kineo_core::Color;
use serde_json::json;

use super::{rod, slab};
use crate::gltf::{Gltf, Material, Node};
use crate::shape::Shape;

const DARK: u32 = 0x23272e;
const ORANGE: u32 = 0xe0641c;

fn glowing(color: Color) -> Material {
    Material { emissive: Some(color), ..Material::MATTE }
}

/// It points along −z, and is held by two hands.
fn rifle() -> Vec<(Shape, Material)> {
    let block = |size: [f32; 3], bevel, y, z, color| {
        Shape::block(size.into(), bevel).moved(vec3(0.0, y, z)).painted(color)
    };
    let shell = block([0.062, 0.075, 0.24], 0.014, 0.0, -0.03, 0xe4e0d6)
        + block([0.056, 0.062, 0.2], 0.014, -0.002, -0.28, 0xe4e0d6)
        + block([0.064, 0.068, 0.04], 0.014, -0.002, -0.34, ORANGE)
        + block([0.05, 0.07, 0.16], 0.012, -0.012, 0.17, ORANGE);
    let along = |z: f32| vec3(0.0, 0.005, z);
    let ridges = (0..12)
        .map(|at| block([0.026, 0.008, 0.012], 0.002, 0.046, 0.02 - at as f32 * 0.024, DARK));
    let vents =
        (0..4).map(|at| block([0.058, 0.024, 0.01], 0.002, 0.002, -0.21 - at as f32 * 0.024, DARK));
    let works = rod(along(0.1), along(-0.48), 0.013, DARK)
        + rod(along(-0.45), along(-0.52), 0.02, 0x50565e)
        + block([0.046, 0.056, 0.5], 0.008, 0.0, -0.1, DARK)
        + block([0.018, 0.014, 0.33], 0.002, 0.038, -0.115, DARK)
        + block([0.03, 0.14, 0.06], 0.006, -0.09, -0.09, DARK)
        + block([0.006, 0.035, 0.012], 0.002, 0.048, -0.35, DARK)
        + slab([0.014, 0.04, -0.02], [0.02, 0.085, 0.0], DARK).paired()
        + block([0.04, 0.006, 0.02], 0.002, 0.085, -0.01, DARK)
        + ridges.chain(vents).sum();
    let finger = |at: u32| {
        let z = -0.31 + at as f32 * 0.021;
        Shape::tube(
            &[
                (vec3(-0.022, -0.05, z + 0.02), 0.012),
                (vec3(-0.036, -0.025, z), 0.011),
                (vec3(-0.032, 0.0, z - 0.008), 0.009),
            ],
            8,
        )
    };
    let glove = (0..4).map(finger).sum::<Shape>()
        + Shape::ball(vec3(0.04, 0.03, 0.055), 10).moved(vec3(-0.004, -0.055, -0.26));
    let arms = glove.smoothed().painted(0x3a342e)
        + Shape::tube(
            &[
                (vec3(-0.02, -0.075, -0.225), 0.033),
                (vec3(-0.12, -0.19, -0.05), 0.048),
                (vec3(-0.2, -0.3, 0.2), 0.05),
            ],
            10,
        )
        .smoothed()
        .painted(0x4c5a44);
    let coat =
        json!({"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.1}});
    vec![
        (shell, Material { extensions: Some(coat), ..Material::new(0.0, 0.5) }),
        (works, Material::new(0.6, 0.4)),
        (arms, Material::MATTE),
        (block([0.064, 0.007, 0.13], 0.001, 0.008, -0.05, 0), glowing(Color::rgb(0.3, 2.0, 3.0))),
    ]
}

pub fn glb() -> Vec<u8> {
    let glass = || Material {
        extensions: Some(json!({"KHR_materials_transmission": {"transmissionFactor": 1}})),
        ..Material::new(0.0, 0.03)
    };
    let shell = Shape::ball(vec3(0.07, 0.09, 0.07), 10).painted(0x3c4a38);
    let band = rod(Vec3::Y * -0.012, Vec3::Y * 0.012, 0.073, 0);
    let rings = (0..7).map(|at| {
        Shape::lathe(&[(0.0, -0.1), (0.5, -0.05), (0.5, 0.05), (0.0, 0.1)], 6)
            .moved(Vec3::Y * (at as f32 - 3.0) * 0.5)
    });
    let core = rings.sum::<Shape>() + rod(Vec3::Y * -1.95, Vec3::Y * 1.95, 0.14, 0);
    let tilted = |shape: Shape| shape.turned(Quat::from_rotation_x(0.5));
    let things = [
        ("Rifle", rifle()),
        (
            "Grenade",
            vec![(shell, Material::new(0.5, 0.4)), (band, glowing(Color::rgb(8.0, 2.0, 0.2)))],
        ),
        ("Pane", vec![(Shape::block(Vec3::ONE, 0.0).painted(0xdcf0f0), glass())]),
        (
            "Shard",
            vec![(
                Shape::cone(0.5, 1.0, 3).scaled(vec3(1.0, 1.0, 0.05)).painted(0xc0e8f0),
                Material::new(0.8, 0.1),
            )],
        ),
        (
            "Rubble",
            vec![(Shape::ball(Vec3::splat(0.5), 5).roughened(Vec3::splat(0.15)), Material::MATTE)],
        ),
        ("Core", vec![(core.painted(0x203040), Material::new(0.0, 0.4))]),
        (
            "Switch",
            vec![
                (
                    tilted(slab([-0.5, 0.0, -0.25], [0.5, 0.14, 0.25], ORANGE)),
                    Material::new(0.0, 0.35),
                ),
                (
                    tilted(slab([-0.4, 0.1, -0.17], [0.4, 0.15, 0.17], 0)),
                    glowing(Color::rgb(0.2, 1.6, 0.8)),
                ),
            ],
        ),
    ];
    let mut gltf = Gltf::compact();
    for (name, parts) in things {
        let mesh = Some(gltf.mesh(&parts));
        gltf.node(name, Node { mesh, ..Node::default() });
    }
    gltf.glb()
}
