//! The wheels of a vehicle, each of which is a ray with a spring on it.

use glam::{Quat, Vec2, Vec3, vec3};
use kineo_core::{Id, Pose};
use serde::{Deserialize, Serialize};

use crate::plane::lift;
use crate::{FURTHEST, is_in_range};

/// What the driver does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    pub throttle: f32,
    pub steering: f32,
    pub brake: f32,
}

impl Controls {
    pub fn new(throttle: f32, steering: f32, brake: f32) -> Controls {
        let [throttle, steering] = [throttle, steering].map(|it| it.clamp(-1.0, 1.0));
        Controls { throttle, steering, brake: brake.clamp(0.0, 1.0) }
    }

    pub fn as_vec3(self) -> Vec3 {
        vec3(self.throttle, self.steering, self.brake)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WheelData {
    pub pos: Vec3,
    pub radius: f32,
    pub travel: f32,
    pub frequency: f32,
    pub damping: f32,
    pub grip: f32,
    pub drive: f32,
    pub steering: f32,
    pub state: WheelState,
}

/// What the last step found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WheelState {
    /// How far it is above its place at rest.
    pub lift: f32,
    /// In radians: to the right, and forwards.
    pub steered: f32,
    pub rolled: f32,
    pub roll_rate: f32,
    pub ground: Option<Id>,
    pub skid: f32,
}

impl WheelData {
    /// How far it can be from its body's origin, unless one of its numbers cannot be used.
    pub fn reach(&self) -> Option<f32> {
        let sizes = [self.radius, self.travel, self.frequency];
        let are_sound = sizes.iter().all(|it| *it > 0.0 && *it < 1e6)
            && [self.damping, self.grip, self.drive.abs()]
                .iter()
                .all(|it| (0.0..FURTHEST).contains(it))
            && self.steering.is_finite();
        (are_sound && is_in_range(self.pos)).then(|| self.pos.length() + self.radius + self.travel)
    }
}

macro_rules! wheel {
    ($(#[$doc:meta])* $wheel:ident, $vector:ty, $lift:path, $lower:path) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $wheel(pub(crate) WheelData);

        impl $wheel {
            /// A wheel that rolls freely. `pos` is where its middle is in its body, when that stands
            /// on level ground.
            pub fn new(pos: $vector, radius: f32) -> Self {
                $wheel(WheelData {
                    pos: $lift(pos),
                    radius,
                    travel: radius * 0.6,
                    frequency: 2.0,
                    damping: 0.5,
                    grip: 1.2,
                    drive: 0.0,
                    steering: 0.0,
                    state: WheelState::default(),
                })
            }

            /// The force with which it pushes at full throttle. Default: 0.
            pub fn with_drive(self, force: f32) -> Self {
                $wheel(WheelData { drive: force, ..self.0 })
            }

            /// How far it can move up, and down. Default: 60% of its radius.
            pub fn with_travel(self, travel: f32) -> Self {
                $wheel(WheelData { travel, ..self.0 })
            }

            /// How many times a second the body would bob on its springs, and how that is damped: from
            /// 0, not at all, to 1, so that it does not overshoot. Default: 2, and 0.5.
            pub fn with_suspension(self, frequency: f32, damping: f32) -> Self {
                $wheel(WheelData { frequency, damping, ..self.0 })
            }

            /// Its tyre's friction. A Collider with a lower friction of its own lowers it. Default: 1.2.
            pub fn with_grip(self, grip: f32) -> Self {
                $wheel(WheelData { grip, ..self.0 })
            }

            /// Where its middle now is in its body.
            pub fn pos(&self) -> $vector {
                $lower(self.0.pos + Vec3::Y * self.0.state.lift)
            }

            /// Its radius.
            pub fn radius(&self) -> f32 {
                self.0.radius
            }

            /// The id of what it stands on, unless it is in the air.
            pub fn ground(&self) -> Option<Id> {
                self.0.state.ground
            }

            /// The share of what was asked of its tyre that the grip could not give, from 0 to 1. Use
            /// it for smoke and screeching.
            pub fn skid(&self) -> f32 {
                self.0.state.skid
            }
        }
    };
}

wheel! {
    /// A wheel of a [`RigidBody`](crate::RigidBody), whose up is +y and whose front is +z. It is a ray,
    /// so only the body's Shapes collide.
    Wheel, Vec3, std::convert::identity, std::convert::identity
}

wheel! {
    /// A wheel of a [`RigidBody2d`](crate::RigidBody2d) that is seen from the side, whose up is +y and
    /// whose front is +x.
    Wheel2d, Vec2, lift, Vec3::truncate
}

impl Wheel {
    /// How far it turns at full steering, in radians. Default: 0.
    pub fn with_steering(self, radians: f32) -> Self {
        Wheel(WheelData { steering: radians, ..self.0 })
    }

    /// Where it now is in its body, and how it is steered and has rolled. Its axle is along x.
    pub fn pose(&self) -> Pose {
        let WheelState { steered, rolled, .. } = self.0.state;
        Pose::new(self.pos(), Quat::from_rotation_y(-steered) * Quat::from_rotation_x(rolled))
    }
}

impl Wheel2d {
    /// How far it has rolled, in degrees clockwise.
    pub fn rotation(&self) -> f32 {
        self.0.state.rolled.to_degrees()
    }
}
