//! Bodies that fall into a basin, as an ordinary game.

use std::hint::black_box;

use kineo::prelude::*;
use kineo::testing::Harness;
use kineo_bench_shared::placement::STEP_HZ;
use kineo_bench_shared::timing::{Result, mean_ms};
use kineo_bench_shared::worlds::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::play;

const BASIN: Mesh = Mesh::named("basin");
const MOST_STEPS_TO_SLEEP: u64 = 120 * STEP_HZ as u64;

#[derive(Clone, Serialize, Deserialize)]
struct Pile(Physics);

impl Game for Pile {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_step_hz(STEP_HZ)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let count = config.args()[0].parse().expect("a count");
        let mut physics = Physics::default().with_substeps(SUBSTEPS);
        for (at, (solid, pos)) in bodies(count).enumerate() {
            let shape = match solid {
                Solid::Box => Shape::cuboid(Vec3::splat(BOX_SIDE)),
                Solid::Ball => Shape::sphere(BALL_RADIUS),
                Solid::Capsule => Shape::capsule(CAPSULE_RADIUS, CAPSULE_HEIGHT),
            };
            let body = RigidBody::new(at as u64 + 1, shape).with_pos(pos.into());
            physics.insert(body.with_friction(FRICTION).with_spin_damping(SPIN_DAMPING));
        }
        let (vertices, triangles) = basin(count);
        let basin =
            MeshData::new(vertices.into_iter().map(Vec3::from).collect(), triangles.concat());
        (Pile(physics), vec![Command::load("level", [Asset::mesh("basin", basin)])])
    }

    fn step(&mut self, _: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.0.step(results.colliders(), dt);
        vec![]
    }

    fn view(&self) -> Scene {
        let draw = |body: &RigidBody| Draw::new(body.id(), Mesh::CUBE).with_pose(body.pose());
        Scene::default()
            .with(Collider::new("basin", Shape::mesh(BASIN, Vec3::ONE)))
            .with_all(self.0.nodes())
            .with_all(self.0.bodies().map(draw))
    }
}

fn start(count: usize) -> Harness<Pile> {
    Harness::new(Config::default().with_args([count.to_string()]))
}

pub fn fall(count: usize) -> Result<Value> {
    let mut game = start(count);
    let ms = play(&mut game, STEPS)?;
    let height = game.model().0.bodies().map(|body| body.pos().y).sum::<f32>() / count as f32;
    Ok(json!({ "ms": ms, "outcome": height }))
}

/// Times the fall with a clone kept at every step, and then the steps of the sleeping heap.
pub fn rest(count: usize) -> Result<Value> {
    let mut game = start(count);
    let mut kept = game.model().clone();
    let cloned_ms = mean_ms(STEPS, || {
        kept = black_box(game.model().clone());
        game.step(Input::default());
    });
    while !game.model().0.bodies().all(RigidBody::asleep) {
        if game.steps() > MOST_STEPS_TO_SLEEP {
            return Err("the pile does not fall asleep".into());
        }
        game.step(Input::default());
    }
    let seconds = game.steps() as f32 * DT;
    Ok(json!({ "ms": play(&mut game, STEPS)?, "cloned_ms": cloned_ms, "outcome": seconds }))
}
