//! What both kinds of joint are, and whether one can be used.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use kineo_core::math::pose::unit;
use kineo_core::{Id, Pose};
use serde::{Deserialize, Serialize};

use crate::is_in_range;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Fixed,
    Hinge,
    Slider,
    /// With the most that it swings and twists.
    Ball(Option<[f32; 2]>),
    Rope,
    Spring {
        stiffness: f32,
        damping: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    Speed(f32),
    Position(f32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JointData {
    pub id: Id,
    /// `Id::NONE` stands for the world.
    pub bodies: [Id; 2],
    /// Where it holds each. The x axis is a hinge's, a slider's or a cone's, but for a 2D hinge.
    pub frames: [Pose; 2],
    /// Whether the frames are in their bodies' spaces yet, and not in the world's.
    pub is_attached: bool,
    pub settings: Settings,
    /// What the last step found.
    pub position: f32,
    pub force: f32,
}

/// Angles are in radians; in 2D, clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub kind: Kind,
    pub length: f32,
    pub limits: Option<[f32; 2]>,
    /// With its greatest force.
    pub motor: Option<(Aim, f32)>,
    pub break_force: Option<f32>,
    pub collides: bool,
}

impl Settings {
    /// Those that stop a hinge. At a whole turn apart they do not.
    pub fn hinge_limits(&self) -> Option<[f32; 2]> {
        self.limits.filter(|[min, max]| max - min < TAU)
    }
}

/// The turn that takes x to an axis. It is NaN for one that has no direction.
pub fn along(axis: Vec3) -> Quat {
    match axis.try_normalize() {
        Some(axis) if axis.z == 0.0 => Quat::from_rotation_z(libm::atan2f(axis.y, axis.x)),
        Some(axis) => Quat::from_rotation_arc(Vec3::X, axis),
        None => Quat::NAN,
    }
}

impl JointData {
    pub fn new(id: Id, bodies: [Id; 2], kind: Kind, anchors: [Vec3; 2], rot: Quat) -> JointData {
        let settings = Settings {
            kind,
            length: anchors[0].distance(anchors[1]),
            limits: None,
            motor: None,
            break_force: None,
            collides: matches!(kind, Kind::Rope | Kind::Spring { .. }),
        };
        let frames = anchors.map(|anchor| Pose::new(anchor, rot));
        JointData { id, bodies, frames, is_attached: false, settings, position: 0.0, force: 0.0 }
    }

    /// Fixes its frames to bodies that have these Poses.
    pub fn attach(&mut self, poses: [Pose; 2]) {
        for (frame, pose) in self.frames.iter_mut().zip(poses) {
            *frame = Pose::new(pose.pos, unit(pose.rot)).relative(*frame);
        }
        self.is_attached = true;
    }

    /// Notes its position, between bodies that have these Poses.
    pub fn measure(&mut self, poses: [Pose; 2], is_flat: bool) {
        let [own, other] = [0, 1].map(|at| poses[at].compose(self.frames[at]));
        let Pose { pos, rot } = other.relative(own);
        let rot = if rot.w < 0.0 { -rot } else { rot };
        self.position = match self.settings.kind {
            Kind::Hinge => {
                let angle = 2.0 * libm::atan2f(if is_flat { -rot.z } else { rot.x }, rot.w);
                let middle =
                    self.settings.hinge_limits().map_or(0.0, |[min, max]| min.midpoint(max));
                angle + ((middle - angle) / TAU).round_ties_even() * TAU
            }
            Kind::Slider => pos.x,
            Kind::Rope | Kind::Spring { .. } => pos.length(),
            Kind::Fixed | Kind::Ball(_) => 0.0,
        };
    }

    /// Why it cannot be used, if so.
    pub fn check(&self) -> Result<(), &'static str> {
        let Settings { kind, length, limits, motor, break_force, .. } = self.settings;
        let are_amounts = |all: &[f32]| all.iter().all(|it| (0.0..=1e12).contains(it));
        let kind_is_sound = match kind {
            Kind::Ball(Some(cone)) => are_amounts(&cone),
            Kind::Spring { stiffness, damping } => are_amounts(&[stiffness, damping]),
            _ => true,
        };
        let motor_is_sound = motor.is_none_or(|(Aim::Speed(aim) | Aim::Position(aim), force)| {
            is_in_range(Vec3::X * aim) && force >= 0.0
        });
        let is_too_wide =
            |[min, max]: [f32; 2]| max - min > TAU * 1.0001 && (min.is_finite() || max.is_finite());
        let has_axis = matches!(kind, Kind::Hinge | Kind::Slider);
        let faults = [
            (self.bodies[0] == self.bodies[1], "it joins a body to itself"),
            (!self.frames.iter().all(|it| is_in_range(it.pos)), "an anchor is NaN or infinite"),
            (!self.frames.iter().all(|it| it.rot.is_finite()), "its axis is zero, NaN or infinite"),
            (!are_amounts(&[length]), "its length is below 0, NaN or infinite"),
            (!kind_is_sound, "its cone, stiffness or damping is below 0, NaN or infinite"),
            (
                !limits.is_none_or(|[min, max]| min <= max),
                "its limits are NaN, or the wrong way round",
            ),
            (
                kind == Kind::Hinge && limits.is_some_and(is_too_wide),
                "its limits are more than a whole turn apart; in 3D they are in radians",
            ),
            (
                matches!(kind, Kind::Ball(Some([swing, twist])) if swing.max(twist) > PI),
                "its swing or its twist is more than half a turn; they are in radians",
            ),
            (!motor_is_sound, "its motor has a number that is NaN, or a force below 0"),
            (!break_force.is_none_or(|it| it >= 0.0), "its break force is below 0 or NaN"),
            (
                !has_axis && (limits.is_some() || motor.is_some()),
                "only a hinge or a slider has limits or a motor",
            ),
        ];
        faults.iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(fault.1))
    }
}
