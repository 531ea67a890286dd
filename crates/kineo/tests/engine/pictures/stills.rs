//! Pictures of single Scenes that need assets.

use std::path::Path;

use kineo::prelude::*;
use kineo::testing::{Harness, Picture};
use serde::{Deserialize, Serialize};

pub use crate::others::corpus;

/// Loads a Pack, and shows one Scene.
#[derive(Clone, Serialize, Deserialize)]
pub struct Still {
    assets: Vec<Asset>,
    scene: Scene,
    pub manifest: Manifest,
}

impl Game for Still {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        let still: Still = serde_json::from_str(&config.args()[0]).unwrap();
        let load = Command::load("all", still.assets.clone());
        (still, vec![load])
    }

    /// Shows the Scene that is typed.
    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.scene = serde_json::from_str(input.text()).unwrap();
        vec![]
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.manifest = manifest.clone();
    }

    fn view(&self) -> Scene {
        self.scene.clone()
    }
}

pub fn open(folder: &Path, assets: impl IntoIterator<Item = impl Into<Asset>>) -> Harness<Still> {
    let assets = assets.into_iter().map(Into::into).collect();
    let still = Still { assets, scene: Scene::default(), manifest: Manifest::default() };
    Harness::open(Config::default().with_args([serde_json::to_string(&still).unwrap()]), folder)
        .unwrap()
}

/// With assets that the game made.
pub fn made(assets: impl IntoIterator<Item = Asset>) -> Harness<Still> {
    open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests"), assets)
}

pub fn show(run: &mut Harness<Still>, scene: &Scene) {
    run.step(Input::default().with_text(serde_json::to_string(scene).unwrap()));
}

pub fn picture(run: &mut Harness<Still>, scene: &Scene, side: u32) -> Picture {
    show(run, scene);
    run.screenshot(side, side).unwrap()
}
