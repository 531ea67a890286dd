//! Sound: a drone that circles the listener, music on a bus, and a bell.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const MUSIC: Bus = Bus::named("music");
const BELL_AT: Vec3 = vec3(-1.6, 0.6, 0.0);

#[derive(Clone, Serialize, Deserialize)]
struct Yard {
    angle: f32,
    speed: f32,
    music: bool,
    paused: bool,
    /// From 1 as the bell is struck down to 0.
    ring: f32,
}

impl Game for Yard {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("sound")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let yard = Yard { angle: 2.2, speed: 1.0, music: true, paused: false, ring: 0.0 };
        (yard, vec![Command::load("yard", ["bell.flac", "drone.wav", "tune.flac"])])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        if input.pressed(Key::Escape) {
            return vec![Command::Quit];
        }
        self.music ^= input.pressed(Key::M);
        self.paused ^= input.pressed(Key::P);
        if self.paused {
            return vec![];
        }
        self.speed = (self.speed + input.axis(Key::Down, Key::Up) * dt).clamp(0.0, 3.0);
        self.angle += self.speed * dt;
        self.ring = (self.ring - dt).max(0.0);
        if !input.pressed(Key::Space) {
            return vec![];
        }
        self.ring = 1.0;
        vec![Play::new(Sound::named("bell.flac")).with_pos(BELL_AT).into()]
    }

    fn view(&self) -> Scene {
        // Giving the Speaker a range places it at its Group's origin.
        let hum = Speaker::new(1, Sound::named("drone.wav"))
            .with_range(16.0)
            .with_pitch(0.7 + 0.3 * self.speed);
        let body = Draw::new(1, Mesh::SPHERE).with_tint(Color::hex(0x40b0a0));
        let drone = Group::new(2).with_pos(vec3(0.0, 1.0, 5.0)).with(body).with(hum);
        let bell = Draw::new(2, Mesh::CONE)
            .with_pos(BELL_AT)
            .with_rot(Quat::from_rotation_z(kineo::math::sin(self.ring * 20.0) * self.ring * 0.4))
            .with_tint(Color::hex(0xffb030));
        let ground = Draw::new(Id::NONE, Mesh::PLANE).with_scale(Vec3::splat(14.0));
        let buses = Buses::default()
            .with_volume(MUSIC, if self.music { 0.5 } else { 0.0 })
            .with_paused(Bus::MAIN, self.paused);

        let help = "Space: ring   ↑/↓: the drone's speed   M: music   P: pause   Esc: quit";
        Scene::new(Camera::look_at(vec3(0.0, 2.0, 4.0), Vec3::Y * 0.5))
            .with_clear_color(Color::hex(0x303850))
            .with(Light::ambient(Color::gray(0.3)))
            .with(Light::sun(vec3(1.0, -2.0, -1.5), Color::gray(2.5)))
            .with_all([ground.with_tint(Color::hex(0x8890a0)), bell])
            .with(Group::new(1).with_rot(Quat::from_rotation_y(self.angle)).with(drone))
            .with(Speaker::new(2, Sound::named("tune.flac")).with_bus(MUSIC))
            .with_buses(buses)
            .with_ui(Ui::text(help).with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Yard>()
}
