//! Water: `assets/water.wgsl` reads a texture of its own, and the colour and depth of what is under it.

use std::f32::consts::TAU;

use kineo::math::{cos, sin};
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Pond {
    level: f32,
}

/// The slopes of a few waves that fit the image a whole number of times, so that it repeats.
fn ripples() -> ImageData {
    let waves =
        [vec2(2.0, 1.0), vec2(-3.0, 4.0), vec2(7.0, -2.0), vec2(5.0, 9.0), vec2(-11.0, 6.0)];
    let texel = |at: u32| {
        let place = vec2((at % 128) as f32, (at / 128) as f32) / 128.0;
        let slope: Vec2 = waves.iter().map(|it| it.normalize() * sin(it.dot(place) * TAU)).sum();
        [(128.0 + slope.x * 25.0) as u8, (128.0 + slope.y * 25.0) as u8, 255, 255]
    };
    ImageData::new(128, 128, (0..128 * 128).map(texel).collect())
}

impl Game for Pond {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("water")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let assets = [Asset::image("ripples", ripples()), "water.wgsl".into()];
        (Pond { level: 0.0 }, vec![Command::load("pond", assets)])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.level = (self.level + input.axis(Key::Down, Key::Up) * 0.5 * dt).clamp(-1.0, 1.0);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let water = Material::default()
            .with_shader(Shader::named("water.wgsl"))
            .with_shader_textures([Image::named("ripples")])
            .with_params([vec4(0.9, 0.3, 0.22, 0.0)]);
        let plane = |id| Draw::new(id, Mesh::PLANE).with_scale(Vec3::splat(80.0));
        let rocks = (0..14).map(|at| {
            let (turn, size) = (at as f32 * 2.4, 0.7 + (at * 5 % 7) as f32 * 0.22);
            let pos = vec3(cos(turn), 0.0, sin(turn)) * (at as f32).sqrt() * 1.2;
            Draw::new(Id::NONE, Mesh::SPHERE)
                .with_pos(pos.with_y(pos.z * 0.15 - 0.6))
                .with_scale(Vec3::splat(size))
                .with_tint(Color::hex([0x9a8f80, 0xb0603c, 0x6f7d62][at % 3]))
        });
        let bed = plane(1).with_pos(Vec3::Y * -0.7).with_rot(Quat::from_rotation_x(-0.17));
        let sky = Sky::gradient(Color::hex(0x4a80d0), Color::hex(0xd8e8f4), Color::hex(0x807060));
        Scene::new(Camera::look_at(vec3(0.0, 3.6, 8.0), vec3(0.0, 0.0, 1.0)).with_fov_y(0.8))
            .with_sky(sky.with_light(0.8))
            .with(Light::sun(vec3(1.0, -1.4, 0.6), Color::gray(2.6)))
            .with(bed.with_tint(Color::hex(0xd8c08c)))
            .with_all(rocks)
            .with(plane(2).with_pos(Vec3::Y * self.level).with_material(water))
            .with_ui(Ui::text("Up/Down: the tide   Esc: quit").with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Pond>()
}
