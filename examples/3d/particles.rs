//! Emitters: a campfire with smoke, a comet's trail, and bursts of sparks and rubble.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
struct Camp {
    angle: f32,
    bursts: u32,
    paused: bool,
}

impl Game for Camp {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("particles")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Camp { angle: 0.0, bursts: 0, paused: false }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.paused ^= input.pressed(Key::T);
        self.angle += if self.paused { 0.0 } else { 2.0 * dt };
        self.bursts += u32::from(input.pressed(Key::Space));
        if input.pressed(Key::Escape) { vec![Command::Quit] } else { vec![] }
    }

    fn view(&self) -> Scene {
        let (yellow, red) = (Color::rgb(2.0, 0.8, 0.1), Color::rgba(1.0, 0.08, 0.0, 0.0));
        let rising = |id: u64| Emitter::new(id).with_area(vec3(0.5, 0.1, 0.5)).with_spread(0.2);
        let flames = rising(1)
            .with_pos(Vec3::Y * 0.25)
            .with_rate(70.0)
            .with_lifetime(0.5..0.9)
            .with_gravity(Vec3::Y * 1.5)
            .with_size([0.3, 0.45, 0.05])
            .with_color([yellow.with_alpha(0.0), yellow.with_alpha(0.4), red])
            .with_softness(0.15)
            .with_additive(true);
        let smoke = rising(2)
            .with_pos(Vec3::Y * 1.2)
            .with_rate(14.0)
            .with_lifetime(2.0..3.0)
            .with_gravity(Vec3::X * 0.3)
            .with_size([0.3, 1.4])
            .with_color([0.0, 0.3, 0.15, 0.0].map(|alpha| Color::gray(0.3).with_alpha(alpha)))
            .with_lit(true);
        let sparks = rising(3)
            .with_bursts(self.bursts, 120)
            .with_velocity(Vec3::Y * 7.0)
            .with_spread(0.6)
            .with_speed(0.4..1.0)
            .with_gravity(Vec3::Y * -6.0)
            .with_size([0.04])
            .with_stretch(0.04)
            .with_color([yellow * 4.0, yellow, red]);
        let rubble = rising(5)
            .with_bursts(self.bursts, 12)
            .with_mesh(Mesh::CUBE)
            .with_velocity(Vec3::Y * 4.0)
            .with_spread(0.7)
            .with_gravity(Vec3::Y * -8.0)
            .with_spin(9.0)
            .with_size([0.1])
            .with_color([Color::hex(0x5a3a24)]);
        let trail = Emitter::trail(4)
            .with_pos(vec3(2.2, 1.0, 0.0))
            .with_size([0.15, 0.0])
            .with_color([Color::rgb(1.0, 3.0, 6.0), Color::rgb(0.1, 0.1, 1.0)]);
        let logs = (0..3).map(|at| {
            let rot = Quat::from_rotation_y(at as f32) * Quat::from_rotation_x(1.5);
            let log = Draw::new(Id::NONE, Mesh::CYLINDER).with_pos(Vec3::Y * 0.1).with_rot(rot);
            log.with_scale(vec3(0.2, 1.2, 0.2)).with_tint(Color::hex(0x5a3a24))
        });
        let ground = Draw::new(Id::NONE, Mesh::PLANE).with_scale(Vec3::splat(200.0));

        let help = Ui::text("Space: sparks   T: stop time   Esc: quit");
        Scene::new(Camera::follow(Vec3::Y * 1.3, vec3(0.0, 1.0, 5.0)))
            .with_clear_color(Color::hex(0x3a4468))
            .with_bloom(Bloom::default())
            .with_time_scale(if self.paused { 0.0 } else { 1.0 })
            .with(Light::ambient(Color::rgb(0.2, 0.25, 0.4)))
            .with(Light::point(Vec3::Y, Color::rgb(12.0, 5.0, 1.5), 8.0))
            .with(ground.with_tint(Color::hex(0x70806a)))
            .with_all(logs)
            .with_all([flames, smoke, sparks, rubble])
            .with(Group::new(1).with_rot(Quat::from_rotation_y(self.angle)).with(trail))
            .with_ui(help.with_margin(16.0, 12.0).with_anchor(Anchor::BottomLeft))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Camp>()
}
