//! How the fox moves. Each clip is a function from its phase, 0 to 1, to a pose.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec3, vec3};

use super::fox::{
    ARM, CHEST, EAR, FOOT, FOREARM, HAND, HEAD, HIPS, JOINTS, SHIN, TAIL, TAIL_TIP, THIGH, place,
};
use crate::gltf::{Gltf, Keys};
use crate::noise::curve;

const KEYS: u32 = 20;

/// The fox's left and right: what to add to a left joint's number, and the sign of x.
pub const SIDES: [(u8, f32); 2] = [(0, 1.0), (1, -1.0)];

#[derive(Default)]
pub struct Pose {
    pub hips_offset: Vec3,
    /// Radians about x, y and z. About +x, a spine bows and a hanging limb swings back.
    pub turns: [Vec3; JOINTS.len()],
}

impl Pose {
    pub fn turn(&mut self, joint: u8, x: f32, y: f32, z: f32) {
        self.turns[usize::from(joint)] = vec3(x, y, z);
    }
}

pub fn add(gltf: &mut Gltf) {
    add_clip(gltf, "Idle", 2.4, idle);
    add_clip(gltf, "Walk", 0.8, |phase| gait(phase, 0.0));
    add_clip(gltf, "Run", 0.5, |phase| gait(phase, 1.0));
    add_clip(gltf, "Attack", 0.8, attack);
}

pub fn add_clip(gltf: &mut Gltf, name: &str, duration: f32, pose: fn(f32) -> Pose) {
    let poses: Vec<Pose> = (0..=KEYS).map(|key| pose(key as f32 / KEYS as f32)).collect();
    let rot = |turn: Vec3| Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z);
    let turns = |joint: usize| Keys::Rot(poses.iter().map(|it| rot(it.turns[joint])).collect());
    let hips = Keys::Pos(poses.iter().map(|pose| place(HIPS) + pose.hips_offset).collect());
    let tracks = (0..JOINTS.len()).map(|joint| (joint, turns(joint)));
    gltf.clip(name, duration, &tracks.chain([(HIPS.into(), hips)]).collect::<Vec<_>>());
}

pub fn wave(turns: f32) -> f32 {
    libm::sinf(turns * TAU)
}

pub fn idle(phase: f32) -> Pose {
    let breath = wave(phase);
    let mut pose = Pose { hips_offset: Vec3::Y * 0.005 * (breath - 1.0), ..Pose::default() };
    pose.turn(CHEST, -0.03 * breath, 0.0, 0.0);
    pose.turn(HEAD, 0.03 * wave(phase - 0.1), 0.14 * wave(phase + 0.25), 0.06 * breath);
    pose.turn(TAIL, 0.0, 0.3 * wave(2.0 * phase), 0.0);
    pose.turn(TAIL_TIP, 0.0, 0.0, 0.3 * wave(2.0 * phase - 0.15));
    pose.turn(EAR, 0.0, 0.0, curve(&[(0.55, 0.0), (0.6, -0.4), (0.7, 0.0)], phase));
    for (twin, sign) in SIDES {
        pose.turn(ARM + twin, 0.0, 0.0, sign * 0.05 * breath);
        pose.turn(FOREARM + twin, -0.45, 0.0, 0.0);
    }
    pose
}

