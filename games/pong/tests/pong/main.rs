//! Pong's rules and looks, and through its executable the flags that every game has.

mod flags;
mod online;
mod rules;
mod sounds;
mod view;
#[cfg(target_os = "linux")]
mod window;

use kineo::prelude::*;
use pong::Pong;

const DT: f32 = 1.0 / 120.0;

fn title(seed: u64) -> Pong {
    Pong::init(&Config::default().with_seed(seed)).0
}

fn run(pong: &mut Pong, input: &Input, steps: u32) {
    for _ in 0..steps {
        pong.step(input, &QueryResults::default(), DT);
    }
}

fn wait(pong: &mut Pong, steps: u32) {
    run(pong, &Input::default(), steps);
}

fn tap(pong: &mut Pong, key: Key) {
    run(pong, &Input::default().with_pressed(key), 1);
}

/// A match of two players who stand in the middle, with the ball in play.
fn rally(pos: Vec2, velocity: Vec2) -> Pong {
    let mut pong = title(0);
    tap(&mut pong, Key::Digit2);
    pong.phase = pong::Phase::Rally;
    (pong.ball.pos, pong.ball.velocity) = (pos, velocity);
    pong
}
