//! Behaviours that only move their entities, and sums that several others share.

use kineo::math::{atan2, sin};
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

/// Where a node is in the world.
pub fn place(world: &Graph, node: Handle) -> Vec3 {
    world.world_pose(node).unwrap_or_default().pos
}

/// A share of the way to `to`. It arrives in the end, so that the entity becomes static again.
pub fn eased(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    if from.distance(to) < 0.002 { to } else { from.lerp(to, share.min(1.0)) }
}

/// Turns the stepping behaviour's entity towards a direction.
pub fn face(step: &mut Step, way: Vec3) {
    let now = step.graph().world_pose(step.owner()).unwrap_or_default().rot;
    step.set_rot(now.rotate_towards(Quat::from_rotation_y(atan2(way.x, way.z)), 14.0 * step.dt()));
}

/// Turns for ever.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Spin {
    /// About this axis, at as many radians a second as it is long.
    rate: Vec3,
    rot: Quat,
}

impl Behaviour for Spin {
    const NAME: &'static str = "village.Spin";

    fn step(&mut self, step: &mut Step) {
        self.rot = (Quat::from_scaled_axis(self.rate * step.dt()) * self.rot).normalize();
        step.set_rot(self.rot);
    }
}

register_behaviour!(Spin);

/// Trails another entity.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Follow {
    target: InstanceId,
    offset: Vec3,
}

impl Behaviour for Follow {
    const NAME: &'static str = "village.Follow";

    fn step(&mut self, step: &mut Step) {
        let world = step.graph();
        if let Some(target) = world.resolve(self.target) {
            let wanted = place(world, target) + self.offset;
            step.set_pos(eased(place(world, step.owner()), wanted, 5.0 * step.dt()));
        }
    }
}

register_behaviour!(Follow);

/// Swings as far as it is carried, so it costs nothing while its owner stands still.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Leg {
    phase: f32,
    last: Vec3,
}

impl Behaviour for Leg {
    const NAME: &'static str = "village.Leg";

    fn moved(&mut self, step: &mut Step) {
        let body =
            step.graph().container(step.owner()).map_or(self.last, |it| place(step.graph(), it));
        let stride = body.distance(std::mem::replace(&mut self.last, body)).min(0.1);
        self.phase = (self.phase + stride * 3.2) % std::f32::consts::TAU;
        step.set_rot(Quat::from_rotation_x(if stride > 0.0 { sin(self.phase) * 0.8 } else { 0.0 }));
    }
}

register_behaviour!(Leg);
