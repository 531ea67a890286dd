//! Cubes that drift, and cubes that never move: `moving`, `static`, `big`, `churn` and `shadows`.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use super::{count, lit_scene, plain_launch, turning_camera};
use crate::placement::{Turnover, place, velocity};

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
}

impl Game for Drift {
    fn launch(_: &Config) -> Launch {
        plain_launch()
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (count, name) = (count(config), config.args().get(1).map(String::as_str));
        let moving = match name {
            Some("static") => 0,
            Some("big") => count / 100,
            _ => count,
        };
        let bodies = (0..moving).map(Body::new).collect();
        let scenery = (moving..count)
            .map(|index| Draw::new(Id::NONE, Mesh::CUBE).with_pos(place(index).into()));
        let still = (moving < count).then(|| Shared::new(scenery));
        let (shadows, churns) = (name == Some("shadows"), name == Some("churn"));
        (Drift { steps: 0, still, bodies, shadows, churns }, vec![])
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
        lit_scene(turning_camera(self.steps), self.shadows)
            .with_all(self.still.clone())
            .with_all(self.bodies.iter().map(Body::draw))
    }
}
