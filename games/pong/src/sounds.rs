//! What a match sounds like.

use kineo::prelude::*;

use crate::ball::Contact;
use crate::court::lift;

const PADDLE: &str = "paddle.wav";
const WALL: &str = "wall.wav";
const GOAL: &str = "goal.flac";
const WIN: &str = "win.flac";

/// So far that the court is as loud in a narrow window, whose camera stands further back.
const RANGE: f32 = 1000.0;

pub fn load() -> Command {
    Command::load("sounds", [PADDLE, WALL, GOAL, WIN])
}

/// `velocity` is the ball's, after the contact. A faster ball sounds higher.
pub fn strike(contact: Contact, at: Vec2, velocity: Vec2) -> Command {
    let pitch = 0.8 + velocity.length() / 45.0;
    let play = match contact {
        Contact::Paddle(_) => Play::new(Sound::named(PADDLE)).with_pitch(pitch),
        Contact::Wall => Play::new(Sound::named(WALL)).with_pitch(pitch),
        Contact::Goal(_) => Play::new(Sound::named(GOAL)),
    };
    play.with_pos(lift(at, 0.0)).with_range(RANGE).into()
}

pub fn win() -> Command {
    Command::play(Sound::named(WIN))
}
