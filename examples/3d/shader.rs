//! A material in WGSL: `assets/lava.wgsl` moves the vertices and colours the surface, and the
//! engine lights and shadows the result. Each Draw gives it parameters of its own.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const SWELL: f32 = 0.1;

#[derive(Clone, Serialize, Deserialize)]
struct Lava {
    cracks: f32,
    paused: bool,
}

impl Game for Lava {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("shader")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Lava { cracks: 0.25, paused: false }, vec![Command::load("lava", ["lava.wgsl"])])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.cracks = (self.cracks + input.axis(Key::Down, Key::Up) * 0.5 * dt).clamp(0.03, 1.0);
        self.paused ^= input.pressed(Key::Space);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let glows = [vec3(0.2, 1.6, 5.0), vec3(6.0, 1.3, 0.1), vec3(1.0, 4.0, 0.3)];
        let balls = (0..).zip(glows).map(|(at, glow)| {
            let lava = Material::default()
                .with_shader(Shader::named("lava.wgsl"))
                .with_params([glow.extend(0.0), vec4(SWELL, self.cracks, 0.0, 0.0)])
                .with_displacement(SWELL);
            Draw::new(at, Mesh::SPHERE)
                .with_pos(vec3(at as f32 * 2.0 - 2.0, 0.95, 0.0))
                .with_rot(Quat::from_rotation_y(at as f32 * 2.0))
                .with_scale(Vec3::splat(1.5))
                .with_tint(Color::gray(0.08))
                .with_material(lava)
        });
        let floor = Draw::new(Id::NONE, Mesh::PLANE).with_scale(Vec3::splat(60.0));
        Scene::new(Camera::look_at(vec3(0.0, 2.6, 4.6), Vec3::Y * 0.7).with_fov_y(0.8))
            .with_time_scale(if self.paused { 0.0 } else { 1.0 })
            .with_bloom(Bloom::default())
            .with_fog(Fog::linear(Color::BLACK, 5.0, 14.0))
            .with(Light::ambient(Color::gray(0.2)))
            .with(Light::sun(vec3(1.0, -2.0, -0.3), Color::gray(2.5)))
            .with(floor.with_tint(Color::gray(0.15)))
            .with_all(balls)
            .with_ui(Ui::text("Up/Down: cracks   Space: pause   Esc: quit").with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Lava>()
}
