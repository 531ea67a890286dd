//! A Scene's Colliders as rigid bodies meet them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::collider::Solid;
use crate::{Id, Pose};

/// What a Collider does to rigid bodies, beyond being in their way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Effect {
    /// See [`Collider::with_friction`](super::Collider::with_friction).
    pub friction: Option<f32>,
    /// See [`Collider::with_bounce`](super::Collider::with_bounce).
    pub bounce: f32,
    /// A Character's, if it is not the default.
    pub mass: Option<f32>,
    /// What a Character pressed on in its last move.
    pub presses: Vec<Press>,
}

impl Effect {
    pub(super) fn is_default(&self) -> bool {
        *self == Effect::default()
    }
}

/// A Character's press on a rigid body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Press {
    /// The body's id.
    pub body: Id,
    /// Where they touch.
    pub point: Vec3,
    /// The part of the Character's velocity that went into the body.
    pub velocity: Vec3,
    /// Whether the Character stands on it.
    pub stands: bool,
}

/// A Collider that is no rigid body's, in world space.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Obstacle<'a> {
    pub solid: Solid<'a>,
    pub scope: Id,
    pub pose: Pose,
    pub velocity: Vec3,
    pub spin: Vec3,
}

/// A loaded mesh at rest, unscaled.
pub trait MeshGeometry: Send + Sync {
    /// Its triangles.
    fn triangles(&self) -> &[[Vec3; 3]];
    /// Points whose hull is its hull.
    fn hull_points(&self) -> &[Vec3];
    /// The greatest distance from its origin along each axis.
    fn reach(&self) -> Vec3;
    /// A hash of its triangles.
    fn hash(&self) -> u64;
}
