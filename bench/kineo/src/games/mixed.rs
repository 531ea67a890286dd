//! A little of everything: a field of cubes that move, collide and cast shadows, all in view, with
//! a health bar over every tenth. The first is the hero, who asks the Queries.

use std::f32::consts::TAU;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use super::{count, lit_scene, plain_launch};
use crate::placement::{SIZE, STEP_HZ, field_eye, field_place, field_side, velocity};

const HERO: u64 = 0;
/// There are this many rays, and as many overlaps.
const PROBES: u32 = 8;

#[derive(Clone, Serialize, Deserialize)]
pub struct Mixed {
    /// Each one's position and velocity.
    bodies: Vec<(Vec3, Vec3)>,
    /// All that the Queries have found.
    found: usize,
}

impl Mixed {
    pub const STEPS_TO_A_FRAME: u32 = 2;

    fn queries(hero: Vec3) -> impl Iterator<Item = Query> {
        let probes = (0..PROBES).flat_map(move |slot| {
            let dir = Quat::from_rotation_y(TAU * slot as f32 / PROBES as f32) * Vec3::X;
            [
                Query::ray(hero, dir, 50.0).with_slot(slot),
                Query::overlap(Shape::sphere(2.0), hero + dir * 5.0).with_slot(PROBES + slot),
            ]
        });
        probes.map(|query| query.with_owner(HERO)).chain([Query::contacts(HERO)])
    }
}

impl Game for Mixed {
    fn launch(_: &Config) -> Launch {
        plain_launch().with_step_hz(STEP_HZ * Mixed::STEPS_TO_A_FRAME)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let count = count(config);
        let mut bodies: Vec<(Vec3, Vec3)> = (0..count)
            .map(|at| (field_place(at, count).into(), Vec3::from(velocity(at)).with_y(0.0)))
            .collect();
        // A game's list is in no order of place, which would flatter an index.
        Rng::new(config.seed()).shuffle(&mut bodies);
        (Mixed { bodies, found: 0 }, vec![])
    }

    fn step(&mut self, _: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.found += results.all_hits().len() + results.contacts().len();
        let reach = Vec3::splat(field_side(self.bodies.len()) / 2.0);
        for (pos, velocity) in &mut self.bodies {
            *pos += *velocity * dt;
            *velocity = Vec3::select(pos.abs().cmpgt(reach), velocity.copysign(-*pos), *velocity);
        }
        vec![]
    }

    fn view(&self) -> Scene {
        let camera = Camera::look_at(field_eye(self.bodies.len()).into(), Vec3::ZERO);
        let places = || (0..).zip(self.bodies.iter().map(|(pos, _)| *pos));
        let hero = self.bodies.first().map_or(Vec3::ZERO, |(pos, _)| *pos);
        let lamp = |x: f32| Light::point(hero + vec3(x, 3.0, 0.0), Color::gray(20.0), 15.0);
        let collider = |(id, pos): (u64, Vec3)| Collider::new(id, Shape::default()).with_pos(pos);
        let mut scene = lit_scene(camera, true)
            .with_all([lamp(-5.0), lamp(5.0)])
            .with_all(places().map(|(id, pos)| Draw::new(id, Mesh::CUBE).with_pos(pos)))
            .with_all(places().map(collider))
            .with_queries(Mixed::queries(hero));
        scene.ui.extend(self.bodies.iter().step_by(10).filter_map(|(pos, _)| {
            let at = camera.to_screen(*pos + Vec3::Y, vec2(SIZE.0 as f32, SIZE.1 as f32))?;
            let bar = Ui::row().with_width(4.0).with_height(1.0).with_margin(at.x, at.y);
            Some(bar.with_background(Color::rgb(0.1, 0.8, 0.2)))
        }));
        scene
    }
}
