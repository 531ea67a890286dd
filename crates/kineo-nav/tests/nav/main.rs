//! Navigation, through the values that a game uses.

mod baking;
mod corpus;
mod crowds;
mod grids;
mod meshes;
#[path = "../../../../tools/corpus.rs"]
mod others;
mod storing;

use glam::{Vec2, Vec3, vec2};
use kineo_assets::Library;
use kineo_collide::Collisions;
use kineo_core::{Bounds2d, Collider, Collider2d, Colliders, Node, Scene, Shape, Shape2d};
use kineo_nav::NavMesh2d;

const DT: f32 = 1.0 / 60.0;

fn world(nodes: impl IntoIterator<Item = impl Into<Node>>) -> Colliders {
    thread_local!(static BUILT_IN: Library = Library::default());
    let scene = Scene::default().with_all(nodes);
    BUILT_IN.with(|library| Collisions::default().answer(scene.into(), library)).colliders().clone()
}

/// A box between two corners.
fn block(min: [f32; 3], max: [f32; 3]) -> Collider {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    Collider::new(1, Shape::cuboid(max - min)).with_pos((min + max) * 0.5)
}

fn wall(min: [f32; 2], max: [f32; 2]) -> Collider2d {
    let (min, max) = (Vec2::from(min), Vec2::from(max));
    Collider2d::new(1, Shape2d::rectangle(max - min)).with_pos((min + max) * 0.5)
}

fn rectangle([left, bottom]: [f32; 2], [right, top]: [f32; 2]) -> [Vec2; 4] {
    [vec2(left, bottom), vec2(right, bottom), vec2(right, top), vec2(left, top)]
}

/// A square room from the origin.
fn room(side: f32, radius: f32, walls: impl IntoIterator<Item = Collider2d>) -> NavMesh2d {
    let bounds = Bounds2d { min: Vec2::ZERO, max: Vec2::splat(side) };
    NavMesh2d::bake(&world(walls), bounds, radius, u32::MAX)
}

#[track_caller]
fn assert_near(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found}, not {expected}");
}
