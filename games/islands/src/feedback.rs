//! What each Event sounds, feels and looks like.

use kineo::math::pow;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Event;
use crate::assets::{WORLD_BUS, sound};

/// An Emitter has to stay in the Scene for the longest frame, or its burst could be missed.
const BURST_SECONDS: f32 = 0.3;
/// The semitones by which coins that are taken in a row climb: a pentatonic scale.
const SCALE: [f32; 6] = [0.0, 2.0, 4.0, 7.0, 9.0, 12.0];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Feedback {
    /// The latest Events, each with its number and its age.
    recent: Vec<(u32, Event, f32)>,
    count: u32,
    /// How many coins were taken in a row, and the seconds since the last.
    streak: usize,
    pub since_coin: Option<f32>,
}

impl Feedback {
    pub fn age(&mut self, dt: f32) {
        self.recent.iter_mut().for_each(|(_, _, age)| *age += dt);
        self.recent.retain(|(_, _, age)| *age < BURST_SECONDS);
        self.since_coin = self.since_coin.map(|seconds| seconds + dt);
    }

    /// Gives the Event's sound, and its rumble if there is a pad to shake.
    pub fn react(&mut self, event: Event, pad: Option<usize>) -> Vec<Command> {
        self.count += 1;
        self.recent.push((self.count, event, 0.0));
        let once = |name: &str| Play::new(sound(name)).with_bus(WORLD_BUS);
        // No two footsteps in a row are quite alike.
        let varied = 0.92 + 0.04 * (self.count * 3 % 5) as f32;
        let (play, strength, seconds) = match event {
            Event::Stepped(_) => (once("footstep").with_pitch(varied), 0.0, 0.0),
            Event::Jumped(_) => (once("jump").with_pitch(varied), 0.0, 0.0),
            Event::Landed(_, speed) => {
                (once("land").with_gain(speed.min(16.0) / 16.0), speed.min(20.0) / 70.0, 0.06)
            }
            Event::Bounced(_) => (once("spring"), 0.6, 0.15),
            Event::Cracked(pos) => (once("crumble").with_pos(pos).with_gain(1.3), 0.25, 0.5),
            Event::Coin(_) => {
                (once("coin").with_gain(0.7).with_pitch(self.next_coin_pitch()), 0.0, 0.0)
            }
            Event::Gem(_) => (once("gem"), 0.3, 0.25),
            Event::Stomped(pos) => (once("stomp").with_pos(pos).with_gain(1.2), 0.55, 0.1),
            Event::Hurt(_) => (once("hurt"), 1.0, 0.25),
            Event::Tumbled(_) => (once("fall"), 0.0, 0.0),
            Event::Checkpoint(pos) => (once("checkpoint").with_pos(pos).with_gain(1.3), 0.2, 0.2),
            Event::Won(_) => (once("fanfare"), 0.5, 0.8),
        };
        let rumble =
            pad.filter(|_| strength > 0.0).map(|pad| Command::rumble(pad, strength, seconds));
        [play.into()].into_iter().chain(rumble).collect()
    }

    fn next_coin_pitch(&mut self) -> f32 {
        let in_a_row = self.since_coin.replace(0.0).is_some_and(|seconds| seconds < 0.6);
        self.streak = if in_a_row { self.streak + 1 } else { 0 };

        pow(2.0, SCALE[self.streak.min(SCALE.len() - 1)] / 12.0)
    }

    pub fn emitters(&self) -> impl Iterator<Item = Emitter> {
        self.recent.iter().filter_map(|&(number, event, _)| burst(Id::new("burst", number), event))
    }
}

fn burst(id: Id, event: Event) -> Option<Emitter> {
    let dust = |pos: Vec3, count: u32, speed: f32, size: f32| {
        let color = Color::hex(0xfff6e2);
        Emitter::new(id)
            .with_pos(pos + Vec3::Y * 0.1)
            .with_bursts(1, count)
            .with_area(vec3(0.3, 0.0, 0.3))
            .with_velocity(Vec3::Y * speed)
            .with_spread(1.6)
            .with_drag(6.0)
            .with_lifetime(0.3..0.55)
            .with_size([size * 0.5, size, size * 1.1])
            .with_color([color.with_alpha(0.75), color.with_alpha(0.45), color.with_alpha(0.0)])
    };
    let sparks = |pos: Vec3, count: u32, speed: f32, color: u32| {
        Emitter::new(id)
            .with_pos(pos)
            .with_bursts(1, count)
            .with_image(Image::named("ui/spark.png"))
            .with_velocity(Vec3::Y * speed)
            .with_spread(3.1)
            .with_speed(0.5..1.0)
            .with_drag(4.0)
            .with_spin(5.0)
            .with_lifetime(0.06 * speed + 0.1..0.12 * speed + 0.1)
            .with_size([0.25, 0.4, 0.0])
            .with_color([Color::gray(2.0), Color::hex(color) * 1.8])
    };
    Some(match event {
        Event::Stepped(pos) => dust(pos, 2, 1.0, 0.35),
        Event::Jumped(pos) => dust(pos, 7, 2.5, 0.45),
        Event::Landed(pos, speed) => dust(pos, 12, 2.0 + speed * 0.2, 0.55),
        Event::Bounced(pos) => sparks(pos, 14, 6.0, 0xffb0a0),
        Event::Cracked(pos) => {
            dust(pos, 16, 2.0, 0.7).with_area(vec3(2.4, 0.0, 2.4)).with_gravity(Vec3::Y * -9.0)
        }
        Event::Coin(pos) => sparks(pos, 7, 4.0, 0xffc53d),
        Event::Gem(pos) => sparks(pos, 40, 8.0, 0x50d0ff),
        Event::Stomped(pos) => dust(pos - Vec3::Y * 0.3, 24, 6.0, 0.9),
        Event::Hurt(pos) => sparks(pos, 10, 5.0, 0xff5a4a),
        Event::Checkpoint(pos) => sparks(pos + Vec3::Y * 2.6, 36, 7.0, 0xffd86a),
        Event::Won(pos) => sparks(pos, 120, 14.0, 0xffc53d),
        Event::Tumbled(_) => return None,
    })
}
