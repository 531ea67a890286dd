//! The first program: a Model, a step that changes it, and a view that shows it.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Spinner {
    angle: f32,
}

impl Game for Spinner {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("spinner")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Spinner { angle: 0.0 }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.angle += if input.held(Key::Space) { 4.0 * dt } else { 0.5 * dt };
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let spin = Quat::from_rotation_y(self.angle);
        let cube =
            Draw::new(1, Mesh::CUBE).with_rot(spin.inverse()).with_tint(Color::hex(0x4fa3e0));
        let moon = Draw::new(2, Mesh::SPHERE)
            .with_pos(vec3(2.0, 0.0, 0.0))
            .with_scale(Vec3::splat(0.6))
            .with_tint(Color::hex(0xff7a3c));
        Scene::new(Camera::look_at(vec3(0.0, 2.0, 4.0), Vec3::ZERO))
            .with_clear_color(Color::hex(0x303850))
            .with(Light::ambient(Color::gray(0.2)))
            .with(Light::sun(vec3(-1.0, -2.0, -1.0), Color::gray(3.0)))
            .with(cube)
            .with(Group::new(1).with_rot(spin).with(moon))
            .with_ui(Ui::text("Hold Space: spin faster   Esc: quit").with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Spinner>()
}
