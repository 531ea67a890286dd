//! The sounds and sparks of a race.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::car;
use crate::race::Event;

pub const SOUNDS: [&str; 7] = [
    "beep.flac",
    "crash.flac",
    "engine.wav",
    "fanfare.flac",
    "flag.flac",
    "music.flac",
    "skid.wav",
];
pub const MUSIC: Bus = Bus::named("music");
pub const WORLD: Bus = Bus::named("world");

/// A knock with more impulse than this strikes sparks.
const SPARKING: f32 = 1500.0;
const EARSHOT: f32 = 70.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Feedback {
    sparks: u32,
    spark_pos: Vec3,
}

fn sound(name: &str) -> Play {
    Play::new(Sound::named(name)).with_bus(WORLD)
}

/// These are for one player's ears, so they are no part of the Match.
pub fn flag_taken(by_player: bool) -> Command {
    let flag = sound("flag.flac");
    if by_player { flag } else { flag.with_pitch(0.5).with_gain(0.6) }.into()
}

pub fn fanfare() -> Command {
    sound("fanfare.flac").into()
}

impl Feedback {
    pub fn react(&mut self, event: Event) -> Command {
        let play = match event {
            Event::Count(left) => sound("beep.flac").with_pitch(if left == 0 { 2.0 } else { 1.0 }),
            Event::Knock(pos, impulse) => {
                if impulse > SPARKING {
                    (self.sparks, self.spark_pos) = (self.sparks + 1, pos);
                }
                let force = (impulse / 5000.0).min(1.0).sqrt();
                sound("crash.flac")
                    .with_pos(pos)
                    .with_range(EARSHOT)
                    .with_gain(force)
                    .with_pitch(1.7 - force)
            }
        };
        play.into()
    }

    pub fn sparks(&self) -> Emitter {
        Emitter::new("sparks")
            .with_pos(self.spark_pos)
            .with_cut(true)
            .with_bursts(self.sparks, 24)
            .with_lifetime(0.2..0.6)
            .with_velocity(Vec3::Y * 7.0)
            .with_spread(1.4)
            .with_gravity(Vec3::Y * -12.0)
            .with_size([0.25, 0.05])
            .with_color([Color::rgb(4.0, 2.4, 0.6), Color::rgb(2.0, 0.4, 0.0)])
    }
}

/// What a car gives off, in its own space: the sound of its engine and its tyres, and their smoke.
pub fn of_car(body: &RigidBody) -> [Node; 3] {
    let speaker = |name| {
        Speaker::new(body.id().in_scope(name), Sound::named(name))
            .with_range(EARSHOT)
            .with_bus(WORLD)
    };
    let skid = body.wheels().map(|wheel| wheel.skid()).sum::<f32>()
        * (body.velocity().length() / 20.0).min(0.5);
    let smoke = Emitter::new(body.id())
        .with_pos(vec3(0.0, -0.5, -1.3))
        .with_area(vec3(1.8, 0.0, 0.0))
        .with_rate(skid.min(1.0) * 50.0)
        .with_lifetime(0.4..0.8)
        .with_size([0.5, 1.6])
        .with_color([Color::gray(0.7).with_alpha(0.4), Color::gray(0.7).with_alpha(0.0)]);
    let engine =
        speaker("engine.wav").with_pitch(1.0 + car::speed(body).abs() / 10.0).with_gain(0.4);
    [engine.into(), speaker("skid.wav").with_gain(skid.min(1.0)).into(), smoke.into()]
}
