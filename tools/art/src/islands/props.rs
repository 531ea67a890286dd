//! What the game moves or changes, each as a node of one file. Creatures face +z, and platforms
//! have their tops at the origin.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};
use kineo_core::Color;

use super::buildings::{self, banded, brick, plank};
use super::palette::{CORAL, DARK_WOOD, GOLD, INK, PLASTER, STONE, TEAL, mix, mottled};
use crate::gltf::{Gltf, Material, Node};
use crate::noise::ramp;
use crate::shape::{Corner, Shape, around};

pub fn glb() -> Vec<u8> {
    let glossy = || Material::new(0.0, 0.3);
    let glowing = |color: u32, glow: f32| Material {
        emissive: Some(Color::hex(color) * glow),
        ..Material::new(0.25, 0.3)
    };
    let props = [
        ("Coin", coin(), glowing(0xffb81f, 0.3)),
        ("Gem", gem(), glowing(0x20b8ff, 0.5)),
        ("Star", star(1.0, 0.32).painted(GOLD), glowing(0xffb52e, 1.1)),
        ("Slime", slime(), glossy()),
        ("Urchin", urchin(), glossy()),
        ("Bee", bee(), glossy()),
        ("Wing", wing(), glossy()),
        ("Raft", raft(), Material::MATTE),
        ("Propeller", propeller(), Material::MATTE),
        ("Slab", slab(), Material::MATTE),
        ("Mushroom", mushroom(), Material::new(0.0, 0.5)),
        ("Flag", flag(), Material::MATTE),
        ("Sails", buildings::sails(), Material::MATTE),
    ];
    let mut gltf = Gltf::compact();
    for (at, (name, shape, material)) in props.into_iter().enumerate() {
        let mesh = Some(gltf.mesh(&[(shape, material)]));
        let pos = vec3((at % 5) as f32, 0.0, -((at / 5) as f32) * 1.4) * 2.8;
        gltf.node(name, Node { mesh, pos, ..Node::default() });
    }
    gltf.glb()
}

fn ball(radii: Vec3, pos: Vec3, color: u32) -> Shape {
    Shape::ball(radii, 10).smoothed().moved(pos).painted(color)
}

/// It faces ±z.
fn star(radius: f32, depth: f32) -> Shape {
    let point = |at: u32| around(at as f32 / 10.0 + 0.5) * radius * [1.0, 0.52][at as usize % 2];
    let rings =
        [vec![Vec3::Y * -depth; 10], (0..10).map(point).collect(), vec![Vec3::Y * depth; 10]];
    Shape::loft(&rings).turned(Quat::from_rotation_x(FRAC_PI_2))
}

fn coin() -> Shape {
    let half = [(0.0, 0.03), (0.25, 0.03), (0.27, 0.06), (0.33, 0.06), (0.35, 0.03)];
    let back = half.into_iter().map(|(radius, y)| (radius, -y));
    let outline: Vec<_> = back.chain(half.into_iter().rev()).collect();
    let disc = banded(&outline, 16, |at| if at % 8 == 0 { 0xf5ad1e } else { GOLD });
    disc.turned(Quat::from_rotation_x(FRAC_PI_2)) + star(0.21, 0.09).painted(0xffe27a)
}

fn gem() -> Shape {
    let cut = Shape::lathe(&[(0.0, -0.55), (0.48, 0.12), (0.3, 0.4), (0.0, 0.4)], 6);
    mottled(cut, [0x1f9cf0, 0x9af0ff])
}

/// Two cross eyes, of which `pos` is the left.
fn eyes(pos: Vec3, size: f32) -> Shape {
    let brow = Shape::block(vec3(2.1, 0.5, 0.6) * size, 0.01).turned(Quat::from_rotation_z(0.4));
    let eye = ball(vec3(1.0, 1.15, 0.6) * size, pos, 0xffffff)
        + ball(vec3(0.5, 0.62, 0.35) * size, pos + vec3(-0.15, -0.1, 0.4) * size, INK);
    (eye + brow.moved(pos + vec3(0.0, 1.05, 0.2) * size).painted(INK)).paired()
}

fn slime() -> Shape {
    let outline = [(0.0, 0.0), (0.46, 0.01), (0.58, 0.12), (0.59, 0.3), (0.5, 0.53), (0.33, 0.72)];
    let outline = [&outline[..], &[(0.14, 0.83), (0.06, 0.9), (0.0, 0.97)]].concat();
    let body = Shape::lathe(&outline, 18).smoothed();
    body.shaded(|at| mix([0x7a3fd0, 0xc98af5], ramp(0.0, 0.9, at.y)))
        + eyes(vec3(0.19, 0.46, 0.47), 0.125)
        + ball(vec3(0.08, 0.04, 0.03), vec3(0.0, 0.25, 0.575), INK)
}

/// A ball of spikes about the origin, 0.5 in radius.
fn urchin() -> Shape {
    let spike = |at: u32| {
        let y = 1.0 - (at as f32 + 0.5) / 17.0;
        let out = around(at as f32 * 0.382) * (1.0 - y * y).sqrt() + Vec3::Y * y;
        let spike = Shape::cone(0.11, 0.34, 6).smoothed();
        let spike = spike.shaded(|it| mix([CORAL, 0xffe6b8], ramp(0.1, 0.4, it.y)));
        let spike = spike.moved(Vec3::Y * 0.38).turned(Quat::from_rotation_arc(Vec3::Y, out));
        if out.z > 0.78 { Shape::default() } else { spike }
    };
    Shape::ball(Vec3::splat(0.44), 14).smoothed().painted(0x4a2f63)
        + (0..34).map(spike).sum()
        + eyes(vec3(0.15, 0.03, 0.38), 0.11)
}

