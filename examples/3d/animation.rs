//! An Animator fades between clips and tells when a blow lands, and a sword hangs from a joint.
//!
//! To try another character and sky: `scripts/run animation --assets DIR -- MODEL SKY`. Any
//! further arguments name nodes of the model to hide, such as spare weapons.

use kineo::ClipInfo;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const HERO: u64 = 1;
const HAND: &str = "Hand.R";

#[derive(Clone, Default, Serialize, Deserialize)]
struct Yard {
    model: String,
    sky: String,
    hidden: Vec<String>,
    /// What makes the model 1.4 tall.
    scale: f32,
    armed: bool,
    animator: Animator,
    /// Idle, walk, run and attack.
    clips: Option<[ClipInfo; 4]>,
    heading: f32,
    flash: f32,
    hits: u32,
}

impl Game for Yard {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("animation")
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let arg =
            |at: usize, default: &str| config.args().get(at).map_or(default.into(), String::clone);
        let yard = Yard {
            model: arg(0, "fox.glb"),
            sky: arg(1, "sky.hdr"),
            hidden: config.args().iter().skip(2).cloned().collect(),
            scale: 1.0,
            heading: 1.0,
            ..Yard::default()
        };
        let sword = config.assets().iter().find(|name| *name == "sword.glb");
        let load = Command::load("yard", [&yard.model, &yard.sky].into_iter().chain(sword));
        (yard, vec![load])
    }

    fn loaded(&mut self, _pack: &str, manifest: &Manifest) {
        let Some(hero) = manifest.mesh(&self.model) else { return };
        self.scale = 1.4 / hero.bounds().size().y;
        self.armed = hero.node(HAND).is_some() && manifest.mesh("sword.glb").is_some();
        self.animator = Animator::new(hero.clips());
        // Your own game knows its clips, and can say `animator.play("Walk", 0.2)`.
        self.clips = hero.clips().first().map(|first| {
            ["Idle", "Walk", "Run", "Attack"].map(|word| {
                let starting = hero.clips().iter().find(|clip| clip.name().starts_with(word));
                let holding = hero.clips().iter().find(|clip| clip.name().contains(word));
                starting.or(holding).unwrap_or(first).clone()
            })
        });
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.heading += input.axis(Key::D, Key::A) * 3.0 * dt;
        self.flash = (self.flash - 4.0 * dt).max(0.0);
        if let Some([idle, walk, run, attack]) = &self.clips {
            let attacking = self.animator.is_playing(attack.id()) && !self.animator.finished();
            if input.pressed(Key::Space) {
                self.animator.play_once(attack.id(), 0.1);
            } else if !attacking {
                let gait = if input.held(Key::ShiftLeft) { run } else { walk };
                self.animator.play(if input.held(Key::W) { gait } else { idle }.id(), 0.25);
            }
            self.animator.advance(dt);
            if attacking && self.animator.crossed(attack.duration() / 2.0) {
                (self.hits, self.flash) = (self.hits + 1, 1.0);
            }
        }
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let hero = Draw::new(HERO, Mesh::named(&self.model))
            .with_scale(Vec3::splat(self.scale))
            .with_hidden(&self.hidden)
            .with_animation(self.animator.animation());
        let sword =
            Group::new(2).with_joint(HERO, HAND).with(Draw::new(2, Mesh::named("sword.glb")));
        let target = Draw::new(3, Mesh::CAPSULE)
            .with_pos(vec3(0.0, 0.45, 1.2))
            .with_rot(Quat::from_rotation_x(0.4 * self.flash))
            .with_scale(vec3(0.6, 0.9, 0.6))
            .with_tint(Color::hex(0xd8b060))
            .with_overlay(Color::WHITE.with_alpha(self.flash));
        let turntable = Group::new(1).with_rot(Quat::from_rotation_y(self.heading));
        let floor = Draw::new(4, Mesh::CYLINDER)
            .with_pos(Vec3::NEG_Y * 0.1)
            .with_scale(vec3(3.4, 0.2, 3.4));

        let help = format!(
            "W: walk   Shift+W: run   Space: attack   A/D: turn   Esc: quit   Hits: {}",
            self.hits
        );
        let help =
            Ui::text(help).with_padding(16.0, 10.0).with_background(Color::BLACK.with_alpha(0.6));
        Scene::new(Camera::look_at(vec3(0.0, 1.1, 3.0), Vec3::Y * 0.75).with_fov_y(0.8))
            .with_sky(Sky::image(Image::named(&self.sky)).with_light(0.8))
            .with(Light::sun(vec3(3.0, -2.0, -2.0), Color::hex(0xffe8c8) * 2.5))
            .with(floor.with_tint(Color::hex(0x9a9488)))
            .with(turntable.with(hero).with_all(self.armed.then_some(sword)).with(target))
            .with_ui(help.with_anchor(Anchor::Bottom))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Yard>()
}
