//! The benchmark's games. They are ordinary ones, on the public API.
//!
//! Unit cubes lie evenly in a cube of side 1,000, and the camera turns slowly at its centre.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

pub const HALF_SIDE: f32 = 500.0;

/// The number of objects, which is the game's first argument.
pub fn count(config: &Config) -> usize {
    config.args().first().and_then(|count| count.parse().ok()).unwrap_or(0)
}

pub fn random_vector(rng: &mut Rng, size: f32) -> Vec3 {
    vec3(rng.range(-size..size), rng.range(-size..size), rng.range(-size..size))
}

pub fn plain_launch() -> Launch {
    Launch::default().with_size(640, 360).with_msaa(1).with_step_hz(60)
}

pub fn empty_scene(time: f32, shadow: bool) -> Scene {
    let ahead = Quat::from_rotation_y(time * 0.1) * Vec3::NEG_Z;
    Scene::new(Camera::look_at(Vec3::ZERO, ahead))
        .with(Light::directional(vec3(-1.0, -2.0, -1.5), Color::gray(3.0)).with_shadow(shadow))
}

#[derive(Clone, Serialize, Deserialize)]
struct Body {
    id: u64,
    pos: Vec3,
    velocity: Vec3,
}

impl Body {
    fn new(id: u64, rng: &mut Rng) -> Body {
        Body { id, pos: random_vector(rng, HALF_SIDE), velocity: random_vector(rng, 2.0) }
    }

    fn draw(&self) -> Draw {
        Draw::new(self.id, Mesh::CUBE).with_pos(self.pos)
    }
}

/// Cubes that drift, and cubes that never move. The game's second argument names the variant.
#[derive(Clone, Serialize, Deserialize)]
pub struct Drift {
    time: f32,
    still: Option<Shared>,
    bodies: Vec<Body>,
    shadows: bool,
    churns: bool,
    rng: Rng,
    next_id: u64,
}

impl Drift {
    /// Removes 1% of the bodies, and adds as many, at random places in the list.
    fn churn(&mut self) {
        let count = self.bodies.len();
        let mut places = |most: usize| {
            let mut places: Vec<usize> = (0..count / 100).map(|_| self.rng.below(most)).collect();
            places.sort_unstable();
            places
        };
        // Sorted places, each moved on by its rank, are all different.
        let (removed, added) = (places(count - count / 100), places(count - count / 100));
        let mut removed = removed.iter().enumerate().map(|(rank, place)| place + rank).peekable();
        let kept =
            self.bodies.iter().enumerate().filter(|(at, _)| removed.next_if_eq(at).is_none());
        let mut added = added.into_iter().peekable();
        let mut bodies = Vec::with_capacity(count);
        for (at, (_, body)) in kept.enumerate() {
            while added.next_if_eq(&at).is_some() {
                bodies.push(Body::new(self.next_id, &mut self.rng));
                self.next_id += 1;
            }
            bodies.push(body.clone());
        }
        self.bodies = bodies;
    }
}

impl Game for Drift {
    fn launch(_: &Config) -> Launch {
        plain_launch()
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (mut rng, count, name) = (
            Rng::new(config.seed()),
            count(config) as u64,
            config.args().get(1).map(String::as_str),
        );
        let moving = match name {
            Some("static") => 0,
            Some("big") => count / 100,
            _ => count,
        };
        let bodies = (0..moving).map(|id| Body::new(id, &mut rng)).collect();
        let scenery = (moving..count)
            .map(|_| Draw::new(Id::NONE, Mesh::CUBE).with_pos(random_vector(&mut rng, HALF_SIDE)));
        let still = (moving < count).then(|| Shared::new(scenery));
        let (shadows, churns) = (name == Some("shadows"), name == Some("churn"));
        (Drift { time: 0.0, still, bodies, shadows, churns, rng, next_id: moving }, vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.time += dt;
        self.bodies.iter_mut().for_each(|body| body.pos += body.velocity * dt);
        if self.churns {
            self.churn();
        }
        vec![]
    }

    fn view(&self) -> Scene {
        empty_scene(self.time, self.shadows)
            .with_all(self.still.clone())
            .with_all(self.bodies.iter().map(Body::draw))
    }
}

/// Turning Groups, each a cube and ten children.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hierarchy {
    time: f32,
    hubs: Vec<Hub>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Hub {
    pose: Pose,
    /// Its turn in one step.
    turn: Quat,
    /// Its own cube's place, which is its origin, and its children's.
    cubes: [Vec3; 11],
}

impl Game for Hierarchy {
    fn launch(_: &Config) -> Launch {
        plain_launch()
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let rng = &mut Rng::new(config.seed());
        let hub = |_| Hub {
            pose: Pose::new(random_vector(rng, HALF_SIDE), Quat::IDENTITY),
            turn: Quat::from_scaled_axis(random_vector(rng, 1.0) / 60.0),
            cubes: std::array::from_fn(
                |at| if at == 0 { Vec3::ZERO } else { random_vector(rng, 5.0) },
            ),
        };
        (Hierarchy { time: 0.0, hubs: (0..count(config)).map(hub).collect() }, vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.time += dt;
        self.hubs.iter_mut().for_each(|hub| hub.pose.rot = (hub.turn * hub.pose.rot).normalize());
        vec![]
    }

    fn view(&self) -> Scene {
        empty_scene(self.time, false).with_all(self.hubs.iter().enumerate().map(|(id, hub)| {
            let cube = |(at, pos): (usize, &Vec3)| {
                Draw::new((id * 11 + at) as u64, Mesh::CUBE).with_pos(*pos)
            };
            Group::new(id as u64)
                .with_pose(hub.pose)
                .with_all(hub.cubes.iter().enumerate().map(cube))
        }))
    }
}
