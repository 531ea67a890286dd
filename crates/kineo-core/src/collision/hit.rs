//! What a Query finds.

use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::Id;

/// A Collider that a ray, a cast, an overlap or a Character met. All of it is in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit<V = Vec3> {
    /// The owner of the Query, or the id of the Character.
    pub owner: Id,
    /// The slot of the Query.
    pub slot: u32,
    /// The Collider's id, as the game gave it.
    pub id: Id,
    /// The scope of the Shared that the Collider is in, or [`Id::NONE`].
    pub scope: Id,
    /// The cell, if the Collider is a tile map.
    pub cell: Option<IVec2>,
    /// Where they meet.
    pub point: V,
    /// The way out of the Collider there, with length 1.
    pub normal: V,
    /// How far the ray or the cast went; 0 for the rest.
    pub distance: f32,
    /// Whether they overlap from the start, as for every hit of an overlap.
    pub inside: bool,
    /// If so, how far along `normal` the Query would have to move to be out.
    pub depth: f32,
}

/// A [`Hit`] in 2D.
pub type Hit2d = Hit<Vec2>;

/// Two Colliders that overlap. All of it is in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact<V = Vec3> {
    /// The lower id.
    pub a: Id,
    /// The higher id.
    pub b: Id,
    /// The scope of the Shared that `a` is in, or [`Id::NONE`].
    pub scope_a: Id,
    /// The scope of the Shared that `b` is in, or [`Id::NONE`].
    pub scope_b: Id,
    /// The cell where they overlap most, if one is a tile map.
    pub cell: Option<IVec2>,
    /// A point where they overlap.
    pub point: V,
    /// From `a` to `b`, with length 1.
    pub normal: V,
    /// How far along `normal` `b` would have to move to be out of `a`.
    pub depth: f32,
}

/// A [`Contact`] in 2D.
pub type Contact2d = Contact<Vec2>;

impl<V> Contact<V> {
    /// What `id` touches, if it is one of the two.
    pub fn other(&self, id: impl Into<Id>) -> Option<Id> {
        let id = id.into();
        (self.a == id).then_some(self.b).or((self.b == id).then_some(self.a))
    }
}

pub(crate) fn flat_hit(hit: Hit) -> Hit2d {
    let Hit { owner, slot, id, scope, cell, point, normal, distance, inside, depth } = hit;
    let (point, normal) = (point.truncate(), normal.truncate());
    Hit { owner, slot, id, scope, cell, point, normal, distance, inside, depth }
}

pub(crate) fn flat_contact(contact: Contact) -> Contact2d {
    let Contact { a, b, scope_a, scope_b, cell, point, normal, depth } = contact;
    let (point, normal) = (point.truncate(), normal.truncate());
    Contact { a, b, scope_a, scope_b, cell, point, normal, depth }
}
