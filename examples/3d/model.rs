//! Models from files: `init` loads a Pack, and `loaded` reads its Manifest.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const FILES: [&str; 4] = ["crate.glb", "fox.glb", "sword.glb", "island.glb"];

#[derive(Clone, Serialize, Deserialize)]
struct Exhibit {
    mesh: Mesh,
    bounds: Bounds,
    label: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Gallery {
    exhibits: Vec<Exhibit>,
    shown: usize,
    angle: f32,
}

impl Game for Gallery {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("model")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Gallery::default(), vec![Command::load("gallery", FILES)])
    }

    fn loaded(&mut self, _pack: &str, manifest: &Manifest) {
        for name in FILES {
            // A file that failed is drawn as a magenta cube, and the game goes on.
            let cube = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) };
            let (bounds, label) = match manifest.mesh(name) {
                Some(info) => (info.bounds(), format!("{name}: {} triangles", info.triangles())),
                None => (cube, manifest.error(name).map(ToString::to_string).unwrap_or_default()),
            };
            self.exhibits.push(Exhibit { mesh: Mesh::named(name), bounds, label });
        }
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.angle += 0.6 * dt;
        self.shown = (self.shown + usize::from(input.pressed(Key::Space))) % FILES.len();
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let Exhibit { mesh, bounds, label } = &self.exhibits[self.shown];
        // Whatever its size, it is fitted to a ball of diameter 2. Each has an id of its own, so
        // that one does not slide into the place and size of the next.
        let scale = 2.0 / bounds.size().length();
        let model = Draw::new(self.shown as u64, *mesh)
            .with_pos(-bounds.center() * scale)
            .with_scale(Vec3::splat(scale));

        let sky = Sky::gradient(Color::hex(0xb0d0ff), Color::hex(0xe8e0d8), Color::hex(0x8088a0));
        let help = format!("{label}\nSpace: next model   Esc: quit");
        Scene::new(Camera::look_at(vec3(0.0, 1.2, 3.0), Vec3::ZERO).with_fov_y(0.65))
            .with_sky(sky.with_light(0.7).with_brightness(0.4))
            .with(Light::sun(vec3(3.0, -2.0, -2.0), Color::gray(3.0)))
            .with(Group::new(1).with_rot(Quat::from_rotation_y(self.angle)).with(model))
            .with_ui(Ui::text(help).with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Gallery>()
}
