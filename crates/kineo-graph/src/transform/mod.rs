//! An entity's transform. [`Transform`] is a location, a rotation and a scaling as one value.
//!
//! An entity has a list of parts, whose kinds are in `part`; their product is a `placement`. A new
//! kind of part also needs its stored form in `scene_file::parts`.

pub(crate) mod part;
pub(crate) mod placement;

use glam::{Mat4, Quat, Vec3};
use kineo_core::math::pose::unit;
use serde::{Deserialize, Serialize};

/// T·R·S: it scales, then turns, then moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Transform {
    location: Vec3,
    rotation: Quat,
    scaling: Vec3,
}

/// Changes nothing.
impl Default for Transform {
    fn default() -> Self {
        Transform { location: Vec3::ZERO, rotation: Quat::IDENTITY, scaling: Vec3::ONE }
    }
}

impl Transform {
    /// Where it moves the origin to.
    pub fn with_location(self, location: Vec3) -> Self {
        Transform { location, ..self }
    }

    /// How it turns.
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Transform { rotation, ..self }
    }

    /// Its factor along each axis.
    pub fn with_scaling(self, scaling: Vec3) -> Self {
        Transform { scaling, ..self }
    }

    /// Turns by the same angle about another axis. With an angle of 0 the axis is not kept, so set
    /// the angle first.
    pub fn with_axis(self, axis: Vec3) -> Self {
        self.with_rotation(about(axis, self.angle()))
    }

    /// Turns about the same axis by another angle, in radians.
    pub fn with_angle(self, angle: f32) -> Self {
        self.with_rotation(about(self.axis(), angle))
    }

    /// Where it moves the origin to.
    pub fn location(&self) -> Vec3 {
        self.location
    }

    /// How it turns.
    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    /// Its factor along each axis.
    pub fn scaling(&self) -> Vec3 {
        self.scaling
    }

    /// The axis that it turns about; +y if it does not turn.
    pub fn axis(&self) -> Vec3 {
        self.rotation.xyz().normalize_or(Vec3::Y)
    }

    /// The angle that it turns by, from 0 to 2π.
    pub fn angle(&self) -> f32 {
        let rotation = unit(self.rotation);
        2.0 * libm::atan2f(rotation.xyz().length(), rotation.w)
    }

    /// The same as a matrix.
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scaling, unit(self.rotation), self.location)
    }
}

/// A turn about an axis of any length. A zero axis gives none.
pub fn about(axis: Vec3, angle: f32) -> Quat {
    axis.try_normalize().map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, angle))
}
