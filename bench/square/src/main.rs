//! The one-square game whose build time is measured.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Square;

impl Game for Square {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Square, vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::new(Camera2d::default())
            .with(Sprite::new(1, Image::WHITE).with_size(Vec2::splat(100.0)))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Square>()
}
