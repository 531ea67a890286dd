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
