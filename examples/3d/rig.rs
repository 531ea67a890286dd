//! A blend by speed, a layer for the upper body, a head that follows a firefly, and feet that find
//! the ground by IK.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const FOX: Mesh = Mesh::named("fox.glb");
const GAITS: [(&str, f32); 3] = [("Idle", 0.0), ("Walk", 1.0), ("Run", 2.0)];
const LEGS: [[&str; 3]; 2] = [["Thigh.L", "Shin.L", "Foot.L"], ["Thigh.R", "Shin.R", "Foot.R"]];

#[derive(Clone, Default, Serialize, Deserialize)]
struct Stage {
    legs: Animator,
    arms: Animator,
    speed: f32,
    tilt: f32,
    time: f32,
    /// Where each foot belongs on the tilted board.
    feet: [Vec3; 2],
}

impl Stage {
    fn clips(&self) -> Animation {
        let arms = AnimationLayer::new(self.arms.animation()).with_mask(["Chest"]);
        self.legs.animation().with_layer(arms)
    }

    /// It crouches as the board tilts, so that the lower foot still reaches.
    fn fox(&self, animation: Animation) -> Draw {
        Draw::new(1, FOX).with_pos(Vec3::NEG_Y * 0.1 * self.tilt.abs()).with_animation(animation)
    }
}

impl Game for Stage {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("rig")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (
            Stage { tilt: 0.4, ..Stage::default() },
            vec![Command::load("stage", ["fox.glb", "sky.hdr"])],
        )
    }

    fn loaded(&mut self, _pack: &str, manifest: &Manifest) {
        let clips = manifest.mesh("fox.glb").map_or(&[][..], |fox| fox.clips());
        (self.legs, self.arms) = (Animator::new(clips), Animator::new(clips));
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.time += dt;
        self.speed = (self.speed + input.axis(Key::Down, Key::Up) * dt).clamp(0.0, 2.0);
        self.tilt = (self.tilt + input.axis(Key::Right, Key::Left) * dt).clamp(-0.6, 0.6);
        self.legs.play_blend(GAITS, self.speed, 0.0);
        if input.pressed(Key::Space) {
            self.arms.play_once("Attack", 0.1);
        } else if self.arms.finished() {
            self.arms.stop(0.2);
        }
        self.legs.advance(dt);
        self.arms.advance(dt);

        let on_level_ground = Draw::new(1, FOX).with_animation(self.clips());
        let foot =
            |[.., foot]: [&str; 3]| results.joint(&on_level_ground, foot).unwrap_or_default();
        self.feet = LEGS.map(|leg| Quat::from_rotation_z(self.tilt) * foot(leg).pos);
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let firefly =
            Quat::from_rotation_y(Vec2::from_angle(self.time).y * 1.2) * vec3(0.0, 1.3, 0.9);
        let mut animation =
            self.clips().with_look_at(LookAt::new("Head", firefly).with_max_angle(1.0));
        if self.time > 0.0 {
            for (leg, foot) in LEGS.into_iter().zip(self.feet) {
                animation = animation.with_ik(TwoBoneIk::new(leg, foot));
            }
        }
        let tilt = Quat::from_rotation_z(self.tilt);
        let board = Draw::new(2, Mesh::CUBE).with_pos(tilt * Vec3::NEG_Y * 0.05).with_rot(tilt);
        let glow = Material::default().with_emissive(Color::rgb(6.0, 5.0, 1.0));
        let firefly = Draw::new(3, Mesh::SPHERE).with_pos(firefly).with_scale(Vec3::splat(0.06));

        let help = "Up/Down: speed   Left/Right: tilt   Space: attack   Esc: quit";
        let help =
            Ui::text(help).with_padding(16.0, 10.0).with_background(Color::BLACK.with_alpha(0.6));
        Scene::new(Camera::look_at(vec3(0.6, 1.0, 2.8), Vec3::Y * 0.6).with_fov_y(0.8))
            .with_sky(Sky::image(Image::named("sky.hdr")).with_light(0.8))
            .with(Light::sun(vec3(3.0, -2.0, -2.0), Color::hex(0xffe8c8) * 2.5))
            .with(board.with_scale(vec3(1.6, 0.1, 1.2)).with_tint(Color::hex(0x9a9488)))
            .with(self.fox(animation))
            .with(firefly.with_material(glow))
            .with_ui(help.with_anchor(Anchor::Bottom))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Stage>()
}
