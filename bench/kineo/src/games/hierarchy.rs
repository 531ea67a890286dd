//! Turning Groups, each a cube and ten children.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use super::{count, lit_scene, plain_launch, turning_camera};
use crate::placement::{CUBES_TO_A_HUB, offsets, place, turn};

#[derive(Clone, Serialize, Deserialize)]
pub struct Hierarchy {
    steps: u32,
    hubs: Vec<Hub>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Hub {
    pose: Pose,
    /// Its turn in one step.
    turn: Quat,
    cubes: [Vec3; CUBES_TO_A_HUB],
}

impl Game for Hierarchy {
    fn launch(_: &Config) -> Launch {
        plain_launch()
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let hubs = (0..count(config) / CUBES_TO_A_HUB).map(|hub| Hub {
            pose: Pose::new(place(hub).into(), Quat::IDENTITY),
            turn: Quat::from_scaled_axis(turn(hub).into()),
            cubes: offsets(hub).map(Vec3::from),
        });
        (Hierarchy { steps: 0, hubs: hubs.collect() }, vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.steps += 1;
        self.hubs.iter_mut().for_each(|hub| hub.pose.rot = (hub.turn * hub.pose.rot).normalize());
        vec![]
    }

    fn view(&self) -> Scene {
        let groups = self.hubs.iter().enumerate().map(|(id, hub)| {
            let cube = |(at, pos): (usize, &Vec3)| {
                Draw::new((id * CUBES_TO_A_HUB + at) as u64, Mesh::CUBE).with_pos(*pos)
            };
            Group::new(id as u64)
                .with_pose(hub.pose)
                .with_all(hub.cubes.iter().enumerate().map(cube))
        });
        lit_scene(turning_camera(self.steps), false).with_all(groups)
    }
}
