//! The play tester's rival: a player who holds keys and clicks at random, and starts over now and then.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use kineo::prelude::*;

use crate::bugs::Bug;
use crate::harness;

/// It is told the keys that the games use, the movement keys more often.
const KEYS: &str = "W A S D W A S D Up Down Left Right Space Space Z X J E G I Q P Enter Escape Tab \
                    Digit1 Digit2 MouseLeft MouseRight";

/// The seconds of play after which it starts over.
const LIFE: u64 = 300;

fn line(rng: &mut Rng) -> String {
    let keys = Vec::from_iter(KEYS.split(' '));
    match rng.below(10) {
        0 | 1 => format!("click {} {}", rng.below(960), rng.below(540)),
        2 => format!("motion {} 0\nwait 1", rng.range_int(-600..600)),
        _ => {
            let held = Vec::from_iter((0..1 + rng.below(2)).map(|_| keys[rng.below(keys.len())]));
            format!("hold {} for {}", held.join(" "), 1 + rng.below(120))
        }
    }
}

/// Plays until `is_done` after a step, and gives the number of steps.
fn play<G: Game>(game: &str, seed: u64, mut is_done: impl FnMut(&G) -> bool) -> u64 {
    let (mut rng, mut steps) = (Rng::new(seed), 0);
    loop {
        let mut run = harness::<G>(game);
        while !run.has_quit() && run.steps() < LIFE * 120 {
            run.play(&line(&mut rng)).expect("the line is valid");
            if is_done(run.model()) {
                return steps + run.steps();
            }
        }
        steps += run.steps();
    }
}

/// The steps that one thread takes in about this time, and the time.
pub fn plain_run<G: Game>(game: &str, seed: u64, time: Duration) -> (u64, Duration) {
    let start = Instant::now();
    (play::<G>(game, seed, |_| start.elapsed() > time), start.elapsed())
}

/// How long all cores take to set a bug off.
pub fn time_to<B: Bug>(seed: u64, limit: Duration) -> Option<Duration> {
    let (start, is_found) = (Instant::now(), AtomicBool::new(false));
    let is_done = |watched: &crate::bugs::Watched<B>| {
        is_found.fetch_or(watched.has_struck, Ordering::Relaxed)
            || watched.has_struck
            || start.elapsed() > limit
    };
    thread::scope(|scope| {
        for core in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(move || play(B::GAME, seed * 1000 + core as u64, is_done));
        }
    });
    is_found.into_inner().then(|| start.elapsed())
}
