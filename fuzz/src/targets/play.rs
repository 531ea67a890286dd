//! Does with a Graph or some Nodes what the host would, short of the GPU.

use glam::{Vec2, Vec3};
use kineo_assets::Library;
use kineo_collide::Collisions;
use kineo_core::serial::encoding::{decode, encode};
use kineo_core::{Camera, Camera2d, Input, Launch, Scene, Warnings};
use kineo_core::{Query, Query2d, Shape, Shape2d};
use kineo_graph::Graph;
use kineo_stage::Stage;

/// Saves it and reads it back; then steps and shows it.
pub fn graph(mut graph: Graph, library: &Library) {
    let saved = encode(&graph).unwrap();
    assert_eq!(encode(&decode::<Graph>(&saved).unwrap()).unwrap(), saved);
    graph.warnings();
    let mut view = || {
        graph.step(&Input::default(), &Default::default(), 0.125);
        let mut scene = Scene::default().with_all(graph.nodes());
        scene.extra_cameras = graph.cameras();
        scene.extra_cameras.truncate(2);
        scene
    };
    scenes([view(), view()], library);
    let children = Vec::from_iter(graph.children(graph.root()));
    children.into_iter().for_each(|child| drop(graph.leave(child, graph.root())));
}

/// Makes the frame between two Scenes, in space and in the plane, and asks the second some Queries.
pub fn scenes(scenes: [Scene; 2], library: &Library) {
    let [first, second] = scenes.map(|scene| {
        scene.with_extra_camera(Camera2d::default()).with_extra_camera(Camera::default())
    });
    let second = second
        .with_query(Query::ray(Vec3::splat(5.0), Vec3::NEG_ONE, 100.0))
        .with_query(Query::overlap(Shape::sphere(2.0), Vec3::ZERO))
        .with_query(Query2d::ray(Vec2::new(-20.0, 20.0), Vec2::new(1.0, -1.0), 200.0))
        .with_query(Query2d::overlap(Shape2d::circle(24.0), Vec2::ZERO));
    let (mut stage, warnings) = (Stage::new(&Launch::default(), first), &mut Warnings::default());
    let second = std::sync::Arc::new(second);
    stage.advance(second.clone());
    stage.frame(0.5, (64, 64), library, warnings);
    let mut collisions = Collisions::default();
    collisions.answer(second, library);
    collisions.warn(library, warnings);
}
