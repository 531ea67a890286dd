//! The four kinds of Light. A Light's colour carries its intensity, and a Group moves it.

use std::f32::consts::TAU;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const KINDS: [(Key, &str); 4] = [
    (Key::Digit1, "ambient"),
    (Key::Digit2, "sun"),
    (Key::Digit3, "points"),
    (Key::Digit4, "spot"),
];

#[derive(Clone, Serialize, Deserialize)]
struct Lights {
    time: f32,
    on: [bool; 4],
}

impl Game for Lights {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("lights")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Lights { time: 0.0, on: [true, false, true, true] }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.time += dt;
        for (on, (key, _)) in self.on.iter_mut().zip(KINDS) {
            *on ^= input.pressed(key);
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let around =
            |turns: f32, radius: f32| Quat::from_rotation_y(turns * TAU) * Vec3::Z * radius;
        let shapes = [Mesh::CUBE, Mesh::SPHERE, Mesh::CONE, Mesh::CYLINDER, Mesh::CAPSULE];
        let shapes = (0..5).zip(shapes).map(|(at, mesh)| {
            Draw::new(Id::NONE, mesh).with_pos(around(at as f32 / 5.0 + 0.1, 1.6) + Vec3::Y * 0.5)
        });

        // A Light cannot be seen itself, so each has a bulb.
        let mut lamps = Group::new(1).with_rot(Quat::from_rotation_y(self.time * 0.6));
        for (at, color) in (0..3).zip([0xff4030, 0x30ff70, 0x4070ff].map(Color::hex)) {
            let pos = around(at as f32 / 3.0, 3.0) + Vec3::Y * 0.8;
            let bulb = Draw::new(at, Mesh::SPHERE)
                .with_pos(pos)
                .with_scale(Vec3::splat(0.15))
                .with_material(Material::default().with_emissive(color * 4.0));
            lamps = lamps.with(Light::point(pos, color * 6.0, 6.0)).with(bulb);
        }
        let beam =
            Light::spot(Vec3::Y * 5.0, vec3(0.3, -1.0, 0.0), Color::hex(0xffe0b0) * 60.0, 12.0);
        let beam = Group::new(2)
            .with_rot(Quat::from_rotation_y(-self.time))
            .with(beam.with_cone(0.2, 0.26));

        let [ambient, sun, points, spot] = self.on;
        let switches = (1..).zip(KINDS).zip(self.on).map(|((digit, (_, name)), on)| {
            Ui::text(format!("{digit}: {name}")).with_text_color(Color::gray(if on {
                1.0
            } else {
                0.2
            }))
        });
        let help = Ui::row().with_gap(20.0).with_all(switches).with(Ui::text("Esc: quit"));
        Scene::new(Camera::look_at(vec3(0.0, 4.0, 6.0), Vec3::ZERO))
            .with(
                Draw::new(Id::NONE, Mesh::PLANE)
                    .with_scale(Vec3::splat(40.0))
                    .with_tint(Color::gray(0.4)),
            )
            .with_all(shapes)
            .with_all(ambient.then(|| Light::ambient(Color::rgb(0.04, 0.05, 0.08))))
            .with_all(sun.then(|| Light::sun(vec3(1.0, -1.0, -0.6), Color::gray(1.5))))
            .with_all(points.then_some(lamps))
            .with_all(spot.then_some(beam))
            .with_ui(help.with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Lights>()
}
