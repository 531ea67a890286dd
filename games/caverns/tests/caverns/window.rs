use std::fs;
use std::process::Command;

use caverns::{Caverns, Screen};
use kineo_probe::{Desktop, wait_for};

#[test]
fn keys_start_the_game_and_move_the_hero_in_a_window() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_caverns"));
    command.current_dir(&folder).env("KINEO_AUDIO", "off");
    let flags = ["--size", "320x180", "--saves", ".", "--dump-model", "end.json"];
    let mut desktop = Desktop::run(command.args(flags));
    desktop.wait_for_focus();
    desktop.xdotool("key Return keydown Right");
    wait_for("a heart to show", || (desktop.pixel(12, 9)[0] > 200).then_some(()));
    // The clock in the corner tells that steps have run since the key went down.
    let clock = || Vec::from_iter((280..316).map(|x| desktop.pixel(x, 9)));
    for _ in 0..6 {
        let before = clock();
        wait_for("the clock to run", || (clock() != before).then_some(()));
    }
    desktop.close();
    let (status, stderr) = desktop.end();
    assert!(status.success(), "{status}: {stderr}");
    let end = fs::read_to_string(folder.path().join("end.json")).unwrap();
    let end: Caverns = serde_json::from_str(&end).unwrap();
    assert!(end.screen != Screen::Title && end.cave.hero.feet().x > end.cave.checkpoint.x);
}

#[test]
fn a_run_in_a_window_replays_headless() {
    kineo_probe::check_replay(
        env!("CARGO_BIN_EXE_caverns"),
        "key Return keydown Right key space keyup Right",
    );
}
