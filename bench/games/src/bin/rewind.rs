//! Plays ten minutes of Islands for `scripts/bench rewind`, with and without recording, then goes
//! to steps all over that run. It prints its figures as JSON.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use islands::{Islands, STEP_HZ, Screen};
use kineo::prelude::*;
use kineo::testing::Harness;
use kineo_bench_games::resident_mib;

const STEPS: u64 = 600 * STEP_HZ as u64;
const SEEKS: usize = 300;

/// The two runs take turns of this many steps, so that the machine's moods reach both alike.
const TURN: usize = 20;

/// A restless player, whose mouse moves at every step.
fn inputs(rng: &mut Rng) -> impl Iterator<Item = Input> {
    let (mut way, mut pointer) = (Key::W, Vec2::ZERO);
    (0..STEPS).map(move |step| {
        if rng.chance(0.02) {
            way = [Key::W, Key::W, Key::A, Key::S, Key::D][rng.below(5)];
        }
        let motion = vec2(rng.range(-3.0..3.0), rng.range(-1.0..1.0));
        pointer += motion;
        let input = Input::default().with_mouse_motion(motion).with_pointer(pointer);
        match step {
            0 => Input::default().with_pressed(Key::Enter),
            _ if rng.chance(0.01) => input.with_held(way).with_pressed(Key::Space),
            _ => input.with_held(way),
        }
    })
}

/// Of the whole Model, and not by the engine's own hashing.
fn fingerprint(run: &Harness<Islands>) -> serde_json::Result<u64> {
    let mut hasher = DefaultHasher::new();
    serde_json::to_vec(run.model())?.hash(&mut hasher);
    Ok(hasher.finish())
}

fn main() -> Result<(), Box<dyn Error>> {
    let start = || {
        Harness::<Islands>::open(
            Config::default(),
            concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/islands/assets"),
        )
    };
    let (mut runs, rng) = ([start()?, start()?.with_recording()], &mut Rng::new(1));
    let mut targets: Vec<u64> = (0..SEEKS).map(|_| 1 + rng.below(STEPS as usize) as u64).collect();

    let (mut spent, mut models, before) = ([Duration::ZERO; 2], Vec::new(), resident_mib());
    let mut script = inputs(rng).peekable();
    for turn in 0.. {
        let now = runs[0].steps();
        let until_target = targets
            .iter()
            .filter(|step| **step > now)
            .min()
            .map_or(TURN, |step| (step - now) as usize);
        let inputs: Vec<Input> = script.by_ref().take(TURN.min(until_target)).collect();
        for which in [turn % 2, 1 - turn % 2] {
            let began = Instant::now();
            inputs.iter().for_each(|input| runs[which].step(input.clone()));
            spent[which] += began.elapsed();
        }
        if targets.contains(&runs[0].steps()) {
            models.push((runs[0].steps(), fingerprint(&runs[0])?));
        }
        if script.peek().is_none() {
            break;
        }
    }
    let [_, run] = &mut runs;
    if run.model().screen != Screen::Playing {
        return Err("the run did not stay in play".into());
    }
    let grown = resident_mib().zip(before).map(|(after, before)| after - before);

    let mut slowest = Duration::ZERO;
    for step in targets.drain(..) {
        let began = Instant::now();
        run.seek(step);
        slowest = slowest.max(began.elapsed());
        if !models.contains(&(step, fingerprint(run)?)) {
            return Err(format!("the Model at step {step} is not the one that the run had").into());
        }
    }
    let [plain, recorded] = spent.map(|time| time.as_secs_f64() * 1e6 / STEPS as f64);
    let figures = serde_json::json!({
        "step_us": plain,
        "recorded_step_us": recorded,
        "slowest_seek_ms": slowest.as_secs_f64() * 1000.0,
        "grown_mib": grown,
    });
    println!("{figures}");
    Ok(())
}
