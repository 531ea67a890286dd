//! A Material changes the surfaces of one Draw: from smooth to rough, from paint to metal.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const COLORS: [u32; 4] = [0xf0b040, 0xe04848, 0x48a0e8, 0xf0f0f0];

#[derive(Clone, Default, Serialize, Deserialize)]
struct Materials {
    color: usize,
    flash: f32,
    time: f32,
}

impl Game for Materials {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("materials")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Materials::default(), vec![Command::load("sky", ["sky.hdr"])])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.time += dt;
        self.color = (self.color + usize::from(input.pressed(Key::C))) % COLORS.len();
        self.flash = if input.pressed(Key::Space) { 1.0 } else { (self.flash - 3.0 * dt).max(0.0) };
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let color = Color::hex(COLORS[self.color]);
        let ball = |column: u32, row: u32, material: Material| {
            Draw::new(Id::new("ball", row * 6 + column), Mesh::SPHERE)
                .with_pos(vec3(column as f32 - 2.5, 1.0 - row as f32, 0.0) * 1.25)
                .with_tint(color)
                .with_material(material)
                .with_overlay(Color::WHITE.with_alpha(self.flash))
        };
        let plain = Material::default();
        let rough = |column: u32| plain.with_roughness(column as f32 / 5.0);

        let help =
            "Metal, paint; unlit, glowing, faded, textured\nC: colour   Space: flash   Esc: quit";
        Scene::new(Camera::look_at(vec3(0.0, 0.2, 9.0), Vec3::Y * 0.2).with_fov_y(0.55))
            // Metal shows only what it reflects, so it needs a sky that lights.
            .with_sky(
                Sky::image(Image::named("sky.hdr"))
                    .with_light(1.0)
                    .with_brightness(0.3)
                    .with_yaw(self.time * 0.05),
            )
            .with_bloom(Bloom::default())
            .with(Light::directional(vec3(3.0, -2.0, -2.0), Color::gray(1.5)))
            .with_all((0..6).map(|column| ball(column, 0, rough(column).with_metallic(1.0))))
            .with_all((0..6).map(|column| ball(column, 1, rough(column))))
            .with(ball(1, 2, plain.with_unlit(true)))
            .with(ball(2, 2, plain.with_emissive(color * 3.0)))
            .with(ball(3, 2, rough(1)).with_tint(color.with_alpha(0.35)))
            .with(ball(4, 2, plain.with_texture(Image::named("sky.hdr"))).with_tint(Color::WHITE))
            .with_ui(Ui::text(help).with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Materials>()
}
