//! Cubes in a Graph, of which a different 1% moves in each second.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use super::{count, lit_scene, plain_launch, turning_camera};
use crate::placement::{STEP_HZ, movers, place, velocity};

#[derive(Clone, Serialize, Deserialize)]
pub struct Retained {
    steps: u32,
    graph: Graph,
    /// Each with its velocity.
    moving: Vec<(Handle, Vec3)>,
}

impl Game for Retained {
    fn launch(_: &Config) -> Launch {
        plain_launch()
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let mut graph = Graph::new(config.seed());
        let cube = Entity::default().with(MeshBehaviour::new("kineo:cube"));
        for index in 0..count(config) {
            let cube = cube.clone().with_part(Part::Located(place(index).into()));
            graph.spawn(cube, graph.root()).expect("nothing refuses a cube");
        }
        (Retained { steps: 0, graph, moving: Vec::new() }, vec![])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        let Retained { steps, graph, moving } = self;
        if steps.is_multiple_of(STEP_HZ) {
            let root = graph.root();
            *moving = movers(*steps / STEP_HZ, graph.children(root).len())
                .filter_map(|index| Some((graph.child(root, index)?, velocity(index).into())))
                .collect();
        }
        *steps += 1;
        for (cube, velocity) in moving {
            if let Some([Part::Located(pos)]) = graph.parts_mut(*cube) {
                *pos += *velocity * dt;
            }
        }
        graph.step(input, results, dt)
    }

    fn view(&self) -> Scene {
        lit_scene(turning_camera(self.steps), false).with_all(self.graph.nodes())
    }
}
