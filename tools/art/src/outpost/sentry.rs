//! A robot about 2 tall, who faces +z, and whose right forearm is a gun.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};
use kineo_core::Color;

use super::{rod, slab};
use crate::examples::fox_clips::wave;
use crate::gltf::{Gltf, Keys, Material, Node};
use crate::noise::{curve, ramp};
use crate::shape::Shape;

const PLATE: u32 = 0xe8e4da;
const DARK: u32 = 0x2a2e36;
const RED: u32 = 0xc03020;

const HIPS: u8 = 0;
const CHEST: u8 = 1;
const HEAD: u8 = 2;
// These are on the left. Each one's twin on the right is the next joint.
const ARM: u8 = 3;
const FOREARM: u8 = 5;
const HAND: u8 = 7;
const THIGH: u8 = 9;
const SHIN: u8 = 11;

/// Each joint's name, parent and place in the model.
const JOINTS: [(&str, Option<u8>, Vec3); 13] = [
    ("Hips", None, vec3(0.0, 1.0, 0.0)),
    ("Chest", Some(HIPS), vec3(0.0, 1.15, 0.0)),
    ("Head", Some(CHEST), vec3(0.0, 1.68, 0.0)),
    ("Arm.L", Some(CHEST), vec3(0.37, 1.55, 0.0)),
    ("Arm.R", Some(CHEST), vec3(-0.37, 1.55, 0.0)),
    ("Forearm.L", Some(ARM), vec3(0.37, 1.2, 0.0)),
    ("Forearm.R", Some(ARM + 1), vec3(-0.37, 1.2, 0.0)),
    ("Hand.L", Some(FOREARM), vec3(0.37, 0.85, 0.0)),
    ("Hand.R", Some(FOREARM + 1), vec3(-0.37, 0.6, 0.0)),
    ("Thigh.L", Some(HIPS), vec3(0.16, 0.95, 0.0)),
    ("Thigh.R", Some(HIPS), vec3(-0.16, 0.95, 0.0)),
    ("Shin.L", Some(THIGH), vec3(0.16, 0.53, 0.0)),
    ("Shin.R", Some(THIGH + 1), vec3(-0.16, 0.53, 0.0)),
];

fn place(joint: u8) -> Vec3 {
    JOINTS[usize::from(joint)].2
}

/// The left limbs, bound to the left joints or, with a `twin` of 1, to the right ones.
fn left_side(twin: u8) -> Shape {
    let knuckle = |joint, radius| {
        Shape::ball(Vec3::splat(radius), 9).smoothed().moved(place(joint)).painted(DARK)
    };
    let forearm = match twin {
        0 => slab([0.3, 0.9, -0.07], [0.44, 1.15, 0.07], PLATE) + knuckle(HAND, 0.075),
        _ => {
            slab([0.28, 0.82, -0.09], [0.46, 1.16, 0.11], RED)
                + rod(place(FOREARM), vec3(0.37, 0.6, 0.0), 0.05, DARK)
        }
    };
    let arm = slab([0.28, 1.47, -0.12], [0.5, 1.67, 0.12], RED)
        + rod(place(ARM), place(FOREARM), 0.055, DARK);
    let shin = slab([0.08, 0.14, -0.09], [0.24, 0.5, 0.1], PLATE)
        + slab([0.07, 0.0, -0.11], [0.25, 0.13, 0.22], DARK);
    arm.bound(ARM + twin)
        + (knuckle(FOREARM, 0.075) + forearm).bound(FOREARM + twin)
        + (knuckle(THIGH, 0.11) + slab([0.07, 0.58, -0.1], [0.26, 0.9, 0.11], PLATE))
            .bound(THIGH + twin)
        + (knuckle(SHIN, 0.09) + shin).bound(SHIN + twin)
}

