//! The Nodes that Queries find and Characters run into.

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::motion::{Motion, clockwise_spin};
use super::obstacle::Press;
use super::shape::Form;
use super::{Shape, Shape2d};
use crate::math::transform2d::{degrees_of, right_of, rot_of};
use crate::memory::rare_fields::edit;
use crate::{Id, Node, Pose};

/// A Shape, placed in its parent Group or in the world. It is not drawn, and nothing moves it but
/// the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collider {
    /// What hits call it. Colliders that share an id, other than [`Id::NONE`], count as one.
    pub id: Id,
    /// Its form.
    pub shape: Shape,
    /// Where it is. Default: the origin.
    pub pos: Vec3,
    /// How it is turned. Default: not at all.
    pub rot: Quat,
    layers: u32,
    sensor: bool,
    one_way: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    motion: Option<Box<Motion>>,
    /// Whether a Character made it, so that another one which overlaps it moves aside gently.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    character: bool,
    /// Whether a rigid body made it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    body: bool,
}

/// A 2D Shape, placed in its parent Group or in the world. Only 2D Queries and Characters meet it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collider2d {
    /// What hits call it. Colliders that share an id, other than [`Id::NONE`], count as one.
    pub id: Id,
    /// Its form.
    pub shape: Shape2d,
    /// Where it is. Default: the origin.
    pub pos: Vec2,
    /// How it is turned, in degrees clockwise. Default: 0.
    pub rotation: f32,
    layers: u32,
    sensor: bool,
    one_way: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    motion: Option<Box<Motion>>,
    /// Whether a Character made it, so that another one which overlaps it moves aside gently.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    character: bool,
    /// Whether a rigid body made it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    body: bool,
}

impl Collider {
    /// A solid Collider at the origin, on layer 1.
    #[inline]
    pub fn new(id: impl Into<Id>, shape: Shape) -> Collider {
        Collider {
            id: id.into(),
            shape,
            pos: Vec3::ZERO,
            rot: Quat::IDENTITY,
            layers: 1,
            sensor: false,
            one_way: false,
            motion: None,
            character: false,
            body: false,
        }
    }

    /// Sets `pos`.
    #[inline]
    pub fn with_pos(self, pos: Vec3) -> Self {
        Collider { pos, ..self }
    }

    /// Sets `rot`.
    #[inline]
    pub fn with_rot(self, rot: Quat) -> Self {
        Collider { rot, ..self }
    }

    /// Sets `pos` and `rot`.
    #[inline]
    pub fn with_pose(self, pose: Pose) -> Self {
        Collider { pos: pose.pos, rot: pose.rot, ..self }
    }

    /// Says how fast `pos` changes in the coming step, in units a second, so that it carries and
    /// pushes Characters. The game still moves it. Default: zero.
    pub fn with_velocity(mut self, velocity: Vec3) -> Self {
        edit(&mut self.motion, |motion| motion.velocity = velocity);
        self
    }

    /// Says how fast it turns in the coming step: about this axis of its parent's, at as many
    /// radians a second as the axis is long. Default: zero.
    pub fn with_spin(mut self, spin: Vec3) -> Self {
        edit(&mut self.motion, |motion| motion.spin = spin);
        self
    }

    /// `pos` and `rot`.
    #[inline]
    pub fn pose(&self) -> Pose {
        Pose::new(self.pos, self.rot)
    }
}

impl Collider2d {
    /// A solid Collider at the origin, on layer 1.
    #[inline]
    pub fn new(id: impl Into<Id>, shape: Shape2d) -> Collider2d {
        Collider2d {
            id: id.into(),
            shape,
            pos: Vec2::ZERO,
            rotation: 0.0,
            layers: 1,
            sensor: false,
            one_way: false,
            motion: None,
            character: false,
            body: false,
        }
    }

    /// Sets `pos`.
    #[inline]
    pub fn with_pos(self, pos: Vec2) -> Self {
        Collider2d { pos, ..self }
    }

    /// Sets `rotation`.
    #[inline]
    pub fn with_rotation(self, rotation: f32) -> Self {
        Collider2d { rotation, ..self }
    }

    /// Says how fast `pos` changes in the coming step, in units a second, so that it carries and
    /// pushes Characters. The game still moves it. Default: zero.
    pub fn with_velocity(mut self, velocity: Vec2) -> Self {
        edit(&mut self.motion, |motion| motion.velocity = velocity.extend(0.0));
        self
    }

    /// Says how fast it turns in the coming step, in degrees a second clockwise. Default: 0.
    pub fn with_spin(mut self, spin: f32) -> Self {
        edit(&mut self.motion, |motion| motion.spin = clockwise_spin(spin));
        self
    }
}

