//! Poses in 64 bits, and where they will be after a step.

use glam::{DMat3, DQuat, DVec3, Quat};
use kineo_core::Pose;
use kineo_core::collision::motion::Motion;
use kineo_core::math::pose::unit;

/// A position and a rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub pos: DVec3,
    pub rot: DQuat,
}

impl Place {
    pub const ORIGIN: Place = Place { pos: DVec3::ZERO, rot: DQuat::IDENTITY };

    #[inline(always)]
    pub fn of(pose: Pose) -> Place {
        let turned = pose.rot != Quat::IDENTITY;
        let rot = if turned { unit(pose.rot).as_dquat().normalize() } else { DQuat::IDENTITY };
        Place { pos: pose.pos.as_dvec3(), rot }
    }

    #[inline(always)]
    pub fn compose(&self, local: Place) -> Place {
        if self.rot == DQuat::IDENTITY {
            return Place { pos: self.pos + local.pos, rot: local.rot };
        }
        Place { pos: self.point(local.pos), rot: self.rot * local.rot }
    }

    pub fn inverse(&self) -> Place {
        let rot = self.rot.conjugate();
        Place { pos: rot * -self.pos, rot }
    }

    /// Where a point that is local to it lies.
    #[inline]
    pub fn point(&self, local: DVec3) -> DVec3 {
        self.pos + self.rot * local
    }

    /// The half size of the box along the axes around one that it turns.
    #[inline(always)]
    pub fn half(&self, half: DVec3) -> DVec3 {
        if self.rot == DQuat::IDENTITY { half } else { DMat3::from_quat(self.rot).abs() * half }
    }

    fn after(self, motion: &Motion, dt: f64) -> Place {
        let turn = DQuat::from_scaled_axis(motion.spin.as_dvec3() * dt);
        Place { pos: self.pos + motion.velocity.as_dvec3() * dt, rot: turn * self.rot }
    }
}

/// Where something is in the Scene, and where the game says that it will be in `dt` seconds.
#[derive(Clone, Copy, Debug)]
pub struct Trajectory {
    pub now: Place,
    pub then: Place,
    pub dt: f64,
}

impl Trajectory {
    /// That of the world itself.
    pub fn over(dt: f64) -> Trajectory {
        Trajectory { now: Place::ORIGIN, then: Place::ORIGIN, dt }
    }

    /// That of a child.
    #[inline(always)]
    pub fn child(&self, pose: Pose, motion: Option<&Motion>) -> Trajectory {
        let now = Place::of(pose);
        let then = motion.filter(|_| self.dt > 0.0).map_or(now, |it| now.after(it, self.dt));
        Trajectory { now: self.now.compose(now), then: self.then.compose(then), dt: self.dt }
    }

    /// What takes a point that rides on it from now to then, unless it is still.
    pub fn shift(&self) -> Option<Place> {
        (self.now != self.then).then(|| self.then.compose(self.now.inverse()))
    }
}
