//! Someone who finds the way to a flag, and drives there.

use kineo::math::atan2;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::car::{self, Controls};

/// Seconds between two looks at the map.
const THINK: f32 = 0.2;
/// It makes for the point that is this far along its path.
const LOOK_AHEAD: f32 = 7.0;
/// The seconds that it pushes in vain, and then that it backs away.
const PATIENCE: f32 = 0.8;
const BACKING: f32 = 1.0;

/// What steers a rival.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Driver {
    top_speed: f32,
    aim: Vec3,
    next_look: f32,
    stuck: f32,
    backing: f32,
}

fn along(points: &[Vec3], mut distance: f32) -> Option<Vec3> {
    for leg in points.windows(2) {
        if leg[0].distance(leg[1]) > distance {
            return Some(leg[0].move_towards(leg[1], distance));
        }
        distance -= leg[0].distance(leg[1]);
    }
    points.last().copied()
}

impl Driver {
    /// One who drives no faster than this.
    pub fn new(top_speed: f32) -> Driver {
        Driver { top_speed, aim: Vec3::ZERO, next_look: 0.0, stuck: 0.0, backing: 0.0 }
    }

    /// What it does in this step.
    pub fn step(&mut self, body: &RigidBody, goal: Vec3, roads: &NavMesh, dt: f32) -> Controls {
        self.next_look -= dt;
        if self.next_look <= 0.0 {
            let path = roads.path(body.pos(), goal);
            self.aim = path.and_then(|path| along(path.points(), LOOK_AHEAD)).unwrap_or(goal);
            self.next_look = THINK;
        }
        let (ahead, speed) = (body.rot().conjugate() * (self.aim - body.pos()), car::speed(body));
        let to_the_right = atan2(-ahead.x, ahead.z);
        let steering = (to_the_right * 2.5).clamp(-1.0, 1.0);

        self.stuck = if speed.abs() < 1.0 { self.stuck + dt } else { 0.0 };
        if self.stuck > PATIENCE {
            (self.stuck, self.backing) = (0.0, if self.backing > 0.0 { 0.0 } else { BACKING });
        }
        self.backing -= dt;
        if self.backing > 0.0 {
            return Controls { throttle: -1.0, steering: -to_the_right.signum(), brake: false };
        }
        let wanted = (self.top_speed * (1.0 - to_the_right.abs() * 0.8)).max(5.0);
        Controls { throttle: (wanted - speed).clamp(-1.0, 1.0), steering, brake: false }
    }
}
