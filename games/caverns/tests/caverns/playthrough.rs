use std::fs;
use std::process::Command;

use caverns::Caverns;
use kineo::prelude::*;

use crate::{HERE, bot, title};

#[test]
fn the_playthrough_wins_and_its_time_is_saved() {
    let script = format!("{HERE}/playthrough.txt");
    if std::env::var_os("REWRITE_PLAYTHROUGH").is_some() {
        fs::write(format!("{script}.new"), bot::script()).unwrap();
        fs::rename(format!("{script}.new"), &script).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let play = |flags: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_caverns"));
        command.current_dir(&folder).args([
            "--headless",
            "--saves",
            ".",
            "--dump-model",
            "end.json",
        ]);
        let output = command.args(flags).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !said.contains("warning["), "{said}");
        fs::read_to_string(folder.path().join("end.json")).unwrap()
    };
    let end = play(&["--input", &script]);
    let advice = "if the game has changed, run this test with REWRITE_PLAYTHROUGH=1";
    assert!(end.contains("\"won\": true"), "{advice}");
    let end: Caverns = serde_json::from_str(&end).unwrap();
    let next: Caverns = serde_json::from_str(&play(&["--steps", "1"])).unwrap();
    assert_eq!((next.won, next.record.best), (false, Some(end.time)));
}

#[test]
fn a_torch_lights_the_wall_around_it() {
    let mut run = title(Config::default());
    run.play("tap Enter\nwait 1s").unwrap();
    let picture = run.screenshot(320, 180).unwrap();
    assert_eq!(run.warnings(), []);
    let torch = (vec2(8.5, -11.5) * 16.0 - run.scene().camera.eye().truncate()) * vec2(1.0, -1.0);
    let (x, y) = ((torch.x + 160.0) as u32, (torch.y + 90.0) as u32);
    let red = |left: u32| {
        (0..64).map(|at| u32::from(picture.pixel(left + at % 8, y + at / 8)[0])).sum::<u32>()
    };
    assert!(red(x - 16) > red(x - 96) * 3 / 2);
}

#[test]
#[cfg(target_os = "linux")]
fn the_playthrough_ends_the_same_with_jobs_inline() {
    let script = include_str!("../../playthrough.txt");
    kineo_probe::check_inline_jobs(env!("CARGO_BIN_EXE_caverns"), script);
}
