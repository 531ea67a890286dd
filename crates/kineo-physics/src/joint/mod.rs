//! Joints, as a game makes and reads them. Their `data` is the same in 3D and 2D.

pub mod data;

use glam::{Quat, Vec2, Vec3};
use kineo_core::Id;
use ref_cast::{RefCastCustom, ref_cast_custom};
use serde::{Deserialize, Serialize};

use self::data::{Aim, JointData, Kind, along};
use crate::plane::lift;

macro_rules! joint {
    ($(#[$doc:meta])* $joint:ident, $vector:ty, $lift:path, $radians_per_unit:expr) => {
        $(#[$doc])*
        ///
        /// It joins `body` to `other`, where [`Id::NONE`] stands for the world. Anchors and axes are in
        /// the world's space, and are fixed to the bodies as those are at its first step.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, RefCastCustom)]
        #[serde(transparent)]
        #[repr(transparent)]
        pub struct $joint(pub(crate) JointData);

        impl $joint {
            #[ref_cast_custom]
            pub(crate) fn of(joint: &JointData) -> &Self;

            #[ref_cast_custom]
            pub(crate) fn of_mut(joint: &mut JointData) -> &mut Self;

            fn new(ids: [Id; 3], kind: Kind, anchors: [$vector; 2], rot: Quat) -> Self {
                $joint(JointData::new(ids[0], [ids[1], ids[2]], kind, anchors.map($lift), rot))
            }

            /// What one unit of its position is in its data.
            fn unit(&self) -> f32 {
                if self.0.settings.kind == Kind::Hinge { $radians_per_unit } else { 1.0 }
            }

            /// Welds them together at a point.
            pub fn fixed(id: impl Into<Id>, body: impl Into<Id>, other: impl Into<Id>, anchor: $vector) -> Self {
                Self::new([id.into(), body.into(), other.into()], Kind::Fixed, [anchor; 2], Quat::IDENTITY)
            }

            /// Lets `body` only slide along an axis, as a piston does.
            pub fn slider(
                id: impl Into<Id>,
                body: impl Into<Id>,
                other: impl Into<Id>,
                anchor: $vector,
                axis: $vector,
            ) -> Self {
                Self::new([id.into(), body.into(), other.into()], Kind::Slider, [anchor; 2], along($lift(axis)))
            }

            /// Keeps a point of `body` within a [length](Self::with_length) of a point of `other`.
            pub fn rope(id: impl Into<Id>, body: impl Into<Id>, other: impl Into<Id>, anchors: [$vector; 2]) -> Self {
                Self::new([id.into(), body.into(), other.into()], Kind::Rope, anchors, Quat::IDENTITY)
            }

            /// Pulls or pushes a point of `body` to a [length](Self::with_length) from a point of `other`.
            /// Its force is `stiffness` for each unit that it is stretched, and `damping` for each unit
            /// a second.
            pub fn spring(
                id: impl Into<Id>,
                body: impl Into<Id>,
                other: impl Into<Id>,
                anchors: [$vector; 2],
                stiffness: f32,
                damping: f32,
            ) -> Self {
                let kind = Kind::Spring { stiffness, damping };
                Self::new([id.into(), body.into(), other.into()], kind, anchors, Quat::IDENTITY)
            }

            /// A rope's length, or a spring's at rest. Default: the distance between its anchors.
            pub fn with_length(mut self, length: f32) -> Self {
                self.set_length(length);
                self
            }

            /// The least and the greatest [position](Self::position) of a hinge or a slider. A hinge's
            /// may be at most a whole turn apart. Default: none.
            pub fn with_limits(mut self, min: f32, max: f32) -> Self {
                self.set_limits(min, max);
                self
            }

            /// See [`set_motor`](Self::set_motor). Default: none.
            pub fn with_motor(mut self, speed: f32, max_force: f32) -> Self {
                self.set_motor(speed, max_force);
                self
            }

            /// See [`set_servo`](Self::set_servo). Default: none.
            pub fn with_servo(mut self, position: f32, max_force: f32) -> Self {
                self.set_servo(position, max_force);
                self
            }

            /// The [force](Self::force) past which it breaks, and is removed. Default: none.
            pub fn with_break_force(mut self, force: f32) -> Self {
                self.0.settings.break_force = Some(force);
                self
            }

            /// Whether its two bodies collide with each other. Default: only for a rope or a spring.
            pub fn with_collides(mut self, collides: bool) -> Self {
                self.0.settings.collides = collides;
                self
            }

            /// See [`with_limits`](Self::with_limits).
            pub fn limits(&self) -> Option<(f32, f32)> {
                self.0.settings.limits.map(|[min, max]| (min / self.unit(), max / self.unit()))
            }

            /// See [`with_limits`](Self::with_limits). Equal ones lock it.
            pub fn set_limits(&mut self, min: f32, max: f32) {
                self.0.settings.limits = Some([min, max].map(|it| it * self.unit()));
            }

            /// See [`with_length`](Self::with_length).
            pub fn length(&self) -> f32 {
                self.0.settings.length
            }

            /// See [`with_length`](Self::with_length).
            pub fn set_length(&mut self, length: f32) {
                self.0.settings.length = length;
            }

            /// Drives a hinge or a slider so that its [position](Self::position) changes by `speed` a
            /// second, with at most this torque or force. At speed 0 it is a brake, and at force 0 it is
            /// off.
            pub fn set_motor(&mut self, speed: f32, max_force: f32) {
                self.0.settings.motor = Some((Aim::Speed(speed * self.unit()), max_force));
            }

            /// Drives a hinge or a slider to a [position](Self::position), and holds it there, with at
            /// most this torque or force. It takes the place of the motor.
            pub fn set_servo(&mut self, position: f32, max_force: f32) {
                self.0.settings.motor = Some((Aim::Position(position * self.unit()), max_force));
            }

            /// What its Physics knows it by.
            pub fn id(&self) -> Id {
                self.0.id
            }

            /// The ids of `body` and `other`.
            pub fn bodies(&self) -> [Id; 2] {
                self.0.bodies
            }

            /// How far a hinge has turned `body`, within half a turn of 0 or of the middle of its
            /// limits: in 3D in radians about its axis, and in 2D in degrees clockwise.
            /// How far a slider has moved `body` along
            /// its axis. How far apart a rope's or a spring's ends are. For the rest, 0.
            pub fn position(&self) -> f32 {
                self.0.position / self.unit()
            }

            /// The force with which it held its anchors in the last step in which it was awake.
            pub fn force(&self) -> f32 {
                self.0.force
            }
        }
    };
}

joint! {
    /// A tie between two bodies of a [`Physics`](crate::Physics).
    Joint, Vec3, std::convert::identity, 1.0
}

joint! {
    /// A tie between two bodies of a [`Physics2d`](crate::Physics2d).
    Joint2d, Vec2, lift, 1_f32.to_radians()
}

impl Joint {
    /// Lets `body` only turn about an axis through a point, as a door does.
    pub fn hinge(
        id: impl Into<Id>,
        body: impl Into<Id>,
        other: impl Into<Id>,
        anchor: Vec3,
        axis: Vec3,
    ) -> Self {
        Self::new([id.into(), body.into(), other.into()], Kind::Hinge, [anchor; 2], along(axis))
    }

    /// Lets `body` turn in every way about a point, as the links of a chain do.
    pub fn ball(
        id: impl Into<Id>,
        body: impl Into<Id>,
        other: impl Into<Id>,
        anchor: Vec3,
    ) -> Self {
        Self::new(
            [id.into(), body.into(), other.into()],
            Kind::Ball(None),
            [anchor; 2],
            Quat::IDENTITY,
        )
    }

    /// A ball joint with limits, as a shoulder is: `body` leans at most `swing` away from the axis, and
    /// turns at most `twist` either way about it. Both are in radians.
    pub fn cone(
        id: impl Into<Id>,
        body: impl Into<Id>,
        other: impl Into<Id>,
        anchor: Vec3,
        axis: Vec3,
        swing: f32,
        twist: f32,
    ) -> Self {
        let kind = Kind::Ball(Some([swing, twist]));
        Self::new([id.into(), body.into(), other.into()], kind, [anchor; 2], along(axis))
    }
}

impl Joint2d {
    /// Lets `body` only turn about a point. In 2D a ball joint is the same.
    pub fn hinge(
        id: impl Into<Id>,
        body: impl Into<Id>,
        other: impl Into<Id>,
        anchor: Vec2,
    ) -> Self {
        Self::new([id.into(), body.into(), other.into()], Kind::Hinge, [anchor; 2], Quat::IDENTITY)
    }
}
