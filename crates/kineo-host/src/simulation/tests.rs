//! A Simulation by itself, with no Host around it.

use std::any::Any;

use glam::{Vec3, vec2, vec3};
use kineo_core::game::program::Entry;
use kineo_core::{Asset, Character, Collider, Config, Game, Hit, Manifest, Mesh, MeshData, Query};
use kineo_core::{Rng, Shape};
use serde::{Deserialize, Serialize};

use super::*;

/// Walks on a floor that is loaded from step 20 to step 90, and keeps what a ray down finds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Walker {
    body: Character,
    steps: u32,
    loads: u32,
    depth: f32,
}

impl Game for Walker {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        let body = Character::new(1, Shape::sphere(0.5)).with_pos(Vec3::Y * 0.9);
        (Walker { body, steps: 0, loads: 0, depth: 0.0 }, vec![Command::restore("best")])
    }

    fn loaded(&mut self, _: &str, _: &Manifest) {
        self.loads += 1;
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.steps += 1;
        self.depth += results.hits(7, 0).map(|hit| hit.distance).sum::<f32>();
        self.body.velocity = vec3(input.wheel().x, -1.0, 0.0);
        results.colliders().move_and_slide(&mut self.body, dt);
        let corners = vec![vec3(-9.0, 0.0, 9.0), vec3(9.0, 0.0, 9.0), vec3(0.0, 0.0, -9.0)];
        let floor = Asset::mesh("floor", MeshData::new(corners, vec![0, 1, 2]));
        match self.steps {
            20 => vec![Command::load("level", [floor]), Command::Quit],
            90 => vec![Command::unload("level")],
            _ => vec![],
        }
    }

    fn view(&self) -> Scene {
        let floor = Collider::new(2, Shape::mesh(Mesh::named("floor"), Vec3::ONE));
        Scene::default()
            .with_all((20..90).contains(&self.steps).then_some(floor))
            .with_query(Query::ray(self.body.pos, Vec3::NEG_Y, 9.0).with_owner(7))
    }
}

fn start(outside: Outside) -> Simulation {
    let started = (Entry::of::<Walker>().init)(&Config::default());
    Simulation::start(started, 120, Library::default(), &mut Diagnostics::default(), outside)
}

fn state(simulation: &Simulation) -> (u64, Walker, Vec<Hit>) {
    let model = (&*simulation.program as &dyn Any).downcast_ref::<Walker>().unwrap();
    (simulation.steps(), model.clone(), simulation.results().hits(7, 0).collect())
}

#[test]
fn from_any_snapshot_it_plays_on_to_the_same_models_and_results() {
    let (mut simulation, diagnostics) = (start(&mut |_, _| {}), &mut Diagnostics::default());
    let mut rng = Rng::new(1);
    let wheel = |_| Input::default().with_wheel(vec2(rng.range(-2.0..2.0), 0.0));
    let inputs = Vec::from_iter((0..120).map(wheel));
    let (mut snapshots, mut states) = (vec![simulation.snapshot()], vec![state(&simulation)]);
    for input in &inputs {
        simulation.repeat(input, diagnostics);
        snapshots.push(simulation.snapshot());
        states.push(state(&simulation));
    }
    assert!(states[80].1.body.on_ground() && states[80].2.len() == 1 && states[100].2.is_empty());

    for from in [60, 0, 19, 20, 100, 89] {
        simulation.restore(&snapshots[from], diagnostics);
        assert_eq!(state(&simulation), states[from]);
        for (input, expected) in inputs.iter().zip(&states[1..]).skip(from) {
            simulation.repeat(input, diagnostics);
            assert_eq!(&state(&simulation), expected);
        }
    }
    assert_eq!(diagnostics.warnings.all(), []);
}

#[test]
fn it_carries_out_loads_itself_and_hands_back_the_other_commands() {
    let mut handed = Vec::new();
    let outside = &mut |command, _: &mut Warnings| handed.push(command);
    let mut simulation = start(outside);
    for _ in 0..100 {
        simulation.step(&Input::default(), &mut Diagnostics::default(), outside);
    }
    assert_eq!(handed, [Command::restore("best"), Command::Quit]);
    assert_eq!(state(&simulation).1.loads, 1);
}
