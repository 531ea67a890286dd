//! What a body touches.

use glam::{IVec2, Vec2, Vec3};
use kineo_core::Id;
use serde::{Deserialize, Serialize};

/// A body, and another body or a Collider that it touches. All of it is in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BodyContact<V = Vec3> {
    /// A body; of two, the one with the lower id.
    pub a: Id,
    /// The other body, or the Collider.
    pub b: Id,
    /// The scope of the Shared that `b` is in, or [`Id::NONE`].
    pub scope_b: Id,
    /// The cell, if `b` is a tile map.
    pub cell: Option<IVec2>,
    /// Where they press hardest. For a sensor, and for a contact that has ended, where `a` is.
    pub point: V,
    /// From `a` to `b`, with length 1. For a sensor, and for a contact that has ended, zero.
    pub normal: V,
    /// How hard they pushed each other apart, as mass times change of speed: in the whole impact if
    /// the contact has just begun, and otherwise in the last step in which they were awake.
    pub impulse: f32,
    /// Whether either is a sensor, so that they only overlap.
    pub sensor: bool,
}

/// A [`BodyContact`] in 2D.
pub type BodyContact2d = BodyContact<Vec2>;

impl<V> BodyContact<V> {
    /// What `id` touches, if it is one of the two.
    pub fn other(&self, id: impl Into<Id>) -> Option<Id> {
        let id = id.into();
        (self.a == id).then_some(self.b).or((self.b == id).then_some(self.a))
    }
}

pub(crate) fn flat(contact: BodyContact) -> BodyContact2d {
    let BodyContact { a, b, scope_b, cell, point, normal, impulse, sensor } = contact;
    let (point, normal) = (point.truncate(), normal.truncate());
    BodyContact { a, b, scope_b, cell, point, normal, impulse, sensor }
}
