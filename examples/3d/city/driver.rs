//! The camera in the street, which tours until the player takes the wheel.

use std::f32::consts::{FRAC_PI_2, PI};

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::plan::{PITCH, Plan};

/// High enough to pass over the cars.
const EYE: f32 = 2.4;
const TOUR_SPEED: f32 = 7.0;
/// The radius of the tour's turns.
const BEND: f32 = 9.0;
const STRAIGHT: f32 = 2.0 * (PITCH - BEND);
/// A quarter of the tour, which goes round the middle four blocks.
const LEG: f32 = STRAIGHT + BEND * FRAC_PI_2;

#[derive(Clone, Serialize, Deserialize)]
pub struct Driver {
    pub pose: Pose,
    speed: f32,
    /// How far round the tour it is, unless the player drives.
    toured: Option<f32>,
    cut: bool,
}

impl Default for Driver {
    fn default() -> Self {
        Driver { pose: tour(0.0), speed: TOUR_SPEED, toured: Some(0.0), cut: true }
    }
}

impl Driver {
    pub fn step(&mut self, input: &Input, plan: Plan, dt: f32) {
        let throttle = input.axis(Key::S, Key::W) + input.axis(Key::Down, Key::Up);
        let steer = input.axis(Key::D, Key::A) + input.axis(Key::Right, Key::Left);
        self.cut = false;
        if input.pressed(Key::T) {
            *self = Driver::default();
        } else if let Some(toured) = self.toured.filter(|_| throttle == 0.0 && steer == 0.0) {
            let toured = (toured + TOUR_SPEED * dt) % (4.0 * LEG);
            (self.toured, self.pose) = (Some(toured), tour(toured));
        } else {
            self.toured = None;
            self.speed += (throttle.clamp(-1.0, 1.0) * 35.0 - self.speed) * 1.2 * dt;
            let turn = Quat::from_rotation_y(steer.clamp(-1.0, 1.0) * 1.4 * dt);
            self.pose.rot = (turn * self.pose.rot).normalize();
            // One axis at a time, so that it slides along a kerb.
            for axis in [Vec3::X, Vec3::Z] {
                let next = self.pose.pos + self.pose.front() * axis * self.speed * dt;
                if plan.is_road(next) {
                    self.pose.pos = next;
                }
            }
        }
    }

    pub fn camera(&self) -> Camera {
        let eye = self.pose.pos + Vec3::Y * EYE;
        Camera::look_at(eye, eye + self.pose.front() * 10.0 + Vec3::Y * 1.5).with_cut(self.cut)
    }
}

fn tour(distance: f32) -> Pose {
    let (leg, along) = ((distance / LEG).floor(), distance % LEG);
    let turn = Quat::from_rotation_y((along - STRAIGHT).max(0.0) / BEND);
    let pivot = vec3(PITCH - BEND, 0.0, PITCH - BEND - along.min(STRAIGHT));
    let local = Pose::new(pivot + turn * Vec3::X * BEND, turn * Quat::from_rotation_y(PI));
    Pose::new(Vec3::ZERO, Quat::from_rotation_y(leg * FRAC_PI_2)).compose(local)
}
