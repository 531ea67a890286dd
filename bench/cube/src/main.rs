//! The one-cube game whose build time, size and start are measured.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Cube;

impl Game for Cube {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Cube, vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::new(Camera::look_at(vec3(0.0, 2.0, 6.0), Vec3::ZERO))
            .with(Light::directional(Vec3::NEG_Z, Color::gray(3.0)))
            .with(Draw::new(1, Mesh::CUBE))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Cube>()
}
