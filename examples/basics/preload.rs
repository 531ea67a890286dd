//! A loading screen: preload a Pack in the background, load it when it is ready, and unload it.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const PACK: &str = "island";
const FILES: [&str; 3] = ["island.glb", "crate.glb", "sky.hdr"];

#[derive(Clone, Serialize, Deserialize)]
enum Screen {
    Empty,
    Loading { progress: f32 },
    Island { angle: f32 },
}

impl Game for Screen {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("preload")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Screen::Loading { progress: 0.0 }, vec![Command::preload(PACK, FILES)])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        if input.pressed(Key::Escape) {
            return vec![Command::Quit];
        }
        match self {
            Screen::Empty if input.pressed(Key::Space) => {
                *self = Screen::Loading { progress: 0.0 };
                return vec![Command::preload(PACK, FILES)];
            }
            Screen::Empty => {}
            // Unloading also cancels a Preload that is still under way.
            _ if input.pressed(Key::Space) => {
                *self = Screen::Empty;
                return vec![Command::unload(PACK)];
            }
            Screen::Loading { progress } => {
                // These files are so small that the bar is held back, or it could not be seen.
                *progress = input.progress(PACK).unwrap_or(0.0).min(*progress + 2.0 * dt);
                if *progress == 1.0 {
                    return vec![Command::load(PACK, FILES)];
                }
            }
            Screen::Island { angle } => *angle += 0.2 * dt,
        }
        vec![]
    }

    fn loaded(&mut self, _pack: &str, _: &Manifest) {
        *self = Screen::Island { angle: 0.0 };
    }

    fn view(&self) -> Scene {
        let blank = Scene::default().with_clear_color(Color::hex(0x303850));
        let (scene, help) = match *self {
            Screen::Empty => (blank, "Space: preload   Esc: quit"),
            Screen::Loading { progress } => {
                (blank.with_ui(bar(progress)), "Space: cancel   Esc: quit")
            }
            Screen::Island { angle } => (island(angle), "Space: unload   Esc: quit"),
        };
        scene.with_ui(Ui::text(help).with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn bar(progress: f32) -> Ui {
    let strip = |width: f32, color| {
        Ui::row()
            .with_width(width)
            .with_height(16.0)
            .with_corner_radius(8.0)
            .with_background(Color::hex(color))
    };
    Ui::column()
        .with_anchor(Anchor::Center)
        .with_gap(8.0)
        .with(Ui::text(format!("Loading… {:.0}%", progress * 100.0)))
        .with(strip(400.0, 0x101420).with(strip(400.0 * progress, 0xffb030)))
}

fn island(angle: f32) -> Scene {
    Scene::new(Camera::follow(Vec3::Y * 0.3, Quat::from_rotation_y(angle) * vec3(0.0, 3.5, 13.0)))
        .with_sky(Sky::image(Image::named("sky.hdr")).with_light(0.8))
        .with(Light::sun(vec3(3.0, -2.0, -2.0), Color::hex(0xffe8c8) * 3.0))
        .with(Draw::new(1, Mesh::named("island.glb")))
        .with(Draw::new(2, Mesh::named("crate.glb")).with_pos(vec3(-3.5, 0.0, 3.0)))
}

fn main() -> std::process::ExitCode {
    kineo::run::<Screen>()
}
