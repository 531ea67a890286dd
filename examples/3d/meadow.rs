//! An add-on at work: `kineo-meadow` brings a Custom node and a WGSL material of its own.

use kineo::math::{cos, sin};
use kineo::prelude::*;
use kineo_meadow::Grass;
use serde::{Deserialize, Serialize};

const PATCHES: u16 = 24;
const BALL: f32 = 0.5;

#[derive(Clone, Serialize, Deserialize)]
struct Meadow {
    scenery: Shared,
    ball: Pose,
    velocity: Vec3,
    /// How long the ball has wandered by itself, until the player rolls it.
    wandered: Option<f32>,
    gale: bool,
    patches: bool,
}

/// The ground, trees and far hills.
fn scenery() -> Shared {
    let shape = |mesh, pos, scale, color| {
        Draw::new(Id::NONE, mesh).with_pos(pos).with_scale(scale).with_tint(Color::hex(color))
    };
    let mut rng = Rng::new(5);
    let ground = shape(Mesh::PLANE, Vec3::ZERO, Vec3::splat(2000.0), 0x4c6c28);
    let mut draws = vec![ground.with_shadow(false)];
    for at in 0..60 {
        let way = Quat::from_rotation_y(at as f32 * 2.4) * Vec3::Z;
        let (foot, tall) = (way * (14.0 + at as f32 * 0.8), rng.range(4.0..7.0));
        let trunk = vec3(0.07, 0.6, 0.07) * tall;
        draws.push(shape(Mesh::CYLINDER, foot + Vec3::Y * 0.29 * tall, trunk, 0x604830));
        for _ in 0..5 {
            let out = vec3(rng.range(-0.22..0.22), rng.range(0.55..0.9), rng.range(-0.22..0.22));
            let size = vec3(1.0, 0.8, 1.0) * rng.range(0.35..0.55) * tall;
            let color = [0x5c8c34, 0x749c38, 0x4c7c34][rng.below(3)];
            draws.push(shape(Mesh::SPHERE, foot + out * tall, size, color));
        }
        if at % 2 == 0 {
            let hill = vec3(240.0, rng.range(25.0..70.0), 240.0);
            let hill = shape(Mesh::SPHERE, way * rng.range(230.0..420.0), hill, 0x587c48);
            draws.push(hill.with_shadow(false));
        }
    }
    Shared::new(draws)
}

impl Game for Meadow {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("meadow").with_shadow_map_size(1024)
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let meadow = Meadow {
            scenery: scenery(),
            ball: Pose::new(Vec3::Y * BALL, Quat::IDENTITY),
            velocity: Vec3::ZERO,
            wandered: Some(0.0),
            gale: false,
            patches: false,
        };
        (meadow, vec![Command::load("meadow", kineo_meadow::assets())])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.gale ^= input.pressed(Key::Space);
        self.patches ^= input.pressed(Key::B);
        let keys = vec3(input.axis(Key::A, Key::D), 0.0, input.axis(Key::W, Key::S));
        self.wandered = self.wandered.filter(|_| keys == Vec3::ZERO).map(|time| time + dt);
        let wander = |time: f32| vec3(cos(time * 0.5), 0.0, -sin(time * 0.5)) * 2.0;
        let wanted = self.wandered.map_or(keys.normalize_or_zero() * 4.0, wander);
        self.velocity += (wanted - self.velocity) * 3.0 * dt;

        let edge = Vec3::splat(f32::from(PATCHES) * Grass::SIDE / 4.0);
        let moved = (self.ball.pos + self.velocity * dt).clamp(-edge, edge) - self.ball.pos;
        let roll = Quat::from_scaled_axis(Vec3::Y.cross(moved) / BALL);
        self.ball = Pose::new(self.ball.pos + moved, (roll * self.ball.rot).normalize());
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let grass = Grass::default()
            .with_wind(vec2(0.9, 0.3) * if self.gale { 1.0 } else { 0.5 })
            .with_walker(self.ball.pos.with_y(0.3), 1.3);
        let ball = Draw::new(1, Mesh::SPHERE)
            .with_tint(Color::hex(0xe84830))
            .with_material(Material::default().with_roughness(0.35));
        let stripe = Draw::new(2, Mesh::CYLINDER).with_scale(vec3(1.005, 0.16, 1.005));

        let haze = Color::rgb(0.95, 0.82, 0.62);
        let help = Ui::text("WASD: roll   Space: gale   B: patches   Esc: quit")
            .with_padding(16.0, 10.0)
            .with_background(Color::BLACK.with_alpha(0.5));
        Scene::new(Camera::follow(self.ball.pos + Vec3::Y * 0.6, vec3(0.0, 0.9, 5.0)))
            .with_sky(Sky::gradient(Color::rgb(0.1, 0.3, 0.8), haze, haze))
            .with_fog(Fog::exponential(haze, 0.003))
            .with_quality(Quality::default().with_shadow_distance(45.0))
            .with(Light::ambient(Color::rgb(0.34, 0.42, 0.52)))
            .with(Light::sun(vec3(1.0, -0.62, 0.1), Color::rgb(5.6, 4.4, 2.8)))
            .with(self.scenery.clone())
            .with_all(grass.field("grass", PATCHES))
            .with(Group::new(1).with_pose(self.ball).with(ball).with(stripe))
            .with_debug(self.patches.then_some(DebugView::Custom))
            .with_ui(help.with_anchor(Anchor::Bottom))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Meadow>()
}
