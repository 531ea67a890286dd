//! The village's people, and what they open, fill and carry. Each stands on the origin and faces +z.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};

use crate::islands::buildings::{banded, brick, plank};
use crate::islands::palette::{CORAL, DARK_WOOD, GOLD, INK, PLASTER, WOOD, mix};
use crate::noise::ramp;
use crate::shape::{Shape, around};

const SKIN: u32 = 0xffcfa6;
const LEAF: u32 = 0x4c9a45;

fn ball(radii: Vec3, pos: Vec3, color: u32) -> Shape {
    Shape::ball(radii, 12).smoothed().moved(pos).painted(color)
}

/// A ring round +y.
fn hoop(radius: f32, thickness: f32, color: u32) -> Shape {
    let rim =
        (0..=6).map(|at| around(at as f32 / -6.0) * thickness).map(|it| (radius + it.z, -it.x));
    Shape::lathe(&rim.collect::<Vec<_>>(), 14).smoothed().painted(color)
}

/// It reaches 1.6 along x from its hinge.
pub fn gate() -> Shape {
    let paling = |at: u32| {
        let height = 1.25 - 0.05 * (at as f32 - 2.0).abs() * (at as f32 - 2.0).abs();
        brick(
            vec3(0.22, height, 0.07),
            vec3(0.22 + 0.29 * at as f32, 0.1 + height / 2.0, 0.0),
            [CORAL, 0xf07454],
        )
    };
    let rails = [0.35, 0.9].map(|y| plank(vec3(1.55, 0.13, 0.07), vec3(0.8, y, 0.07)));
    let lock = brick(vec3(0.26, 0.3, 0.1), vec3(1.3, 0.66, 0.1), [GOLD; 2]);
    (0..5).map(paling).chain(rails).sum::<Shape>()
        + lock
        + ball(vec3(0.04, 0.07, 0.02), vec3(1.3, 0.66, 0.15), INK)
}

/// An open box of planks, whose floor is at `floor`.
fn tub(size: Vec3, floor: f32, rows: u32) -> Shape {
    let row = |at: u32| {
        let (height, half) = (size.y / rows as f32, size / 2.0);
        let y = floor + height * (at as f32 + 0.5);
        let long =
            [-1.0, 1.0].map(|side| plank(vec3(size.x, height, 0.09), vec3(0.0, y, half.z * side)));
        long.into_iter().sum::<Shape>()
            + plank(vec3(0.09, height, size.z), vec3(half.x, y, 0.0)).paired()
    };
    (0..rows).map(row).sum::<Shape>() + brick(size.with_y(0.08), Vec3::Y * floor, [DARK_WOOD; 2])
}

pub fn chest() -> Shape {
    let strap = |size, pos| brick(size, pos, [GOLD; 2]).paired();
    let corners = [-0.5, 0.5].map(|z| strap(vec3(0.17, 0.68, 0.17), vec3(0.85, 0.33, z)));
    let lid = brick(vec3(1.8, 0.2, 1.1), Vec3::Z * 0.55, [WOOD; 2])
        + strap(vec3(0.15, 0.25, 1.14), vec3(0.6, 0.0, 0.55));
    let lid = lid.turned(Quat::from_rotation_x(-1.9)).moved(vec3(0.0, 0.66, -0.58));
    let lining = Shape::block(vec3(1.62, 0.1, 0.92), 0.0).moved(Vec3::Y * 0.35).painted(0x9c2f4a);
    tub(vec3(1.7, 0.6, 1.0), 0.04, 3) + corners.into_iter().sum() + lid + lining
}

pub fn cart() -> Shape {
    let spoke = |at: u32| {
        plank(vec3(0.9, 0.06, 0.07), Vec3::ZERO).turned(Quat::from_rotation_y(at as f32 * 1.047))
    };
    let wheel = (hoop(0.46, 0.07, DARK_WOOD) + (0..3).map(spoke).sum())
        .turned(Quat::from_rotation_z(FRAC_PI_2));
    let shaft = plank(vec3(0.09, 0.09, 1.3), vec3(0.5, 0.6, 1.3))
        + plank(vec3(0.09, 0.6, 0.09), vec3(0.5, 0.3, 0.9));
    tub(vec3(1.4, 0.32, 1.8), 0.62, 2) + (wheel.moved(vec3(0.86, 0.52, -0.25)) + shaft).paired()
}

