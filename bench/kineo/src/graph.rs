//! The benchmark's game that keeps its cubes in a Graph.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::scenes::{HALF_SIDE, count, empty_scene, plain_launch, random_vector};

/// Cubes of which a different 1% moves in each second.
#[derive(Clone, Serialize, Deserialize)]
pub struct Retained {
    steps: u32,
    graph: Graph,
    /// Each with its velocity.
    moving: Vec<(Handle, Vec3)>,
    rng: Rng,
}

impl Game for Retained {
    fn launch(_: &Config) -> Launch {
        plain_launch()
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (mut rng, mut graph) = (Rng::new(config.seed()), Graph::new(config.seed()));
        let cube = Entity::default().with(MeshBehaviour::new("kineo:cube"));
        for _ in 0..count(config) {
            let cube = cube.clone().with_part(Part::Located(random_vector(&mut rng, HALF_SIDE)));
            graph.spawn(cube, graph.root()).expect("nothing refuses a cube");
        }
        (Retained { steps: 0, graph, moving: Vec::new(), rng }, vec![])
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        let Retained { steps, graph, moving, rng } = self;
        if steps.is_multiple_of(60) {
            // One from each hundred.
            let picks = (0..graph.children(graph.root()).len() / 100).filter_map(|at| {
                Some((
                    graph.child(graph.root(), at * 100 + rng.below(100))?,
                    random_vector(rng, 2.0),
                ))
            });
            *moving = picks.collect();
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
        empty_scene(self.steps as f32 / 60.0, false).with_all(self.graph.nodes())
    }
}
