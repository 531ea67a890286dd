//! How caverns plays, and that it can be won.

mod bot;
mod feel;
mod playthrough;
mod rules;
#[cfg(target_os = "linux")]
mod window;

use caverns::{Caverns, Hero};
use kineo::prelude::*;
use kineo::testing::{Harness, answer};

const HERE: &str = env!("CARGO_MANIFEST_DIR");
const DT: f32 = 1.0 / 120.0;

fn title(config: Config) -> Harness<Caverns> {
    Harness::open(config, format!("{HERE}/assets")).unwrap()
}

/// One step with no host, against the Colliders that the last Scene would have had.
fn step(game: &mut Caverns, input: &Input) -> Vec<Command> {
    game.step(input, &answer(&Scene::default().with_all(game.cave.colliders())), DT)
}

fn hold(game: &mut Caverns, keys: &[Key], steps: u32) {
    let input = keys.iter().fold(Input::default(), |input, &key| input.with_held(key));
    for _ in 0..steps {
        step(game, &input);
    }
}

fn press(game: &mut Caverns, key: Key) -> Vec<Command> {
    step(game, &Input::default().with_pressed(key).with_held(key))
}

/// The first cave, with the hero's feet at the bottom middle of a column and row of its plan.
fn standing_at(column: i32, row: i32) -> Caverns {
    let mut run = title(Config::default());
    run.click("play");
    let mut game = run.model().clone();
    game.cave.hero = Hero::new(vec2(column as f32 + 0.5, -1.0 - row as f32) * 16.0, 3);
    hold(&mut game, &[], 2);
    game
}
