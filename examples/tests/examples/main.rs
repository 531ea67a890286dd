//! Plays every example without a window, as a player would who tries all its keys.

mod menu;
#[cfg(target_os = "linux")]
#[path = "../../../tools/corpus.rs"]
mod others;

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

/// Each key is tapped twice, so that a switch ends as it began.
const KEYS: &str = "\
wait 0.6s
hold W Left Up for 0.3s
hold W ShiftLeft Right Down for 0.3s
tap Space Digit1 Digit2 Digit3 Digit4 B C F S T
wait 0.6s
tap Space Digit1 Digit2 Digit3 Digit4 B C F S T
wait 0.6s
";

/// Each example is a file or a folder in the folder of its subject.
fn names() -> Vec<String> {
    let entries = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    entries(HERE.into())
        .filter(|subject| subject.is_dir() && !subject.ends_with("tests"))
        .flat_map(entries)
        .filter(|path| path.extension() == Some("rs".as_ref()) || path.join("main.rs").is_file())
        .filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned()))
        .collect()
}

/// Runs an example to the end of `script`, sees that it gives no warning, and writes `output`.
fn play(name: &str, script: &str, (flag, output): (&str, &str), rest: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("keys.txt"), script).unwrap();
    let program =
        Path::new(env!("CARGO_BIN_EXE_spinner")).with_file_name(format!("{name}{EXE_SUFFIX}"));
    let run = Command::new(program)
        .current_dir(folder.path())
        .env("CARGO_MANIFEST_DIR", HERE)
        .args(["--headless", "--input", "keys.txt", "--size", "480x270", flag, output])
        .args(rest)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.success() && !said.contains("warning["), "{name}: {said}");
    fs::read(folder.path().join(output)).unwrap()
}

#[test]
fn every_example_plays_without_a_warning_and_shows_something() {
    let manifest = fs::read_to_string(Path::new(HERE).join("Cargo.toml")).unwrap();
    assert!(!names().is_empty());
    for name in names() {
        assert!(manifest.contains(&format!("name = \"{name}\"")), "{name} needs a [[bin]]");
        let small: &[&str] = if name == "city" { &["--", "4"] } else { &[] };
        let png = play(&name, KEYS, ("--screenshot", "picture.png"), small);
        let picture = image::load_from_memory(&png).unwrap().into_rgb8();
        // The middle, since the line of help at an edge would show in an empty Scene too.
        let middle = image::imageops::crop_imm(&picture, 120, 90, 240, 90).to_image();
        let mut counts = BTreeMap::new();
        middle.pixels().for_each(|pixel| *counts.entry(pixel.0).or_insert(0) += 1);
        let commonest = counts.values().max().unwrap();
        assert!(counts.len() > 20 && *commonest < 240 * 90 * 9 / 10, "{name} is blank");
    }
}

fn hits_twice(arguments: &[&str]) -> bool {
    let script =
        "hold W for 0.5s\nhold W ShiftLeft for 0.5s\ntap Space\nwait 2s\ntap Space\nwait 2s";
    let model = play("animation", script, ("--dump-model", "model.json"), arguments);
    String::from_utf8(model).unwrap().contains("\"hits\": 2")
}

#[test]
fn each_of_the_foxs_attacks_lands_once() {
    assert!(hits_twice(&[]));
}

#[test]
fn the_animation_example_takes_another_character_and_sky() {
    let Some(corpus) = others::corpus() else { return };
    let corpus = corpus.to_string_lossy();
    let (knight, sky) = ("kits/kaykit-knight/Knight.glb", "env/dresden_square_1k.hdr");
    assert!(hits_twice(&["--assets", &corpus, "--", knight, sky, "2H_Sword", "Spike_Shield"]));
}

/// The Model of the saves example, at the end of `script`.
fn tower(script: &str, flags: &[&str]) -> String {
    String::from_utf8(play("saves", script, ("--dump-model", "model.json"), flags)).unwrap()
}

#[test]
fn a_headless_run_keeps_its_saves_only_in_a_folder_that_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let named = ["--saves", folder.path().to_str().unwrap()];
    for (flags, then) in [(&named[..], "Restored"), (&[], "Nothing is saved yet")] {
        assert!(tower("tap S\nwait 2", flags).contains("\"Saved\""));
        assert!(tower("wait 1", flags).contains(then));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_window_saves_among_the_players_data_and_a_scripted_one_does_not() {
    let data = tempfile::tempdir().unwrap();
    let run = |flags: &[&str]| {
        let mut game = Command::new(env!("CARGO_BIN_EXE_saves"));
        game.env("XDG_DATA_HOME", data.path()).current_dir(&data).args(["--size", "64x64"]);
        kineo_probe::Desktop::run(game.args(flags))
    };
    fs::write(data.path().join("keys.txt"), "tap Escape").unwrap();
    assert!(run(&["--input", "keys.txt"]).end().0.success());
    assert!(!data.path().join("kineo").exists());

    let mut desktop = run(&[]);
    desktop.wait_for_focus();
    desktop.close();
    assert!(desktop.end().0.success());
    drop(desktop);
    assert!(data.path().join("kineo/example-tower/tower.save").is_file());
    assert!(run(&["--steps", "1", "--dump-model", "model.json"]).end().0.success());
    assert!(fs::read_to_string(data.path().join("model.json")).unwrap().contains("Restored"));
}
