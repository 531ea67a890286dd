//! Stands in for `audio` in a build without the feature `sound`.

#![allow(missing_docs, reason = "`audio` has them")]

use kineo_assets::Library;
use kineo_core::{Play, Scene, Speaker, Warnings};

#[derive(Default)]
pub struct Audio {}

fn warn(warnings: &mut Warnings) {
    warnings.warn("sound-off", 0, || {
        "the game is built without sound; turn on kineo's feature `sound`".into()
    });
}

impl Audio {
    pub fn on_device() -> Audio {
        Audio {}
    }

    pub fn off_line() -> Audio {
        Audio {}
    }

    pub fn is_open(&self) -> bool {
        false
    }

    pub fn play<'a>(
        &mut self,
        plays: impl IntoIterator<Item = &'a Play>,
        _: &Scene,
        _: &Library,
        warnings: &mut Warnings,
    ) {
        plays.into_iter().for_each(|_| warn(warnings));
    }

    pub fn would_change(&mut self, _: &Scene) -> bool {
        false
    }

    pub fn follow(
        &mut self,
        speakers: &[Speaker],
        _: &Scene,
        _: f64,
        _: &Library,
        warnings: &mut Warnings,
    ) {
        speakers.iter().for_each(|_| warn(warnings));
    }

    pub fn stop_speakers(&mut self) {}

    #[cfg(target_family = "wasm")]
    pub fn pull(&mut self, _: u32, _: &mut [[f32; 2]]) {}

    pub fn mix(&mut self, count: usize, samples: &mut Vec<[f32; 2]>) {
        samples.resize(samples.len() + count, [0.0; 2]);
    }
}
