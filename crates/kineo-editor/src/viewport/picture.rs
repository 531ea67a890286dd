//! The Scene that the engine draws behind the UI.

use std::sync::Arc;

use egui::Rect;
use glam::{vec2, vec3};
use kineo_core::{Collider, Collider2d, Color, DebugView, Light, Line, Node, Scene, Sky};
use kineo_graph::builtin::{
    LightBehaviour, RigidBody2dBehaviour, RigidBodyBehaviour, shape_of, shape_of_2d,
};
use kineo_graph::editing::mirror;
use kineo_graph::{Graph, Handle};
use kineo_host::tooling::catch;

use super::{Settings, Viewport, markers};
use crate::level::Level;
use crate::project::Project;

const MOST_BODIES: usize = 500;

fn with_sky(scene: Scene) -> Scene {
    let sky = Sky::gradient(Color::rgb(0.9, 0.95, 1.1), Color::gray(0.8), Color::gray(0.45));
    scene.with_sky(sky.with_brightness(0.15).with_light(0.55))
}

fn sun() -> Light {
    Light::directional(vec3(-0.4, -0.8, -0.5), Color::gray(2.0))
}

/// With light of its own.
pub fn lit(scene: Scene) -> Scene {
    with_sky(scene).with(sun())
}

/// Colliders in the shape of an entity's bodies, which have none until a game runs.
fn bodies(graph: &Graph, node: Handle) -> Vec<Node> {
    let mut all: Vec<Node> = Vec::new();
    if let Some(body) = graph.behaviour::<RigidBodyBehaviour>(node) {
        let parts = [(&body.shape, Default::default())]
            .into_iter()
            .chain(body.parts.iter().map(|it| (&it.0, it.1)));
        all.extend(parts.map(|(shape, pose)| {
            Collider::new(0, shape_of(shape)).with_pos(pose.pos).with_rot(pose.rot).into()
        }));
    }
    if let Some(body) = graph.behaviour::<RigidBody2dBehaviour>(node) {
        let parts = [(&body.shape, vec2(0.0, 0.0), 0.0)]
            .into_iter()
            .chain(body.parts.iter().map(|it| (&it.0, it.1, it.2)));
        all.extend(parts.map(|(shape, pos, turn)| {
            Collider2d::new(0, shape_of_2d(shape)).with_pos(pos).with_rotation(turn).into()
        }));
    }
    all.iter_mut().for_each(|it| mirror::place(graph, node, it));
    all
}

impl Viewport {
    /// With the lines that go with it. `window` is all of the window, in points.
    pub fn scene(
        &mut self,
        level: &mut Level,
        project: &mut Project,
        settings: &Settings,
        window: Rect,
    ) -> (Arc<Scene>, Vec<Line>) {
        let (lens, graph) = (self.lens(), &level.mirror.graph);
        let [corner, size] = [lens.rect.min.to_vec2(), lens.rect.size()]
            .map(|it| it / window.size())
            .map(|it| vec2(it.x, it.y));
        let mut scene =
            Scene::new(lens.camera.with_viewport(corner, size)).with_clear_color(Color::gray(0.03));
        scene.nodes = catch(|| Ok(graph.nodes())).unwrap_or_else(|panic| {
            project.warnings.warn("view-panicked", 0, || {
                format!("the scene is not shown, as a behaviour's view {panic}")
            });
            Vec::new()
        });
        if !lens.view.is_flat {
            scene = with_sky(scene).with_all(
                graph.all::<LightBehaviour>().next().is_none().then(|| sun().with_shadow(true)),
            );
        }
        let mut lines = Vec::from_iter(
            markers::ground(&lens).take_while(|_| settings.shows_grid && !lens.view.is_flat),
        );
        if !settings.shows_colliders {
            return (scene.into(), lines);
        }
        let planes = lens.planes(lens.rect);
        let bodies = level
            .mirror
            .index
            .marked_within(&planes, graph)
            .take(MOST_BODIES)
            .flat_map(|node| bodies(graph, node));
        let scene = Arc::new(scene.with_all(bodies).with_debug([DebugView::Colliders]));
        let seen = (level.mirror.revision, lens.view);
        if self.outlines.0 != Some(seen) {
            self.collisions.answer(scene.clone(), &project.library);
            self.outlines = (Some(seen), self.collisions.outlines(scene.clone()));
        }
        lines.extend(&self.outlines.1);
        (scene, lines)
    }
}
