//! A car: its body, and how it answers its controls.

use kineo::math::atan2;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::arena::{LOOSE, SOLID};

pub const HULL: Vec3 = vec3(1.9, 0.6, 3.8);
pub const CABIN: (Vec3, Vec3) = (vec3(0.0, 0.55, -0.35), vec3(1.5, 0.5, 1.7));
const MASS: f32 = 900.0;
/// Of each wheel. With the damping, it gives a top speed of about 24.
const DRIVE: f32 = 1900.0;
const DAMPING: f32 = 0.35;
/// How far the steering moves in a second, of the way from straight ahead to full lock.
const STEERING_RATE: f32 = 6.0;
/// The seconds after which a car that cannot drive is put back on its wheels.
const RESCUE_AFTER: f32 = 2.0;

/// What a player or a Driver wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    /// From −1, backwards, to 1.
    pub throttle: f32,
    /// From −1, left, to 1.
    pub steering: f32,
    /// Whether the brake is on.
    pub brake: bool,
}

impl Controls {
    /// The brake, and nothing else.
    pub const STOP: Controls = Controls { throttle: 0.0, steering: 0.0, brake: true };

    /// Another machine can send any numbers.
    pub(crate) fn within_reach(self) -> Controls {
        let held = |it: f32| if it.is_nan() { 0.0 } else { it.clamp(-1.0, 1.0) };
        Controls { throttle: held(self.throttle), steering: held(self.steering), ..self }
    }
}

/// What a car has beside its body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Car {
    /// The flags that it has taken.
    pub flags: u32,
    /// Whether it was put where it is in the last step, and did not drive there.
    pub jumped: bool,
    steering: f32,
    /// For how long it has been still, and off its wheels.
    stranded: f32,
}

pub fn id(index: usize) -> Id {
    Id::new("car", index as u32)
}

pub fn body(index: usize, foot: Vec3) -> RigidBody {
    let body = RigidBody::new(id(index), Shape::cuboid(HULL))
        .with_part(Shape::cuboid(CABIN.1), Pose::new(CABIN.0, Quat::IDENTITY))
        .with_pos(foot + Vec3::Y * 0.75)
        .with_mass(MASS)
        .with_center_of_mass(Vec3::Y * -0.2)
        .with_friction(0.2)
        .with_bounce(0.2)
        .with_damping(DAMPING)
        .with_spin_damping(1.0)
        .with_layers(LOOSE)
        .with_mask(SOLID | LOOSE);
    [(-0.9, 1.25), (0.9, 1.25), (-0.9, -1.25), (0.9, -1.25)].into_iter().fold(
        body,
        |body, (x, z)| {
            let wheel = Wheel::new(vec3(x, -0.3, z), 0.45).with_drive(DRIVE);
            body.with_wheel(if z > 0.0 {
                wheel.with_steering(0.6).with_grip(1.6)
            } else {
                wheel.with_grip(1.9)
            })
        },
    )
}

/// How fast a car goes forwards.
pub fn speed(body: &RigidBody) -> f32 {
    body.velocity().dot(body.pose().front())
}

impl Car {
    pub(crate) fn drive(&mut self, body: &mut RigidBody, controls: Controls, dt: f32) {
        let (speed, most) = (speed(body), STEERING_RATE * dt);
        self.steering += (controls.steering - self.steering).clamp(-most, most);
        // The pedal that is against its motion brakes, and full lock is less at speed.
        let brake = controls.brake || controls.throttle * speed < -1.0;
        let lock = 1.0 / (1.0 + speed * speed / 250.0);
        body.drive(
            if brake { 0.0 } else { controls.throttle },
            self.steering * lock,
            f32::from(brake) * 0.7,
        );

        let standing = body.wheels().filter(|wheel| wheel.ground().is_some()).count();
        self.stranded =
            if standing < 3 && body.velocity().length() < 1.0 { self.stranded + dt } else { 0.0 };
        self.jumped = self.stranded > RESCUE_AFTER;
    }

    /// Drops it upright on the nearest road.
    pub(crate) fn rescue(&mut self, body: &mut RigidBody, roads: &NavMesh) {
        let front = body.pose().front();
        body.set_pos(roads.nearest(body.pos()).unwrap_or_default() + Vec3::Y * 2.5);
        body.set_rot(Quat::from_rotation_y(atan2(front.x, front.z)));
        body.set_velocity(Vec3::ZERO);
        body.set_spin(Vec3::ZERO);
        self.stranded = 0.0;
    }
}
