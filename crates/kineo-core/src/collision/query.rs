//! Questions about a Scene's Colliders.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::shape::Form;
use super::{Shape, Shape2d};
use crate::math::transform2d::rot_of;
use crate::{Id, Pose};

/// A question about Colliders, in world space. Put it in a Scene, and the next `step` gets the
/// answer; or ask [`Colliders`](super::Colliders) at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Query(Question);

/// A [`Query`] about 2D Colliders. It converts into one, for a Scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Query2d(pub(super) Query);

impl From<Query2d> for Query {
    fn from(query: Query2d) -> Query {
        query.0
    }
}

/// The fields of a [`Query`], each described at its builder there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Question {
    pub kind: Kind,
    /// Whether it is 2D.
    pub flat: bool,
    pub pose: Pose,
    pub owner: Id,
    pub scope: Id,
    pub slot: u32,
    pub mask: u32,
    pub sensors: bool,
    pub without: Vec<Id>,
}

/// What a [`Query`] asks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Kind {
    Contacts,
    Overlap(Form),
    /// Without a form it is a ray.
    Cast {
        form: Option<Form>,
        dir: Vec3,
        distance: f32,
    },
}

/// A Query's fields.
pub fn question(query: &Query) -> &Question {
    &query.0
}

impl Query {
    fn new(kind: Kind, pos: Vec3) -> Query {
        Query(Question {
            kind,
            flat: false,
            pose: Pose::new(pos, Quat::IDENTITY),
            owner: Id::NONE,
            scope: Id::NONE,
            slot: 0,
            mask: u32::MAX,
            sensors: false,
            without: Vec::new(),
        })
    }

    /// All that the Colliders with the id `owner` touch, and how deeply.
    pub fn contacts(owner: impl Into<Id>) -> Query {
        Query::new(Kind::Contacts, Vec3::ZERO).with_owner(owner)
    }

    /// The nearest Collider along `dir` within `distance`, which may be infinite. `dir` may have
    /// any length but zero.
    pub fn ray(origin: Vec3, dir: Vec3, distance: f32) -> Query {
        Query::new(Kind::Cast { form: None, dir, distance }, origin)
    }

    /// All Colliders that a Shape at `pos` overlaps.
    pub fn overlap(shape: Shape, pos: Vec3) -> Query {
        Query::new(Kind::Overlap(shape.0), pos)
    }

    /// The first Collider that a Shape runs into as it goes from `pos` along `dir`: a thick ray.
    pub fn cast(shape: Shape, pos: Vec3, dir: Vec3, distance: f32) -> Query {
        Query::new(Kind::Cast { form: Some(shape.0), dir, distance }, pos)
    }

    /// Turns the Shape of an overlap or a cast. Default: not at all.
    pub fn with_rot(mut self, rot: Quat) -> Self {
        self.0.pose.rot = rot;
        self
    }

    /// Says who asks. The Colliders with this id are skipped, and the answer is found by it.
    /// Default: [`Id::NONE`], which skips none.
    pub fn with_owner(mut self, owner: impl Into<Id>) -> Self {
        self.0.owner = owner.into();
        self
    }

    /// The scope of the Shared that the owner's Colliders are in. Default: [`Id::NONE`].
    pub fn with_scope(mut self, scope: impl Into<Id>) -> Self {
        self.0.scope = scope.into();
        self
    }

    /// Tells it from its owner's other Queries. Default: 0.
    pub fn with_slot(mut self, slot: u32) -> Self {
        self.0.slot = slot;
        self
    }

    /// The layers that it meets, a bit each. Default: all.
    pub fn with_mask(mut self, mask: u32) -> Self {
        self.0.mask = mask;
        self
    }

    /// Whether a ray or a cast hits sensors too. Overlaps and contacts always do. Default: false.
    pub fn with_sensors(mut self, sensors: bool) -> Self {
        self.0.sensors = sensors;
        self
    }

    /// Skips the Colliders with these ids. One in a Shared with a scope is `id.in_scope(scope)`.
    pub fn without(mut self, ids: impl IntoIterator<Item = impl Into<Id>>) -> Self {
        self.0.without.extend(ids.into_iter().map(Into::into));
        self
    }

    /// Who asks.
    pub fn owner(&self) -> Id {
        self.0.owner
    }

    /// Which of its owner's Queries it is.
    pub fn slot(&self) -> u32 {
        self.0.slot
    }
}

impl Query2d {
    /// All that the Colliders with the id `owner` touch, and how deeply.
    pub fn contacts(owner: impl Into<Id>) -> Query2d {
        Query2d::new(Kind::Contacts, Vec2::ZERO).with_owner(owner)
    }

    /// The nearest Collider along `dir` within `distance`, which may be infinite. `dir` may have
    /// any length but zero.
    pub fn ray(origin: Vec2, dir: Vec2, distance: f32) -> Query2d {
        Query2d::new(Kind::Cast { form: None, dir: dir.extend(0.0), distance }, origin)
    }

    /// All Colliders that a Shape at `pos` overlaps.
    pub fn overlap(shape: Shape2d, pos: Vec2) -> Query2d {
        Query2d::new(Kind::Overlap(shape.0), pos)
    }

    /// The first Collider that a Shape runs into as it goes from `pos` along `dir`: a thick ray.
    pub fn cast(shape: Shape2d, pos: Vec2, dir: Vec2, distance: f32) -> Query2d {
        Query2d::new(Kind::Cast { form: Some(shape.0), dir: dir.extend(0.0), distance }, pos)
    }

    fn new(kind: Kind, pos: Vec2) -> Query2d {
        Query2d(Query(Question { flat: true, ..Query::new(kind, pos.extend(0.0)).0 }))
    }

    /// Turns the Shape of an overlap or a cast, in degrees clockwise. Default: 0.
    pub fn with_rotation(self, degrees: f32) -> Self {
        Query2d(self.0.with_rot(rot_of(degrees)))
    }

    /// See [`Query::with_owner`]. Default: [`Id::NONE`].
    pub fn with_owner(self, owner: impl Into<Id>) -> Self {
        Query2d(self.0.with_owner(owner))
    }

    /// See [`Query::with_scope`]. Default: [`Id::NONE`].
    pub fn with_scope(self, scope: impl Into<Id>) -> Self {
        Query2d(self.0.with_scope(scope))
    }

    /// Tells it from its owner's other Queries. Default: 0.
    pub fn with_slot(self, slot: u32) -> Self {
        Query2d(self.0.with_slot(slot))
    }

    /// The layers that it meets, a bit each. Default: all.
    pub fn with_mask(self, mask: u32) -> Self {
        Query2d(self.0.with_mask(mask))
    }

    /// See [`Query::with_sensors`]. Default: false.
    pub fn with_sensors(self, sensors: bool) -> Self {
        Query2d(self.0.with_sensors(sensors))
    }

    /// See [`Query::without`].
    pub fn without(self, ids: impl IntoIterator<Item = impl Into<Id>>) -> Self {
        Query2d(self.0.without(ids))
    }
}