pub fn glb() -> Vec<u8> {
    let mut gltf = Gltf::compact();
    let joints = JOINTS.map(|(name, parent, pos)| {
        let local = pos - parent.map_or(Vec3::ZERO, place);
        let node = Node { parent: parent.map(usize::from), pos: local, ..Node::default() };
        (gltf.node(name, node), pos)
    });
    let skin = Some(gltf.skin(&joints));
    let hips = slab([-0.17, 0.9, -0.12], [0.17, 1.08, 0.12], DARK)
        + rod(Vec3::Y, Vec3::Y * 1.3, 0.1, DARK);
    let chest = Shape::block(vec3(0.58, 0.42, 0.38), 0.1).moved(Vec3::Y * 1.44).painted(PLATE)
        + slab([-0.18, 1.25, -0.32], [0.18, 1.7, -0.15], DARK);
    let head = Shape::block(vec3(0.3, 0.26, 0.32), 0.06).moved(Vec3::Y * 1.82).painted(PLATE)
        + slab([-0.13, 1.77, 0.1], [0.13, 1.89, 0.17], DARK)
        + rod(vec3(0.12, 1.9, -0.08), vec3(0.12, 2.15, -0.08), 0.01, DARK);
    let body = hips.bound(HIPS)
        + chest.bound(CHEST)
        + head.bound(HEAD)
        + left_side(0)
        + left_side(1).scaled(vec3(-1.0, 1.0, 1.0));
    let lamps = slab([-0.1, 1.81, 0.16], [0.1, 1.85, 0.18], 0).bound(HEAD)
        + rod(vec3(0.0, 1.46, 0.15), vec3(0.0, 1.46, 0.2), 0.05, 0).bound(CHEST);
    let glow = Material { emissive: Some(Color::rgb(9.0, 0.5, 0.2)), ..Material::MATTE };
    let mesh = Some(gltf.mesh(&[(body, Material::new(0.0, 0.35)), (lamps, glow)]));
    gltf.node("Sentry", Node { mesh, skin, ..Node::default() });

    for (name, way) in
        [("Ahead", Vec3::Z), ("Back", Vec3::NEG_Z), ("Left", Vec3::X), ("Right", Vec3::NEG_X)]
    {
        add_clip(&mut gltf, name, 0.62, |phase| gait(phase, way));
    }
    add_clip(&mut gltf, "Idle", 2.0, |phase| gait(phase, Vec3::ZERO));
    add_clip(&mut gltf, "Aim", 1.0, |_| aim());
    add_clip(&mut gltf, "Flinch", 0.3, flinch);
    add_clip(&mut gltf, "Fall", 0.9, fall);
    gltf.glb()
}

#[derive(Default)]
struct Pose {
    hips_offset: Vec3,
    turns: [Quat; JOINTS.len()],
}

impl Pose {
    /// About +x, a spine bows and a hanging limb swings back.
    fn bend(mut self, joint: u8, angle: f32) -> Pose {
        self.turns[usize::from(joint)] *= Quat::from_rotation_x(angle);
        self
    }
}

fn add_clip(gltf: &mut Gltf, name: &str, duration: f32, pose: impl Fn(f32) -> Pose) {
    let poses = Vec::from_iter((0..=16).map(|key| pose(key as f32 / 16.0)));
    let turns = |joint: usize| (joint, Keys::Rot(poses.iter().map(|it| it.turns[joint]).collect()));
    let hips = Keys::Pos(poses.iter().map(|pose| place(HIPS) + pose.hips_offset).collect());
    gltf.clip(name, duration, &Vec::from_iter((0..JOINTS.len()).map(turns).chain([(0, hips)])));
}

fn gait(phase: f32, way: Vec3) -> Pose {
    let haste = way.length();
    let hips_offset = Vec3::Y * ((0.008 + 0.035 * haste) * (wave(2.0 * phase + 0.25) - 1.0));
    let mut pose = Pose { hips_offset, ..Pose::default() }.bend(CHEST, 0.15 * way.z);
    for (twin, phase) in [(0, phase), (1, phase + 0.5)] {
        let (swing, lift) = (wave(phase), wave(phase + 0.25).max(0.0) * haste);
        pose.turns[usize::from(THIGH + twin)] =
            Quat::from_scaled_axis(vec3(-0.7 * way.z, 0.0, 0.35 * way.x) * swing);
        pose = pose.bend(THIGH + twin, -0.15 - 0.5 * lift).bend(SHIN + twin, 0.25 + 1.1 * lift);
        pose = pose.bend(ARM + twin, 0.6 * swing * way.z).bend(FOREARM + twin, -0.3 - 0.8 * haste);
    }
    pose
}

fn aim() -> Pose {
    Pose::default().bend(ARM + 1, -1.3).bend(FOREARM + 1, -0.3).bend(ARM, 0.2).bend(FOREARM, -1.6)
}

fn flinch(phase: f32) -> Pose {
    let jolt = curve(&[(0.0, 0.0), (0.2, -0.35), (1.0, 0.0)], phase);
    Pose::default().bend(CHEST, jolt).bend(HEAD, jolt)
}

/// On its back.
fn fall(phase: f32) -> Pose {
    let (down, buckle) =
        (ramp(0.1, 0.8, phase), curve(&[(0.0, 0.0), (0.4, 1.2), (1.0, 0.3)], phase));
    let pose = Pose { hips_offset: vec3(0.0, -0.8, -0.3) * down, ..Pose::default() };
    let pose = pose.bend(HIPS, -FRAC_PI_2 * down).bend(ARM, -2.6 * down).bend(ARM + 1, -buckle);
    pose.bend(THIGH, -buckle).bend(SHIN, 2.0 * buckle).bend(HEAD, -0.4 * down)
}