macro_rules! in_both_dimensions {
    ($($collider:ident),*) => {$(
        impl $collider {
            /// The layers that it is on, a bit each. A Query or a Character meets it if its mask
            /// shares a bit with them. Default: 1.
            #[inline]
            pub fn with_layers(self, layers: u32) -> Self {
                $collider { layers, ..self }
            }

            /// Whether it only senses: overlaps and contacts find it, but Characters pass through
            /// it, and so do rays and casts unless they ask for sensors. Default: false.
            #[inline]
            pub fn with_sensor(self, sensor: bool) -> Self {
                $collider { sensor, ..self }
            }

            /// Whether it stops only what comes down on its own +y side. Default: false.
            #[inline]
            pub fn with_one_way(self, one_way: bool) -> Self {
                $collider { one_way, ..self }
            }

            /// The friction of rigid bodies on it, where that is less than their own, as for ice.
            /// Default: their own.
            pub fn with_friction(mut self, friction: f32) -> Self {
                edit(&mut self.motion, |motion| motion.effect.friction = Some(friction));
                self
            }

            /// The bounce of rigid bodies off it, where that is more than their own. Default: 0.
            pub fn with_bounce(mut self, bounce: f32) -> Self {
                edit(&mut self.motion, |motion| motion.effect.bounce = bounce);
                self
            }

            /// The layers that it is on.
            pub fn layers(&self) -> u32 {
                self.layers
            }

            /// Whether it only senses.
            pub fn sensor(&self) -> bool {
                self.sensor
            }

            /// Whether it stops only what comes down on it.
            pub fn one_way(&self) -> bool {
                self.one_way
            }

            pub(super) fn of_character(mut self, mass: Option<f32>, presses: &[Press]) -> Self {
                if mass.is_some() || !presses.is_empty() {
                    edit(&mut self.motion, |motion| {
                        (motion.effect.mass, motion.effect.presses) = (mass, presses.to_vec())
                    });
                }
                $collider { character: true, ..self }
            }
        }

        /// The default Shape at the origin, with [`Id::NONE`].
        impl Default for $collider {
            fn default() -> Self {
                $collider::new(Id::NONE, Default::default())
            }
        }

        impl From<$collider> for Node {
            #[inline]
            fn from(collider: $collider) -> Self {
                Node::$collider(collider)
            }
        }
    )*};
}

in_both_dimensions!(Collider, Collider2d);

/// A rigid body's Collider, at this Pose in the world and with this motion.
#[inline]
pub fn of_body(body: BodyPart) -> Node {
    let BodyPart { id, form, pose, velocity, spin, layers, sensor, flat } = body;
    let is_still = velocity == Vec3::ZERO && spin == Vec3::ZERO;
    let motion = (!is_still).then(|| Box::new(Motion { velocity, spin, ..Motion::default() }));
    if flat {
        let (pos, rotation) = (pose.pos.truncate(), degrees_of(right_of(pose.rot)));
        let plain = Collider2d::new(id, Shape2d(form));
        return Collider2d { pos, rotation, layers, sensor, motion, body: true, ..plain }.into();
    }
    let Pose { pos, rot } = pose;
    Collider { pos, rot, layers, sensor, motion, body: true, ..Collider::new(id, Shape(form)) }
        .into()
}

/// What [`of_body`] is given.
#[allow(missing_docs)]
pub struct BodyPart {
    pub id: Id,
    pub form: Form,
    pub pose: Pose,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub layers: u32,
    pub sensor: bool,
    pub flat: bool,
}

/// The fields of a Collider of either kind.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Solid<'a> {
    pub id: Id,
    pub form: &'a Form,
    pub pose: Pose,
    pub layers: u32,
    pub sensor: bool,
    pub one_way: bool,
    pub motion: Option<&'a Motion>,
    /// Whether a Character made it.
    pub character: bool,
    /// Whether a rigid body made it.
    pub body: bool,
    /// Whether it is 2D.
    pub flat: bool,
}

/// A Node's fields, if it is a Collider of either kind.
#[inline(always)]
pub fn solid(node: &Node) -> Option<Solid<'_>> {
    macro_rules! solid {
        ($it:ident, $pose:expr, $flat:literal) => {
            Some(Solid {
                id: $it.id,
                form: &$it.shape.0,
                pose: $pose,
                layers: $it.layers,
                sensor: $it.sensor,
                one_way: $it.one_way,
                motion: $it.motion.as_deref(),
                character: $it.character,
                body: $it.body,
                flat: $flat,
            })
        };
    }
    match node {
        Node::Collider(it) => solid!(it, it.pose(), false),
        Node::Collider2d(it) => {
            solid!(it, Pose::new(it.pos.extend(0.0), rot_of(it.rotation)), true)
        }
        _ => None,
    }
}
