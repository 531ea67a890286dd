//! Cars. All go at one speed, in convoys a block apart, and the convoys of crossing roads are half
//! a block out of step; so they never meet, and one number says where every car is.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::plan::{Block, PITCH, Plan, sides};
use crate::props::{glowing, slab};

const SPEED: f32 = 11.0;
/// From a road's centre line to the middle of a lane.
const LANE: f32 = 2.8;
/// Cars are put in the Scene within about this distance of a camera.
const REACH: f32 = 200.0;
/// Headlights shine within this distance of a camera.
const BEAMS: f32 = 70.0;
const PAINTS: [u32; 6] = [0xf0b820, 0xc03028, 0xe0e0e0, 0x2858a8, 0x30343c, 0x388068];

#[derive(Clone, Serialize, Deserialize)]
pub struct Traffic {
    plan: Plan,
    /// A car in each paint.
    models: Vec<Shared>,
    /// The whole blocks that the convoys have gone, and the metres since.
    laps: i32,
    metres: f32,
}

/// The cars that set out along one side of a block when `metres` was last 0.
struct Convoy {
    /// It stays the same from block to block.
    name: (usize, Block),
    middle: Pose,
}

impl Traffic {
    pub fn new(plan: Plan) -> Traffic {
        let models = PAINTS.iter().map(|paint| model(Color::hex(*paint))).collect();
        Traffic { plan, models, laps: 0, metres: 0.0 }
    }

    pub fn step(&mut self, dt: f32) {
        self.metres += SPEED * dt;
        if self.metres >= PITCH {
            self.metres -= PITCH;
            self.laps = (self.laps + 1) % self.plan.span().len() as i32;
        }
    }

    /// Cars that leave the city come back in at its other side.
    fn wrap(&self, block: i32) -> i32 {
        let span = self.plan.span();
        (block - span.start).rem_euclid(span.len() as i32) + span.start
    }

    /// `way` counts quarter turns from +z.
    fn convoy(&self, (x, z): Block, way: usize) -> Convoy {
        let (east, south) = [(0, 1), (1, 0), (0, -1), (-1, 0)][way];
        let junction =
            vec3((x + i32::from(east < 0)) as f32, 0.0, (z + i32::from(south < 0)) as f32);
        let along = self.metres - if east == 0 { 0.0 } else { PITCH / 2.0 };
        let lane = Pose::new(vec3(-LANE, 0.0, along), Quat::IDENTITY);
        let origin = (self.wrap(x - east * self.laps), self.wrap(z - south * self.laps));
        Convoy { name: (way, origin), middle: sides(junction * PITCH)[way].compose(lane) }
    }

    /// Whether the convoys have just moved on by a block, when some jump across the city.
    fn jumped(&self) -> bool {
        self.metres < 0.5
    }

    /// Follows one convoy from above.
    pub fn camera(&self) -> Camera {
        let block = (0, self.wrap(-self.laps));
        Camera::follow(self.convoy(block, 2).middle.pos, vec3(-4.0, 46.0, 30.0))
            .with_cut(self.jumped() && block.1 == self.plan.span().end - 1)
    }

    pub fn cars(&self, watched: &[Vec3]) -> Vec<Group> {
        let mut cars = Vec::new();
        let span = self.plan.span();
        for block in self.plan.blocks_near(watched, REACH) {
            let at_edge =
                [block.0, block.1].iter().any(|at| [span.start, span.end - 1].contains(at));
            for way in 0..4 {
                let Convoy { name: (way, origin), middle } = self.convoy(block, way);
                let mut rng = self.plan.rng(["south", "east", "north", "west"][way], origin);
                for place in [0.0, -8.5, 8.5] {
                    let (id, ahead) = (rng.next_u64(), place + rng.range(-1.2..1.2));
                    let model = &self.models[rng.below(self.models.len())];
                    if place != 0.0 && rng.chance(0.55) {
                        continue;
                    }
                    let pose = middle.compose(Pose::new(Vec3::Z * ahead, Quat::IDENTITY));
                    let near = watched.iter().any(|point| point.distance(pose.pos) < BEAMS);
                    let car = Group::new(id).with_pose(pose).with_cut(at_edge && self.jumped());
                    cars.push(car.with(model.clone()).with_all(near.then(beam)));
                }
            }
        }
        cars
    }
}

fn beam() -> Light {
    Light::spot(vec3(0.0, 0.9, 2.2), vec3(0.0, -0.2, 1.0), Color::rgb(150.0, 140.0, 110.0), 14.0)
        .with_cone(0.15, 0.5)
}

fn model(paint: Color) -> Shared {
    let part = |at, size, color| slab(Pose::IDENTITY, at, size, color);
    let gloss = Material::default().with_roughness(0.35);
    let mut parts = vec![
        part(vec3(0.0, 0.6, 0.0), vec3(1.8, 0.6, 4.2), paint).with_material(gloss),
        part(vec3(0.0, 1.1, -0.3), vec3(1.56, 0.56, 2.1), Color::gray(0.03)).with_material(gloss),
        part(vec3(0.0, 1.4, -0.3), vec3(1.6, 0.08, 2.14), paint).with_material(gloss),
    ];
    for side in [-1.0, 1.0] {
        for (end, light) in [(1.0, Color::rgb(7.0, 6.4, 4.8)), (-1.0, Color::rgb(4.0, 0.06, 0.04))]
        {
            let (axle, wheel) = (vec3(side * 0.82, 0.31, end * 1.3), vec3(0.24, 0.58, 0.62));
            parts.push(part(axle, wheel, Color::gray(0.01)).with_shadow(false));
            parts.push(glowing(part(
                vec3(side * 0.6, 0.7, end * 2.1),
                vec3(0.4, 0.16, 0.06),
                light,
            )));
        }
    }
    Shared::new(parts)
}
