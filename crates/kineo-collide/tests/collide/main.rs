//! Collisions, through the values that a game uses.

mod courses;
mod crowds;
mod faults;
mod flat;
mod gaps;
mod heroes;
mod levels;
mod platforms;
mod presses;
mod queries;
mod random;
mod roaming;
mod shareds;
mod walking;

use glam::{Quat, Vec3, vec3};
use kineo_assets::Library;
use kineo_collide::Collisions;
use kineo_core::{
    Asset, Character, Collider, Colliders, Mesh, MeshData, Node, QueryResults, Rng, Scene, Shape,
    Warnings,
};

const DT: f32 = 1.0 / 120.0;

fn answer(scene: Scene) -> QueryResults {
    thread_local!(static BUILT_IN: Library = Library::default());
    BUILT_IN.with(|library| Collisions::default().answer(scene.into(), library))
}

fn world(nodes: impl IntoIterator<Item = impl Into<Node>>) -> Colliders {
    answer(Scene::default().with_all(nodes)).colliders().clone()
}

/// One mesh, of three corners for each triangle.
fn triangles(corners: Vec<Vec3>) -> Colliders {
    let indices = (0..corners.len() as u32).collect();
    let mut library = Library::default();
    library.load(
        "room",
        &[Asset::mesh("room", MeshData::new(corners, indices))],
        &mut Warnings::default(),
    );
    let scene =
        Scene::default().with(Collider::new(1, Shape::mesh(Mesh::named("room"), Vec3::ONE)));
    Collisions::default().answer(scene.into(), &library).colliders().clone()
}

/// A box between two corners.
fn block(id: u64, min: [f32; 3], max: [f32; 3]) -> Collider {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    Collider::new(id, Shape::cuboid(max - min)).with_pos((min + max) * 0.5)
}

/// Its top is at y = 0.
fn floor() -> Collider {
    block(1, [-100.0, -1.0, -100.0], [100.0, 0.0, 100.0])
}

/// A capsule, a box and a cylinder, each 0.8 wide and 1.8 high, with their feet at `feet`.
fn heroes(feet: Vec3) -> [Character; 3] {
    [Shape::capsule(0.4, 1.8), Shape::cuboid(vec3(0.8, 1.8, 0.8)), Shape::cylinder(0.4, 1.8)]
        .map(|shape| Character::new(99, shape).with_pos(feet + Vec3::Y * 0.9))
}

/// One step of a platformer, in which the player asks for the x and z of `run`.
fn step(world: &Colliders, hero: &mut Character, run: Vec3) {
    hero.velocity = run.with_y(hero.velocity.y - 20.0 * DT);
    world.move_and_slide(hero, DT);
}

fn steps(world: &Colliders, hero: &mut Character, run: Vec3, count: u32) {
    (0..count).for_each(|_| step(world, hero, run));
}

fn vector(rng: &mut Rng, most: f32) -> Vec3 {
    Vec3::from([(); 3].map(|_| rng.range(-most..most)))
}

fn turn(rng: &mut Rng) -> Quat {
    Quat::from_scaled_axis(vector(rng, 2.0))
}

#[track_caller]
fn near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not {expected}");
}

#[track_caller]
fn about(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}