fn stalk(top: f32, size: f32) -> Shape {
    let stem = Shape::tube(
        &[(Vec3::Y * (top - size), size * 0.22), (vec3(0.0, top + size, size * 0.3), size * 0.15)],
        5,
    );
    stem.painted(DARK_WOOD)
        + ball(vec3(size, size * 0.15, size * 0.5), vec3(size, top + size * 0.5, 0.0), LEAF)
}

pub fn apple() -> Shape {
    let fruit = ball(vec3(0.22, 0.2, 0.22), Vec3::Y * 0.2, 0);
    fruit.shaded(|at| mix([0xc4212e, 0xff5a3c], ramp(0.05, 0.4, at.y))) + stalk(0.39, 0.1)
}

pub fn loaf() -> Shape {
    let cuts = [-0.16, 0.0, 0.16]
        .map(|x: f32| ball(vec3(0.035, 0.03, 0.13), vec3(x, 0.29 - x.abs() * 0.12, 0.0), PLASTER));
    let crust = ball(vec3(0.38, 0.17, 0.22), Vec3::Y * 0.14, 0);
    crust.shaded(|at| mix([0xe8b46a, 0xb8682c], ramp(0.05, 0.3, at.y))) + cuts.into_iter().sum()
}

pub fn pumpkin() -> Shape {
    let lobe =
        |at: u32| ball(vec3(0.3, 0.42, 0.3), around(at as f32 / 8.0) * 0.3 + Vec3::Y * 0.42, 0);
    let lobes: Shape = (0..8).map(lobe).sum();
    lobes.shaded(|at| mix([0xd9571c, 0xffa22e], ramp(0.1, 0.8, at.y))) + stalk(0.8, 0.2)
}

pub fn key() -> Shape {
    let bar = |size, pos| brick(size, pos, [GOLD; 2]);
    let bow = hoop(0.15, 0.05, GOLD).turned(Quat::from_rotation_x(FRAC_PI_2)).moved(Vec3::Y * 0.66);
    let teeth = [0.06, 0.2].map(|y| bar(vec3(0.18, 0.08, 0.07), vec3(0.1, y, 0.0)));
    bow + bar(vec3(0.08, 0.52, 0.08), Vec3::Y * 0.26) + teeth.into_iter().sum()
}

/// All of a person but the legs.
pub fn figure(coat: u32, hat: u32) -> Shape {
    let body = Shape::lathe(&[(0.0, 0.4), (0.38, 0.4), (0.33, 0.7), (0.22, 1.0), (0.0, 1.08)], 14)
        .smoothed();
    let arm =
        Shape::tube(&[(vec3(0.24, 0.92, 0.0), 0.1), (vec3(0.38, 0.7, 0.18), 0.09)], 7).smoothed();
    let hand = ball(Vec3::splat(0.1), vec3(0.39, 0.66, 0.23), SKIN);
    let eye = ball(vec3(0.04, 0.06, 0.03), vec3(0.12, 1.3, 0.3), INK);
    let cheek = ball(vec3(0.06, 0.04, 0.03), vec3(0.21, 1.2, 0.24), 0xff9a8a);
    let brim = [
        (0.0, 0.0),
        (0.46, -0.02),
        (0.46, 0.02),
        (0.28, 0.06),
        (0.27, 0.14),
        (0.2, 0.27),
        (0.0, 0.3),
    ];
    let hat = banded(&brim, 16, |band| if band == 3 { coat } else { hat })
        .turned(Quat::from_rotation_x(-0.35));
    body.painted(coat)
        + ball(vec3(0.34, 0.31, 0.32), Vec3::Y * 1.28, SKIN)
        + (arm.painted(coat) + hand + eye + cheek).paired()
        + hat.moved(vec3(0.0, 1.47, -0.07))
}

/// It hangs from the origin, which is its hip.
pub fn leg() -> Shape {
    let shin = Shape::tube(&[(Vec3::Y * -0.42, 0.08), (Vec3::ZERO, 0.1)], 7).smoothed();
    shin.painted(INK) + ball(vec3(0.11, 0.09, 0.17), vec3(0.0, -0.42, 0.05), DARK_WOOD)
}