/// A walk where `haste` is 0, and a run where it is 1. The feet land at phases 0.25 and 0.75.
pub fn gait(phase: f32, haste: f32) -> Pose {
    let by_haste = |walk: f32, run: f32| walk + (run - walk) * haste;
    let (stride, bounce) = (wave(phase), wave(2.0 * phase + 0.25));
    // A walker is highest as the legs pass each other, and a runner as they are furthest apart.
    let height = by_haste(0.02 * bounce - 0.022, 0.01 - 0.035 * bounce);
    let mut pose = Pose { hips_offset: Vec3::Y * height, ..Pose::default() };
    pose.turn(HIPS, by_haste(0.02, 0.2), -0.12 * stride, 0.0);
    pose.turn(CHEST, by_haste(0.03, 0.12), by_haste(0.22, 0.35) * stride, 0.0);
    pose.turn(HEAD, by_haste(-0.03, -0.25) + 0.03 * bounce, by_haste(-0.1, -0.2) * stride, 0.0);
    pose.turn(TAIL, by_haste(0.0, -0.3) + 0.1 * bounce, 0.3 * wave(phase - 0.15), 0.0);
    pose.turn(TAIL_TIP, by_haste(-0.1, -0.6) + 0.15 * wave(2.0 * phase), 0.0, 0.0);
    for (twin, sign) in SIDES {
        let (forward, lifting) = (sign * stride, (sign * wave(phase + 0.3)).max(0.0));
        let thigh = by_haste(-0.08, -0.4) - by_haste(0.55, 0.9) * forward;
        let knee = by_haste(0.1, 0.35) + by_haste(0.9, 1.5) * lifting;
        pose.turn(THIGH + twin, thigh, 0.0, 0.0);
        pose.turn(SHIN + twin, knee, 0.0, 0.0);
        pose.turn(FOOT + twin, -0.35 * (thigh + knee), 0.0, 0.0);
        pose.turn(ARM + twin, by_haste(0.5, 0.8) * forward, 0.0, sign * by_haste(0.0, 0.2));
        pose.turn(FOREARM + twin, by_haste(-0.5, -1.2), 0.0, 0.0);
        pose.turn(HAND + twin, by_haste(0.0, 0.6), 0.0, 0.0);
        pose.turn(EAR + twin, by_haste(0.0, -0.45) + 0.12 * wave(2.0 * phase), 0.0, 0.0);
    }
    pose
}

/// A cut from over the right shoulder, which lands at phase 0.45.
fn attack(phase: f32) -> Pose {
    let swing = |rest: f32, raised: f32, struck: f32| {
        curve(&[(0.0, rest), (0.3, raised), (0.45, struck), (0.65, struck), (1.0, rest)], phase)
    };
    let hips_offset = vec3(0.0, swing(0.0, 0.0, -0.06), swing(0.0, -0.04, 0.1));
    let mut pose = Pose { hips_offset, ..Pose::default() };
    pose.turn(CHEST, swing(0.0, -0.25, 0.3), swing(0.0, -0.6, 0.55), 0.0);
    pose.turn(HEAD, swing(0.0, 0.12, -0.2), swing(0.0, 0.45, -0.4), 0.0);
    pose.turn(ARM + 1, swing(0.0, -2.3, -1.15), 0.0, swing(0.0, -0.45, 0.15));
    pose.turn(FOREARM + 1, swing(-0.45, -0.7, -0.1), 0.0, 0.0);
    pose.turn(HAND + 1, swing(0.0, 0.2, 1.1), 0.0, 0.0);
    pose.turn(ARM, swing(0.0, -0.7, 0.8), 0.0, swing(0.0, 0.2, 0.3));
    pose.turn(FOREARM, -0.45, 0.0, 0.0);
    pose.turn(THIGH, swing(0.0, 0.0, 0.45), 0.0, 0.0);
    pose.turn(SHIN, swing(0.0, 0.0, 0.2), 0.0, 0.0);
    pose.turn(FOOT, swing(0.0, 0.0, -0.45), 0.0, 0.0);
    pose.turn(THIGH + 1, swing(0.0, -0.5, -0.85), 0.0, 0.0);
    pose.turn(SHIN + 1, swing(0.0, 0.7, 0.85), 0.0, 0.0);
    pose.turn(TAIL, swing(0.0, -0.3, 0.3), swing(0.0, 0.4, -0.4), 0.0);
    for (twin, _) in SIDES {
        pose.turn(EAR + twin, swing(0.0, 0.15, -0.5), 0.0, 0.0);
    }
    pose
}