fn bee() -> Shape {
    let outline = [(0.0, -0.72), (0.08, -0.5), (0.28, -0.38), (0.39, -0.2), (0.43, -0.03)];
    let outline = [&outline[..], &[(0.41, 0.14), (0.33, 0.32), (0.18, 0.44), (0.0, 0.48)]].concat();
    let body = Shape::lathe(&outline, 14).smoothed().turned(Quat::from_rotation_x(FRAC_PI_2));
    let dark = |z: f32| z < -0.5 || (-0.38..-0.2).contains(&z) || (-0.03..0.14).contains(&z);
    let feeler = Shape::tube(&[(vec3(0.1, 0.3, 0.25), 0.015), (vec3(0.17, 0.55, 0.36), 0.015)], 4);
    body.painted_by(|at| Color::hex(if dark(at.z) { INK } else { GOLD }))
        + (feeler.painted(INK) + ball(Vec3::splat(0.05), vec3(0.17, 0.55, 0.36), INK)).paired()
        + eyes(vec3(0.15, 0.07, 0.39), 0.11)
}

/// It stands up from its root.
fn wing() -> Shape {
    ball(vec3(0.025, 0.3, 0.17), vec3(0.0, 0.27, -0.04), 0xeaf8ff)
}

/// It is 3.2 square.
fn raft() -> Shape {
    let planks =
        (0..6).map(|at| plank(vec3(3.0, 0.14, 0.47), vec3(0.0, -0.07, (at as f32 - 2.5) * 0.5)));
    let beam = brick(vec3(0.22, 0.36, 3.2), vec3(1.5, -0.16, 0.0), [TEAL; 2]).paired();
    let cap = brick(Vec3::splat(0.42), vec3(1.45, -0.17, 1.45), [GOLD; 2]).paired();
    let rim = beam.clone() + beam.turned(Quat::from_rotation_y(FRAC_PI_2));
    let hull = [(0.0, -1.25), (0.1, -1.25), (0.1, -0.9), (0.7, -0.7), (1.3, -0.14)];
    planks.sum::<Shape>()
        + rim
        + cap.clone()
        + cap.scaled(vec3(1.0, 1.0, -1.0))
        + banded(&hull, 12, |at| if at == 3 { PLASTER } else { DARK_WOOD })
}

/// It turns about y.
fn propeller() -> Shape {
    let blade = |at: u32| {
        let blade = ball(vec3(0.22, 0.03, 0.65), Vec3::Z * 0.7, CORAL);
        blade.turned(Quat::from_rotation_y(at as f32 * 2.094) * Quat::from_rotation_z(0.35))
    };
    (0..3).map(blade).sum::<Shape>() + ball(Vec3::splat(0.18), Vec3::ZERO, GOLD)
}

/// Cracked stone, 2.6 square.
fn slab() -> Shape {
    let rows = [(-0.85, 0.88, 0.25), (0.03, 0.8, -0.4), (0.88, 0.82, 0.1)];
    let pieces = rows.into_iter().flat_map(|(z, depth, crack): (f32, f32, f32)| {
        [(-1.3, crack - 0.02), (crack + 0.02, 1.3)].map(|(from, to)| {
            let size = vec3(to - from, 0.45 + 0.2 * crack.abs(), depth);
            brick(size, vec3((from + to) / 2.0, -size.y / 2.0, z), [0xd98c62, 0xf0b584])
        })
    });
    let root = Shape::lathe(&[(0.0, -1.3), (0.7, -0.85), (1.2, -0.2), (0.0, -0.2)], 6);
    pieces.sum::<Shape>() + mottled(root.roughened(Vec3::splat(0.08)), STONE)
}

/// It stands on the origin; its cap is 0.9 high and 1.1 in radius.
fn mushroom() -> Shape {
    let radii = vec3(1.1, 0.48, 1.1);
    let cap = Shape::ball(radii, 21).smoothed().with_corners(|it| {
        it.color = if it.pos.y < -0.15 {
            Color::hex(PLASTER)
        } else {
            mix([0xd93a4a, 0xff6b57], it.pos.y * 2.0)
        };
        it.pos.y = it.pos.y.max(it.pos.y * 0.3);
    });
    let spot = |at: u32| {
        let y = 1.0 - 0.075 * at as f32;
        let out = around(at as f32 * 0.382) * (1.0 - y * y).sqrt() + Vec3::Y * y;
        let spot = ball(vec3(0.17, 0.035, 0.17), Vec3::ZERO, 0xffffff);
        spot.turned(Quat::from_rotation_arc(Vec3::Y, (out / radii).normalize()))
            .moved(out * radii * 0.99)
    };
    let stalk = banded(&[(0.55, -0.2), (0.4, 0.45)], 12, |_| PLASTER);
    stalk + (cap + (0..10).map(spot).sum()).moved(Vec3::Y * 0.48)
}

/// A white pennant that flies along +x, in strips so that a shader can wave it.
fn flag() -> Shape {
    let edge = |at: u32, y: f32| vec3(at as f32 * 0.16, y * (0.42 - 0.048 * at as f32), 0.0);
    let strips = (0..8).flat_map(|at| {
        let [a, b, c, d] = [edge(at, -1.0), edge(at + 1, -1.0), edge(at + 1, 1.0), edge(at, 1.0)];
        [[a, b, c], [a, c, d]]
    });
    let normal = vec3(0.0, 0.6, 0.8);
    let corner = |pos| Corner { pos, normal, ..Corner::default() };
    let side = Shape { triangles: strips.map(|it| it.map(corner)).collect() };
    side.clone() + side.scaled(vec3(1.0, 1.0, -1.0))
}
