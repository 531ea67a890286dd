//! How a game says that a Collider or a Group is about to move.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::obstacle::Effect;

/// A velocity and a spin, both in the space of the parent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Motion {
    /// In units a second.
    pub velocity: Vec3,
    /// Along the axis of the turn, as long as its rate in radians a second.
    pub spin: Vec3,
    /// A Collider keeps this here too, since a Node has no room for a second box.
    #[serde(skip_serializing_if = "Effect::is_default")]
    pub effect: Effect,
}

/// The spin of so many degrees a second clockwise.
pub(crate) fn clockwise_spin(degrees: f32) -> Vec3 {
    Vec3::new(0.0, 0.0, -degrees.to_radians())
}
