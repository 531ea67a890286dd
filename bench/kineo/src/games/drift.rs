//! Cubes that drift, and cubes that never move: `moving`, `moving-120`, `packed`, `static`, `big`,
//! `churn` and `shadows`.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use super::{count, lit_scene, plain_launch, scene_name, turning_camera};
use crate::placement::{STEP_HZ, Turnover, place, velocity};

#[derive(Clone, Serialize, Deserialize)]
struct Body {
    id: u64,
    pos: Vec3,
    velocity: Vec3,
}

impl Body {
    fn new(index: usize) -> Body {
        Body { id: index as u64, pos: place(index).into(), velocity: velocity(index).into() }
    }

    fn draw(&self) -> Draw {
        Draw::new(self.id, Mesh::CUBE).with_pos(self.pos)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Drift {
    steps: u32,
    still: Option<Shared>,
    bodies: Vec<Body>,
    shadows: bool,
    churns: bool,
    is_packed: bool,
    steps_to_a_frame: u32,
}

/// At kineo's default rate there are two.
pub fn steps_to_a_frame(scene: &str) -> u32 {
    if scene == "moving-120" { Launch::default().step_hz() / STEP_HZ } else { 1 }
}

impl Game for Drift {
    fn launch(config: &Config) -> Launch {
        plain_launch().with_step_hz(STEP_HZ * steps_to_a_frame(scene_name(config)))
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (count, name) = (count(config), scene_name(config));
        let moving = match name {
            "static" => 0,
            "big" => count / 100,
            _ => count,
        };
        let bodies = (0..moving).map(Body::new).collect();
        let scenery = (moving..count)
            .map(|index| Draw::new(Id::NONE, Mesh::CUBE).with_pos(place(index).into()));
        let still = (moving < count).then(|| Shared::new(scenery));
        let (shadows, churns) = (name == "shadows", name == "churn");
        let (is_packed, steps_to_a_frame) = (name == "packed", steps_to_a_frame(name));
        (Drift { steps: 0, still, bodies, shadows, churns, is_packed, steps_to_a_frame }, vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.bodies.iter_mut().for_each(|body| body.pos += body.velocity * dt);
        if self.churns {
            let turnover = Turnover::new(self.steps, self.bodies.len());
            self.bodies = turnover.apply(&self.bodies, turnover.added.clone().map(Body::new));
        }
        self.steps += 1;
        vec![]
    }

    fn view(&self) -> Scene {
        let camera = turning_camera(self.steps / self.steps_to_a_frame);
        let scene = lit_scene(camera, self.shadows).with_all(self.still.clone());
        if self.is_packed {
            let cubes = self.bodies.iter().map(|body| Instance::new(body.id).with_pos(body.pos));
            return scene.with(Instances::new(Draw::new("cubes", Mesh::CUBE)).with_all(cubes));
        }
        scene.with_all(self.bodies.iter().map(Body::draw))
    }
}
