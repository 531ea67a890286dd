//! Sound: a drone that circles the listener, music that cross-fades, a bell, and effects on buses.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const MUSIC: Bus = Bus::named("music");
const WORLD: Bus = Bus::named("world");
const BELL_AT: Vec3 = vec3(-1.6, 0.6, 0.0);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Yard {
    angle: f32,
    speed: f32,
    music: bool,
    /// Whether the music is the slow second half of the tune.
    calm: bool,
    in_cave: bool,
    under_water: bool,
    paused: bool,
    /// From 1 as the bell is struck down to 0.
    ring: f32,
}

impl Game for Yard {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("sound")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let yard = Yard { angle: 2.2, speed: 1.0, music: true, ..Yard::default() };
        (yard, vec![Command::load("yard", ["bell.flac", "drone.wav", "tune.flac"])])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        if input.pressed(Key::Escape) {
            return vec![Command::Quit];
        }
        self.music ^= input.pressed(Key::M);
        self.calm ^= input.pressed(Key::N);
        self.in_cave ^= input.pressed(Key::C);
        self.under_water ^= input.pressed(Key::W);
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
        vec![Play::new(Sound::named("bell.flac")).with_pos(BELL_AT).with_bus(WORLD).into()]
    }

    fn view(&self) -> Scene {
        // Giving the Speaker a range places it at its Group's origin.
        let hum = Speaker::new(1, Sound::named("drone.wav"))
            .with_range(16.0)
            .with_bus(WORLD)
            .with_pitch(0.7 + 0.3 * self.speed);
        let body = Draw::new(1, Mesh::SPHERE).with_tint(Color::hex(0x40b0a0));
        let drone = Group::new(2).with_pos(vec3(0.0, 1.0, 5.0)).with(body).with(hum);
        let bell = Draw::new(2, Mesh::CONE)
            .with_pos(BELL_AT)
            .with_rot(Quat::from_rotation_z(kineo::math::sin(self.ring * 20.0) * self.ring * 0.4))
            .with_tint(Color::hex(0xffb030));
        let ground = Draw::new(Id::NONE, Mesh::PLANE).with_scale(Vec3::splat(14.0));
        // When one Speaker takes the place of the other, their fades make a cross-fade.
        let tune = |id| Speaker::new(id, Sound::named("tune.flac")).with_fade(1.5).with_bus(MUSIC);
        let calm = tune(3).with_start(2.4).with_loop_region(2.4..4.8).with_pitch(0.5);
        let buses = Buses::default()
            .with_volume(MUSIC, 0.5)
            .with_reverb(WORLD, self.in_cave.then(|| Reverb::new(4.0)))
            .with_low_pass(Bus::MAIN, self.under_water.then_some(400.0))
            .with_paused(Bus::MAIN, self.paused);

        let help = "Space: ring   ↑/↓: the drone's speed   P: pause   Esc: quit\n\
                    M: music   N: other music   C: cave   W: under water";
        Scene::new(Camera::look_at(vec3(0.0, 2.0, 4.0), Vec3::Y * 0.5))
            .with_clear_color(Color::hex(0x303850))
            .with(Light::ambient(Color::gray(0.3)))
            .with(Light::sun(vec3(1.0, -2.0, -1.5), Color::gray(2.5)))
            .with_all([ground.with_tint(Color::hex(0x8890a0)), bell])
            .with(Group::new(1).with_rot(Quat::from_rotation_y(self.angle)).with(drone))
            .with_all(self.music.then(|| if self.calm { calm } else { tune(2) }))
            .with_buses(buses)
            .with_ui(Ui::text(help).with_margin(16.0, 12.0))
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Yard>()
}
