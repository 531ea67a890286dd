//! The viewer of scene files, as a game.

use glam::{Mat4, Vec2, Vec3, vec2};
use kineo_core::{
    Bounds, Command, Config, Game, Input, Key, Launch, Manifest, QueryResults, Scene, Ui,
};
use kineo_graph::builtin::{LightBehaviour, MeshBehaviour, SpriteBehaviour, TileMapBehaviour};
use kineo_graph::{Graph, Handle};
use serde::{Deserialize, Serialize};

use super::framing::around_points;
use super::orbit::Orbit;
use super::pan::Pan;
use super::start::{from_config, window};
use super::viewer::{caption, in_studio};

/// The viewer's own camera.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Free {
    Orbit(Orbit),
    Pan(Pan),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SceneViewer {
    name: String,
    graph: Graph,
    size: (u32, u32),
    free: Free,
    /// Where that started.
    framed: Free,
    /// Whether it looks through the scene's cameras.
    own_cameras: bool,
    captioned: bool,
}

impl SceneViewer {
    /// With `from`, it starts with its own camera at those angles even if the scene has one.
    pub fn new(
        name: &str,
        manifest: &Manifest,
        from: (Vec2, bool),
        size: (u32, u32),
        captioned: bool,
    ) -> Result<SceneViewer, String> {
        let graph = Graph::from_manifest(manifest, name).map_err(|error| error.to_string())?;
        let (solid, flat) = (mesh_corners(&graph, manifest), flat_corners(&graph, manifest));
        let free = match Bounds::around(flat).filter(|_| solid.is_empty()) {
            Some(Bounds { min, max }) => {
                let window = vec2(size.0 as f32, size.1 as f32);
                Free::Pan(Pan::framing(min.truncate(), max.truncate(), window))
            }
            None => {
                let bounds = Bounds::around(solid.iter().copied()).unwrap_or_default();
                let orbit = around_points(bounds, solid.into_iter(), from.0, size);
                Free::Orbit(orbit.map_err(|cause| format!("{name}: {cause}"))?)
            }
        };
        let (name, graph) = (name.into(), Graph::default());
        Ok(SceneViewer { name, graph, size, free, framed: free, own_cameras: !from.1, captioned })
    }

    fn caption(&self, has_cameras: bool) -> Ui {
        let count = self.graph.descendants(self.graph.root()).count() + 1;
        let keys = match self.free {
            _ if has_cameras && self.own_cameras => "C: a free camera",
            Free::Orbit(_) => "Drag: turn   Right drag: move   Wheel: zoom   F: frame",
            Free::Pan(_) => "Drag: move   Wheel: zoom   F: frame",
        };
        let back = if has_cameras && !self.own_cameras { "   C: its own cameras" } else { "" };
        caption([format!("{}: {count} entities", self.name)], format!("{keys}{back}"))
    }
}

/// The corners of a box of a node's own, in the world.
fn corners(
    graph: &Graph,
    node: Handle,
    min: Vec3,
    max: Vec3,
) -> impl Iterator<Item = Vec3> + use<> {
    let matrix = graph.world_matrix(node).unwrap_or(Mat4::IDENTITY);
    let own = kineo_core::math::bounds::corners(Bounds { min, max });
    own.map(|corner| matrix.transform_point3(corner)).into_iter().filter(|point| point.is_finite())
}

fn mesh_corners(graph: &Graph, manifest: &Manifest) -> Vec<Vec3> {
    let boxes = graph.all().flat_map(|(node, it): (_, &MeshBehaviour)| {
        // A built-in mesh, and the stand-in for a missing one, fit a cube of side 1.
        let unit = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) };
        let Bounds { min, max } = manifest.mesh(&it.mesh).map_or(unit, |mesh| mesh.bounds());
        corners(graph, node, min, max)
    });
    boxes.collect()
}

fn flat_corners(graph: &Graph, manifest: &Manifest) -> Vec<Vec3> {
    let sprites = graph.all().map(|(node, it): (_, &SpriteBehaviour)| {
        let whole = manifest.image(&it.image).map_or((1, 1), |image| image.size());
        let texels = it.region.map_or(vec2(whole.0 as f32, whole.1 as f32), |region| region.size());
        let size = it.size.unwrap_or(texels);
        (node, (-it.origin * size, (1.0 - it.origin) * size))
    });
    let maps = graph
        .all::<TileMapBehaviour>()
        .filter_map(|(node, it)| Some((node, it.map().bounds().map(|it| (it.min, it.max))?)));
    let all = sprites.chain(maps);
    all.flat_map(|(node, (min, max))| corners(graph, node, min.extend(0.0), max.extend(0.0)))
        .collect()
}

impl Game for SceneViewer {
    fn launch(config: &Config) -> Launch {
        let SceneViewer { name, size, .. } = from_config(config);
        window(&name, size)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let viewer: Self = from_config(config);
        let load = Command::load("scene", [&viewer.name]);
        (viewer, vec![load])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.graph = Graph::from_manifest(manifest, &self.name).unwrap_or_default();
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.own_cameras ^= input.pressed(Key::C);
        match &mut self.free {
            free if input.pressed(Key::F) => *free = self.framed,
            Free::Orbit(orbit) => orbit.step(input),
            Free::Pan(pan) => pan.steer(input, dt),
        }
        self.graph.step(input, results, dt);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        // Only a game can make the images that the other cameras draw to.
        let mut cameras = self.graph.cameras();
        cameras.retain(|camera| camera.image().is_none());
        let mut scene = match self.free {
            Free::Orbit(orbit) => {
                in_studio(&orbit, self.graph.all::<LightBehaviour>().next().is_none())
            }
            Free::Pan(pan) => Scene::new(pan.camera()),
        };
        if let ([first, others @ ..], true) = (&cameras[..], self.own_cameras) {
            (scene.camera, scene.extra_cameras) = (*first, others.into());
        }
        scene
            .with_all(self.graph.nodes())
            .with_ui(self.captioned.then(|| self.caption(!cameras.is_empty())))
    }
}
