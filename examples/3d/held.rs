//! An overlay camera keeps a sword out of a wall, and a depth test shows who is behind that.

use kineo::math::sin;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const HANDS: u32 = 1 << 1;

#[derive(Clone, Serialize, Deserialize)]
struct Duel {
    /// From the wall.
    distance: f32,
    has_overlay: bool,
    time: f32,
}

impl Game for Duel {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("held")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let load = Command::load("duel", ["sword.glb", "crate.glb"]);
        (Duel { distance: 2.5, has_overlay: true, time: 0.0 }, vec![load])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.distance = (self.distance + input.axis(Key::W, Key::S) * 2.0 * dt).clamp(0.4, 5.0);
        self.has_overlay ^= input.pressed(Key::Space);
        self.time += dt;
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let eye = vec3(0.0, 1.2, self.distance);
        let camera = Camera::look_at(eye, eye - Vec3::Z);
        let sword = Draw::new(1, Mesh::named("sword.glb"))
            .with_pos(eye + vec3(0.3, -0.25, -0.5))
            .with_rot(Quat::from_rotation_x(0.7) * Quat::from_rotation_y(-2.9))
            .with_shadow(false);
        let wall = Draw::new(2, Mesh::named("crate.glb")).with_scale(Vec3::splat(2.0));
        let rival =
            |id| Draw::new(id, Mesh::CAPSULE).with_pos(vec3(4.0 * sin(self.time), 1.0, -4.0));
        let hidden = Material::default().with_unlit(true).with_depth_test(DepthTest::Hidden);
        let help = Ui::text("W/S: walk   Space: overlay on and off   Esc: quit");
        let scene = Scene::new(camera)
            .with_clear_color(Color::hex(0x90b8e0))
            .with(Light::ambient(Color::gray(0.5)))
            .with(Light::sun(vec3(-1.0, -2.0, -1.5), Color::gray(2.0)))
            .with(
                Draw::new(3, Mesh::PLANE)
                    .with_scale(Vec3::splat(60.0))
                    .with_tint(Color::hex(0x90a870)),
            )
            .with_all([wall.with_pos(Vec3::NEG_Z), rival(4)])
            .with(
                rival(5).with_tint(Color::hex(0xff4030)).with_material(hidden.with_depth_bias(1.0)),
            )
            .with_ui(help.with_margin(16.0, 12.0));
        match self.has_overlay {
            true => scene
                .with_extra_camera(camera.with_near(0.01).with_far(2.0).with_overlay(HANDS))
                .with(sword.with_camera_layers(HANDS)),
            false => scene.with(sword),
        }
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Duel>()
}
