//! Bodies, as a game makes, reads and pushes them. Their `data` is the same in 3D and 2D.

pub mod data;
pub mod wheel;

use std::convert::identity;

use glam::{Quat, Vec2, Vec3};
use kineo_core::collision::shape::{form, form_2d};
use kineo_core::math::pose::unit;
use kineo_core::math::transform2d::{rot_of, shorter_turn};
use kineo_core::{Id, Pose, Shape, Shape2d};
use ref_cast::{RefCastCustom, ref_cast_custom};
use serde::{Deserialize, Serialize};

use self::data::{Body, Push};
use self::wheel::{Controls, Wheel, Wheel2d};
use crate::plane::{clockwise, degrees_about_z, lift, rotation_of};

/// A builder, a getter and a setter for each of some settings.
macro_rules! settings {
    ($($(#[$doc:meta])* $field:ident: $kind:ty, $with:ident, $set:ident;)*) => {$(
        $(#[$doc])*
        pub fn $with(mut self, $field: $kind) -> Self {
            self.0.settings.$field = $field;
            self
        }

        #[doc = concat!("See [`", stringify!($with), "`](Self::", stringify!($with), ").")]
        pub fn $field(&self) -> $kind {
            self.0.settings.$field
        }

        #[doc = concat!("See [`", stringify!($with), "`](Self::", stringify!($with), ").")]
        pub fn $set(&mut self, $field: $kind) {
            self.0.settings.$field = $field;
        }
    )*};
}

macro_rules! rigid_body {
    (
        $(#[$doc:meta])*
        $body:ident, $shape:ty, $form:path, $wheel:ident,
        $vector:ty: $lift:path, $lower:path;
        $turn:ty: $lift_spin:path, $lower_spin:path, $lift_torque:path
    ) => {
        $(#[$doc])*
        ///
        /// A change, a force or an impulse takes effect in the next step, and wakes it.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, RefCastCustom)]
        #[serde(transparent)]
        #[repr(transparent)]
        pub struct $body(pub(crate) Body);

        impl $body {
            #[ref_cast_custom]
            pub(crate) fn of(body: &Body) -> &Self;

            #[ref_cast_custom]
            pub(crate) fn of_mut(body: &mut Body) -> &mut Self;

            /// A dynamic body at rest at the origin. It needs an id other than [`Id::NONE`].
            pub fn new(id: impl Into<Id>, shape: $shape) -> Self {
                $body(Body::new(id.into(), $form(&shape).clone()))
            }

            /// Where the origin of its Shape is. Default: the world's origin.
            pub fn with_pos(mut self, pos: $vector) -> Self {
                self.set_pos(pos);
                self
            }

            /// Its [velocity](Self::velocity). Default: zero.
            pub fn with_velocity(mut self, velocity: $vector) -> Self {
                self.set_velocity(velocity);
                self
            }

            /// Its [spin](Self::spin). Default: zero.
            pub fn with_spin(mut self, spin: $turn) -> Self {
                self.set_spin(spin);
                self
            }

            /// Where its weight is, in its own space. Default: the middle of its Shapes' volume.
            pub fn with_center_of_mass(mut self, center: $vector) -> Self {
                self.0.settings.center_of_mass = Some($lift(center));
                self
            }

            /// Whether it starts asleep, and so stays where it is until something pushes it, or an awake
            /// body touches it or is joined to it. Default: false.
            pub fn with_asleep(mut self, asleep: bool) -> Self {
                self.0.asleep = asleep;
                self
            }

            /// Adds a wheel, which makes it a vehicle; see [`drive`](Self::drive).
            pub fn with_wheel(mut self, wheel: $wheel) -> Self {
                self.0.wheels.push(wheel.0);
                self
            }

            settings! {
                /// Whether it moves only by its own velocity and spin, and pushes dynamic bodies aside
                /// whatever their mass. Default: false.
                kinematic: bool, with_kinematic, set_kinematic;
                /// Its mass, which is spread evenly through its Shapes. Default: 1.
                mass: f32, with_mass, set_mass;
                /// It rests on a slope whose rise over its run is less than this. Where two things touch,
                /// the lower friction counts. Default: 0.5.
                friction: f32, with_friction, set_friction;
                /// The share of its speed that it keeps in an impact. Where two things touch, the higher
                /// bounce counts. Default: 0.
                bounce: f32, with_bounce, set_bounce;
                /// How fast its velocity fades: at 1, to 37% in a second. Default: 0.
                damping: f32, with_damping, set_damping;
                /// How fast its spin fades. A ball needs some to stop rolling. Default: 0.
                spin_damping: f32, with_spin_damping, set_spin_damping;
                /// A factor on gravity. Default: 1.
                gravity_scale: f32, with_gravity_scale, set_gravity_scale;
                /// The layers that it is on, a bit each. On none, it meets nothing. Default: 1.
                layers: u32, with_layers, set_layers;
                /// The layers that it meets. Two bodies meet only if each is in the other's mask.
                /// Default: all.
                mask: u32, with_mask, set_mask;
                /// Whether it passes through everything, and only reports contacts. Default: false.
                sensor: bool, with_sensor, set_sensor;
                /// Whether its path is swept against other bodies and moving Colliders, as a bullet's
                /// should be. Against what stands still, a fast body's path always is. Default: false.
                continuous: bool, with_continuous, set_continuous;
                /// Whether it falls asleep after half a second of near stillness. Default: true.
                can_sleep: bool, with_can_sleep, set_can_sleep;
            }

            /// What its Physics, its Colliders and its contacts know it by.
            pub fn id(&self) -> Id {
                self.0.id
            }

            /// Where the origin of its Shape is.
            #[inline]
            pub fn pos(&self) -> $vector {
                $lower(self.0.pose.pos)
            }

            /// How fast its centre of mass moves, in units a second.
            pub fn velocity(&self) -> $vector {
                $lower(self.0.velocity)
            }

            /// How fast it turns. In 3D that is about this axis of the world's, at as many radians a
            /// second as the axis is long. In 2D it is in degrees a second clockwise.
            pub fn spin(&self) -> $turn {
                $lower_spin(self.0.spin)
            }

            /// How fast the part of it that is at a point of the world moves.
            pub fn velocity_at(&self, point: $vector) -> $vector {
                $lower(self.0.velocity_at($lift(point)))
            }

            /// Where its centre of mass is in the world, as the last step found it.
            pub fn center_of_mass(&self) -> $vector {
                $lower(self.0.center_of_mass())
            }

            /// Whether it is asleep, and so costs next to nothing.
            pub fn asleep(&self) -> bool {
                self.0.asleep
            }

            /// Its wheels, in the order in which they were added.
            pub fn wheels(&self) -> impl ExactSizeIterator<Item = $wheel> {
                self.0.wheels.iter().copied().map($wheel)
            }

            /// Puts it somewhere else at once, through whatever is between.
            pub fn set_pos(&mut self, pos: $vector) {
                self.0.pose.pos = $lift(pos);
            }

            /// Sets its [velocity](Self::velocity).
            pub fn set_velocity(&mut self, velocity: $vector) {
                self.0.velocity = $lift(velocity);
            }

            /// Sets its [spin](Self::spin).
            pub fn set_spin(&mut self, spin: $turn) {
                self.0.spin = $lift_spin(spin);
            }

            /// Gives it this one Shape, in the place of all that it had.
            pub fn set_shape(&mut self, shape: $shape) {
                (self.0.form, self.0.parts) = ($form(&shape).clone(), Vec::new());
            }

            /// Replaces one of its [wheels](Self::wheels), if it has that many.
            pub fn set_wheel(&mut self, index: usize, wheel: $wheel) {
                self.0.wheels.iter_mut().skip(index).take(1).for_each(|old| *old = wheel.0);
            }

            /// Wakes it, with all that it touches.
            pub fn wake(&mut self) {
                self.0.asleep = false;
            }

            fn push(&mut self, linear: Vec3, angular: Vec3, point: Option<Vec3>, is_force: bool) {
                self.0.pushes.push(Push { linear, angular, point, is_force });
            }

            /// Pushes its centre of mass throughout the next step. Call it at each step for a lasting
            /// force.
            pub fn apply_force(&mut self, force: $vector) {
                self.push($lift(force), Vec3::ZERO, None, true);
            }

            /// [`apply_force`](Self::apply_force) at a point of the world, which also turns it.
            pub fn apply_force_at(&mut self, force: $vector, point: $vector) {
                self.push($lift(force), Vec3::ZERO, Some($lift(point)), true);
            }

            /// Turns it throughout the next step. A torque is a force times its lever; in 2D it is
            /// clockwise.
            pub fn apply_torque(&mut self, torque: $turn) {
                self.push(Vec3::ZERO, $lift_torque(torque), None, true);
            }

            /// Changes its velocity by `impulse` over its mass, as a kick does.
            pub fn apply_impulse(&mut self, impulse: $vector) {
                self.push($lift(impulse), Vec3::ZERO, None, false);
            }

            /// [`apply_impulse`](Self::apply_impulse) at a point of the world, which also turns it.
            pub fn apply_impulse_at(&mut self, impulse: $vector, point: $vector) {
                self.push($lift(impulse), Vec3::ZERO, Some($lift(point)), false);
            }

            /// Changes its spin at once, as this torque would in a second.
            pub fn apply_torque_impulse(&mut self, impulse: $turn) {
                self.push(Vec3::ZERO, $lift_torque(impulse), None, false);
            }
        }
    };
}

rigid_body! {
    /// A solid that falls, collides and can be joined to others. Give it to [`Physics`](crate::Physics).
    RigidBody, Shape, form, Wheel,
    Vec3: identity, identity;
    Vec3: identity, identity, identity
}

rigid_body! {
    /// A [`RigidBody`] in 2D. Give it to [`Physics2d`](crate::Physics2d).
    RigidBody2d, Shape2d, form_2d, Wheel2d,
    Vec2: lift, Vec3::truncate;
    f32: spin_of_degrees, degrees_about_z, clockwise
}

fn spin_of_degrees(degrees: f32) -> Vec3 {
    clockwise(degrees.to_radians())
}

impl RigidBody {
    /// How it is turned. Default: not at all.
    pub fn with_rot(mut self, rot: Quat) -> Self {
        self.set_rot(rot);
        self
    }

    /// Where it is and how it is turned.
    pub fn with_pose(self, pose: Pose) -> Self {
        self.with_pos(pose.pos).with_rot(pose.rot)
    }

    /// Adds a Shape at this Pose in its own space, which makes it a compound.
    pub fn with_part(mut self, shape: Shape, pose: Pose) -> Self {
        self.0.parts.push((form(&shape).clone(), pose));
        self
    }

    /// Which of the world's x, y and z no force moves it along. Default: none.
    pub fn with_locked_pos(mut self, axes: [bool; 3]) -> Self {
        self.set_locked_pos(axes);
        self
    }

    /// See [`with_locked_pos`](Self::with_locked_pos).
    pub fn set_locked_pos(&mut self, axes: [bool; 3]) {
        self.0.settings.locked_pos = axes;
    }

    /// Which of the world's x, y and z no force turns it about. Default: none.
    pub fn with_locked_rot(mut self, axes: [bool; 3]) -> Self {
        self.set_locked_rot(axes);
        self
    }

    /// See [`with_locked_rot`](Self::with_locked_rot).
    pub fn set_locked_rot(&mut self, axes: [bool; 3]) {
        self.0.settings.locked_rot = axes;
    }

    /// How it is turned.
    #[inline]
    pub fn rot(&self) -> Quat {
        self.0.pose.rot
    }

    /// Where it is and how it is turned, for a Draw's or a Group's `with_pose`.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.0.pose
    }

    /// Puts it somewhere else and turns it, at once.
    pub fn set_pose(&mut self, pose: Pose) {
        self.0.pose = pose;
    }

    /// Turns it at once.
    pub fn set_rot(&mut self, rot: Quat) {
        self.0.pose.rot = rot;
    }

    /// Sets its velocity and spin so that it reaches a Pose in so many seconds, pushing what is in
    /// its way. It keeps them afterwards, so call this at each step. Give a kinematic body the step's
    /// `dt`. Give one that is carried about 0.1, as the shorter the time, the harder it pushes.
    pub fn move_to(&mut self, pose: Pose, seconds: f32) {
        let turn = unit(pose.rot) * unit(self.rot()).conjugate();
        self.0.spin = (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis() / seconds;
        self.0.velocity = (pose.pos + pose.rot * self.0.center - self.0.center_of_mass()) / seconds;
    }

    /// Works its wheels until the next call. `throttle` is from −1 to 1, towards its +z; `steering`
    /// is from −1, left, to 1; `brake` is from 0 to 1.
    pub fn drive(&mut self, throttle: f32, steering: f32, brake: f32) {
        self.0.controls = Controls::new(throttle, steering, brake);
    }
}

impl RigidBody2d {
    /// How it is turned, in degrees clockwise. Default: 0.
    pub fn with_rotation(mut self, degrees: f32) -> Self {
        self.set_rotation(degrees);
        self
    }

    /// Adds a Shape at this place and rotation in its own space, which makes it a compound.
    pub fn with_part(mut self, shape: Shape2d, pos: Vec2, degrees: f32) -> Self {
        self.0.parts.push((form_2d(&shape).clone(), Pose::new(lift(pos), rot_of(degrees))));
        self
    }

    /// Which of the world's x and y no force moves it along. Default: neither.
    pub fn with_locked_pos(mut self, axes: [bool; 2]) -> Self {
        self.set_locked_pos(axes);
        self
    }

    /// See [`with_locked_pos`](Self::with_locked_pos).
    pub fn set_locked_pos(&mut self, [x, y]: [bool; 2]) {
        self.0.settings.locked_pos = [x, y, false];
    }

    /// Whether no force turns it. Default: false.
    pub fn with_locked_rotation(mut self, locked: bool) -> Self {
        self.set_locked_rotation(locked);
        self
    }

    /// See [`with_locked_rotation`](Self::with_locked_rotation).
    pub fn set_locked_rotation(&mut self, locked: bool) {
        self.0.settings.locked_rot = [locked; 3];
    }

    /// How it is turned, in degrees clockwise from −180 to 180.
    pub fn rotation(&self) -> f32 {
        rotation_of(self.0.pose.rot)
    }

    /// Turns it at once, to so many degrees clockwise.
    pub fn set_rotation(&mut self, degrees: f32) {
        self.0.pose.rot = rot_of(degrees);
    }

    /// Sets its velocity and spin so that it reaches a place and a rotation in so many seconds; see
    /// [`RigidBody::move_to`].
    pub fn move_to(&mut self, pos: Vec2, degrees: f32, seconds: f32) {
        let turn = shorter_turn(0.0, degrees - self.rotation(), 0.5) * 2.0;
        self.set_spin(turn / seconds);
        let center = lift(pos) + rot_of(degrees) * self.0.center;
        self.0.velocity = (center - self.0.center_of_mass()) / seconds;
    }

    /// Works its wheels until the next call. `throttle` is from −1 to 1, towards its +x; `brake` is
    /// from 0 to 1.
    pub fn drive(&mut self, throttle: f32, brake: f32) {
        self.0.controls = Controls::new(throttle, 0.0, brake);
    }
}
