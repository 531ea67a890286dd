//! The whole game, from the title to the goal.

use std::process::Command;

use islands::Screen;
use kineo::prelude::Saves;

use crate::bot::Bot;
use crate::{start, words};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/playthrough.txt");

#[test]
fn the_playthrough_wins_by_input_alone() {
    let folder = tempfile::tempdir().unwrap();
    let dump = folder.path().join("end.json");
    let mut command = Command::new(env!("CARGO_BIN_EXE_islands"));
    let output = command
        .args(["--headless", "--input", SCRIPT, "--dump-model"])
        .arg(&dump)
        .output()
        .unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !messages.contains("warning"), "{messages}");

    let model: serde_json::Value = serde_json::from_slice(&std::fs::read(dump).unwrap()).unwrap();
    assert_eq!(model["won"], true, "README.md says how to write the playthrough anew");
}

#[test]
fn the_bot_wins_and_a_won_journey_leaves_nothing_to_continue() {
    let mut bot = Bot::new(start(Saves::default()));
    bot.play_until(|game| game.won);
    let script = bot.finish();
    if std::env::var_os("REWRITE_PLAYTHROUGH").is_some() {
        std::fs::write(SCRIPT, script).unwrap();
    }

    let run = &mut bot.run;
    assert_eq!(run.model().screen, Screen::Results);
    assert!(words(run).contains("Coins"));
    run.play("tap Enter").unwrap();
    assert_eq!((run.model().screen, run.model().won), (Screen::Title, false));
    assert!(!words(&start(run.saves())).contains("Continue"));
    assert_eq!(run.warnings(), []);
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_in_a_window_replays_headless() {
    kineo_probe::check_replay(
        env!("CARGO_BIN_EXE_islands"),
        "key Return keydown w key space keyup w",
    );
}

#[test]
fn a_rewind_gives_the_model_of_that_step() {
    let mut run = start(Saves::default()).with_recording();
    let mut models = Vec::new();
    for (at, line) in std::fs::read_to_string(SCRIPT).unwrap().lines().take(1500).enumerate() {
        run.play(line).unwrap();
        if at % 97 == 3 {
            models.push((run.steps(), serde_json::to_string(&run.model().world).unwrap()));
        }
    }
    assert!(models.len() > 5 && run.model().world.progress.checkpoint > 0);
    for (step, world) in models.iter().rev().chain(&models) {
        run.seek(*step);
        assert!(serde_json::to_string(&run.model().world).unwrap() == *world, "step {step}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_playthrough_ends_the_same_with_jobs_inline() {
    let script = include_str!("../../playthrough.txt");
    kineo_probe::check_inline_jobs(env!("CARGO_BIN_EXE_islands"), script);
}
