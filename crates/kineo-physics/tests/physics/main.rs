//! Rigid bodies, through the values that a game uses.

mod bad_input;
mod characters;
mod contacts;
mod graphs;
mod joints;
mod motion;
mod obstacles;
mod storing;
mod vehicles;

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use kineo_assets::Library;
use kineo_collide::Collisions;
use kineo_core::{
    Collider, Collider2d, Colliders, Id, Node, Pose, Scene, Shape, Shape2d, Warnings,
};
use kineo_physics::{Joint, Joint2d, Physics, Physics2d, RigidBody, RigidBody2d};

const DT: f32 = 1.0 / 120.0;
const G: f32 = 9.81;

/// What a host does between two steps.
#[derive(Default)]
struct Level {
    nodes: Vec<Node>,
    library: Library,
    collisions: Collisions,
}

impl Level {
    fn of(nodes: impl IntoIterator<Item = impl Into<Node>>) -> Level {
        Level { nodes: nodes.into_iter().map(Into::into).collect(), ..Level::default() }
    }

    fn with(&mut self, more: Vec<Node>) -> Colliders {
        let scene = Scene::default().with_all(self.nodes.clone()).with_all(more);
        self.collisions.answer(scene.into(), &self.library).colliders().clone()
    }

    fn step(&mut self, physics: &mut Physics) {
        physics.step(&self.with(physics.nodes()), DT);
    }

    fn step_2d(&mut self, physics: &mut Physics2d) {
        physics.step(&self.with(physics.nodes()), DT);
    }

    fn run(&mut self, physics: &mut Physics, seconds: f32) {
        (0..steps(seconds)).for_each(|_| self.step(physics));
    }

    fn run_2d(&mut self, physics: &mut Physics2d, seconds: f32) {
        (0..steps(seconds)).for_each(|_| self.step_2d(physics));
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Warnings::default();
        self.collisions.warn(&self.library, &mut warnings);
        warnings.all().iter().map(|it| format!("{}: {}", it.code(), it.message())).collect()
    }
}

fn steps(seconds: f32) -> u32 {
    (seconds / DT).round() as u32
}

/// Its top is at y = 0.
fn floor() -> Collider {
    Collider::new("floor", Shape::cuboid(vec3(400.0, 1.0, 400.0))).with_pos(Vec3::Y * -0.5)
}

fn floor_2d() -> Collider2d {
    Collider2d::new("floor", Shape2d::rectangle(vec2(40_000.0, 100.0))).with_pos(Vec2::Y * -50.0)
}

fn cube(id: impl Into<Id>, pos: Vec3) -> RigidBody {
    RigidBody::new(id, Shape::cuboid(Vec3::ONE)).with_pos(pos)
}

fn square(id: impl Into<Id>, pos: Vec2) -> RigidBody2d {
    RigidBody2d::new(id, Shape2d::rectangle(Vec2::splat(32.0))).with_pos(pos)
}

fn world(bodies: impl IntoIterator<Item = RigidBody>) -> Physics {
    let mut physics = Physics::default();
    bodies.into_iter().for_each(|body| physics.insert(body));
    physics
}

fn world_2d(bodies: impl IntoIterator<Item = RigidBody2d>) -> Physics2d {
    let mut physics = Physics2d::default();
    bodies.into_iter().for_each(|body| physics.insert(body));
    physics
}

fn pos(physics: &Physics, id: impl Into<Id>) -> Vec3 {
    physics.body(id).unwrap().pos()
}

#[track_caller]
fn assert_near(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found}, not {expected}");
}
