//! The stage's behaviour, seen through the Frame that tests read.

mod customs;
mod instances;
mod interpolation;
mod lights;
mod output;
mod particles;
mod reference;
mod shared;
mod views;
mod visibility;

use kineo_assets::Library;
use kineo_core::{Launch, Node, Scene, Warnings};

use crate::Stage;
use crate::inspect::{Frame, inspect};

fn scene(nodes: impl IntoIterator<Item = impl Into<Node>>) -> Scene {
    Scene::default().with_all(nodes)
}

fn still(scene: &Scene) -> Frame {
    Frame::between(scene, scene, 1.0)
}

fn halfway_with(launch: Launch, previous: Scene, current: Scene) -> Frame {
    let mut stage = Stage::new(&launch, previous);
    stage.advance(current);
    inspect(&mut stage, 0.5, launch.size(), &Library::default(), &mut Warnings::default())
}

fn codes(frame: &Frame) -> Vec<&str> {
    frame.warnings().iter().map(|warning| warning.code()).collect()
}
