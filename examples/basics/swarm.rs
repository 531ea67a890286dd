//! Instances: 5,000 darts that circle over 10,000 blades of grass. Space shows the swarm in 2D.

use std::f32::consts::{FRAC_PI_2, TAU};

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Dart {
    pos: Vec3,
    velocity: Vec3,
    tint: Color,
}

#[derive(Clone, Serialize, Deserialize)]
struct Swarm {
    darts: Vec<Dart>,
    /// What never changes is cheaper still in a Shared.
    grass: Shared,
    is_flat: bool,
}

const MIDDLE: Vec3 = Vec3::new(0.0, 3.0, 0.0);

fn grass(rng: &mut Rng) -> Instances {
    let blade = Draw::new(Id::NONE, Mesh::CONE).with_scale(vec3(0.08, 0.5, 0.08));
    let blades = (0..10_000).map(|_| {
        Instance::default()
            .with_pos(vec3(rng.range(-9.0..9.0), 0.2, rng.range(-9.0..9.0)))
            .with_rot(Quat::from_rotation_z(rng.range(-0.3..0.3)))
            .with_tint(Color::gray(rng.range(0.5..1.0)))
    });
    Instances::new(blade.with_tint(Color::hex(0x70b040)).with_shadow(false)).with_all(blades)
}

impl Game for Swarm {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("swarm")
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let rng = &mut Rng::new(config.seed());
        let dart = |_| {
            let (turn, reach) = (Quat::from_rotation_y(rng.range(0.0..TAU)), rng.range(1.5..6.0));
            Dart {
                pos: MIDDLE + turn * vec3(reach, rng.range(-1.0..1.0), 0.0),
                velocity: turn * vec3(0.0, rng.range(-0.5..0.5), reach * 0.6),
                tint: Color::rgb(1.0, reach / 8.0, 0.05),
            }
        };
        let darts = (0..5000).map(dart).collect();
        (Swarm { darts, grass: Shared::new([grass(rng)]), is_flat: false }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.is_flat ^= input.pressed(Key::Space);
        for dart in &mut self.darts {
            dart.velocity += (MIDDLE - dart.pos) * 0.5 * dt;
            dart.pos += dart.velocity * dt;
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let help = Ui::text("Space: 2D or 3D").with_anchor(Anchor::Bottom).with_padding(8.0, 8.0);
        let darts = self.darts.iter().enumerate();
        if self.is_flat {
            let dot = Sprite::new("darts", Image::WHITE).with_size(Vec2::splat(3.0));
            let dots = darts.map(|(at, dart)| {
                Instance2d::new(at)
                    .with_pos(vec2(dart.pos.x, dart.pos.z) * 40.0)
                    .with_tint(dart.tint)
            });
            let dots = Instances2d::new(dot).with_all(dots);
            return Scene::new(Camera2d::default()).with(dots).with_ui(help);
        }
        // The template lays the cone along +z, and each copy turns that to where it is going.
        let cone = Draw::new("darts", Mesh::CONE)
            .with_rot(Quat::from_rotation_x(FRAC_PI_2))
            .with_scale(vec3(0.05, 0.2, 0.05));
        let cones = darts.map(|(at, dart)| {
            let rot = Quat::from_rotation_arc(Vec3::Z, dart.velocity.normalize());
            Instance::new(at).with_pos(dart.pos).with_rot(rot).with_tint(dart.tint)
        });
        let ground = Draw::new(Id::NONE, Mesh::CUBE).with_scale(vec3(18.5, 0.01, 18.5));
        Scene::new(Camera::look_at(vec3(0.0, 6.0, 12.0), Vec3::Y * 1.5))
            .with(Light::ambient(Color::gray(0.3)))
            .with(Light::sun(vec3(-1.0, -3.0, -1.0), Color::gray(3.0)))
            .with(ground.with_tint(Color::hex(0x507838)))
            .with(self.grass.clone())
            .with(Instances::new(cone).with_all(cones))
            .with_ui(help)
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Swarm>()
}
