//! The examples' fox, with a knapsack and the moves of a platformer.

use glam::{Quat, Vec3, vec3};

use super::buildings::brick;
use super::palette::{CORAL, GOLD};
use crate::examples::fox::{
    self, ARM, CHEST, EAR, FOOT, FOREARM, HEAD, HIPS, SHIN, TAIL, TAIL_TIP, THIGH,
};
use crate::examples::fox_clips::{Pose, SIDES, add_clip, gait, idle, wave};
use crate::noise::{curve, ramp};
use crate::shape::Shape;

pub fn glb() -> Vec<u8> {
    let mut gltf = fox::rigged(knapsack());
    add_clip(&mut gltf, "Idle", 2.4, idle);
    add_clip(&mut gltf, "Walk", 0.6, |phase| gait(phase, 0.0));
    add_clip(&mut gltf, "Run", 0.46, |phase| gait(phase, 1.0));
    add_clip(&mut gltf, "Jump", 0.35, jump);
    add_clip(&mut gltf, "Fall", 0.5, fall);
    add_clip(&mut gltf, "Hurt", 0.5, hurt);
    add_clip(&mut gltf, "Cheer", 0.9, cheer);
    gltf.glb()
}

fn knapsack() -> Shape {
    let bag = Shape::block(vec3(0.27, 0.22, 0.14), 0.04).moved(vec3(0.0, 0.62, -0.2));
    let flap = brick(vec3(0.28, 0.11, 0.155), vec3(0.0, 0.68, -0.205), [CORAL; 2]);
    let clasp = brick(vec3(0.05, 0.06, 0.03), vec3(0.0, 0.63, -0.28), [GOLD; 2]);
    let bag = bag.painted(0xe9cf9f) + flap + clasp;
    bag.turned(Quat::from_rotation_x(0.02)).bound(CHEST)
}

/// A leap with the right fist and the left knee up.
fn jump(phase: f32) -> Pose {
    let up = ramp(-0.3, 0.6, phase);
    let mut pose = Pose::default();
    pose.turn(CHEST, -0.15 * up, 0.25 * up, 0.0);
    pose.turn(HEAD, -0.2 * up, -0.2 * up, 0.12 * up);
    pose.turn(ARM + 1, -2.3 * up, 0.0, -0.6 * up);
    pose.turn(FOREARM + 1, -0.3, 0.0, 0.0);
    pose.turn(ARM, 0.8 * up, 0.0, 0.4 * up);
    pose.turn(FOREARM, -0.6, 0.0, 0.0);
    pose.turn(THIGH, -1.3 * up, 0.0, 0.0);
    pose.turn(SHIN, 1.5 * up, 0.0, 0.0);
    pose.turn(THIGH + 1, 0.45 * up, 0.0, 0.0);
    pose.turn(SHIN + 1, 0.4 * up, 0.0, 0.0);
    pose.turn(FOOT + 1, 0.6 * up, 0.0, 0.0);
    pose.turn(TAIL, -0.7 * up, 0.0, 0.0);
    pose.turn(TAIL_TIP, -0.6 * up, 0.0, 0.0);
    for (twin, sign) in SIDES {
        pose.turn(EAR + twin, -0.5 * up, 0.0, -0.3 * sign * up);
    }
    pose
}

fn fall(phase: f32) -> Pose {
    let mut pose = Pose::default();
    pose.turn(CHEST, 0.1, 0.0, 0.0);
    pose.turn(HEAD, 0.2, 0.0, 0.0);
    pose.turn(TAIL, 0.25, 0.15 * wave(phase), 0.0);
    pose.turn(TAIL_TIP, 0.1 + 0.1 * wave(2.0 * phase), 0.0, 0.0);
    for (twin, sign) in SIDES {
        let kick = sign * wave(phase);
        pose.turn(ARM + twin, 0.3 * kick, 0.0, sign * (1.25 + 0.2 * wave(2.0 * phase)));
        pose.turn(FOREARM + twin, -0.2, 0.0, sign * 0.3);
        pose.turn(THIGH + twin, -0.35 + 0.35 * kick, 0.0, sign * 0.2);
        pose.turn(SHIN + twin, 0.55 + 0.25 * kick, 0.0, 0.0);
        pose.turn(EAR + twin, 0.1 * wave(2.0 * phase), 0.0, sign * 0.2);
    }
    pose
}

/// Thrown backwards, with all four paws out in front.
fn hurt(phase: f32) -> Pose {
    let hit = curve(&[(0.0, 0.4), (0.15, 1.0), (0.7, 0.85), (1.0, 0.2)], phase);
    let mut pose = Pose::default();
    pose.turn(HIPS, -0.6 * hit, 0.0, 0.0);
    pose.turn(CHEST, 0.3 * hit, 0.0, 0.0);
    pose.turn(HEAD, -0.2 * hit, 0.35 * wave(2.0 * phase), 0.0);
    pose.turn(TAIL, 0.5 * hit, 0.0, 0.0);
    for (twin, sign) in SIDES {
        pose.turn(ARM + twin, -1.3 * hit, 0.0, sign * 0.5 * hit);
        pose.turn(THIGH + twin, -0.8 * hit, 0.0, sign * 0.3 * hit);
        pose.turn(SHIN + twin, 0.3 * hit, 0.0, 0.0);
        pose.turn(EAR + twin, 0.0, 0.0, -sign * 0.9 * hit);
    }
    pose
}

/// A crouch, and a star jump.
fn cheer(phase: f32) -> Pose {
    let crouch =
        curve(&[(0.0, 0.3), (0.15, 1.0), (0.28, 0.0), (0.75, 0.0), (0.88, 0.7), (1.0, 0.3)], phase);
    let flight = ((phase - 0.22) / 0.58).clamp(0.0, 1.0);
    let air = 4.0 * flight * (1.0 - flight);
    let mut pose = Pose { hips_offset: Vec3::Y * (0.4 * air - 0.09 * crouch), ..Pose::default() };
    pose.turn(CHEST, 0.25 * crouch - 0.15 * air, 0.0, 0.0);
    pose.turn(HEAD, -0.2 * air, 0.0, 0.15 * wave(phase));
    pose.turn(TAIL, 0.0, 0.6 * wave(3.0 * phase), 0.0);
    for (twin, sign) in SIDES {
        pose.turn(ARM + twin, -0.4, 0.0, sign * (0.3 + 1.5 * air));
        pose.turn(FOREARM + twin, -1.3 * (1.0 - air), 0.0, 0.0);
        pose.turn(THIGH + twin, -0.8 * crouch, 0.0, sign * 0.45 * air);
        pose.turn(SHIN + twin, 1.5 * crouch + 0.4 * air, 0.0, 0.0);
        pose.turn(FOOT + twin, -0.7 * crouch + 0.3 * air, 0.0, 0.0);
        pose.turn(EAR + twin, 0.0, 0.0, sign * (0.2 * air - 0.4 * crouch));
    }
    pose
}
