//! Keeps the benchmark running. Its times are not looked at.

use std::process::Command;

#[test]
fn every_scene_runs_with_about_a_tenth_of_its_cubes_in_view() {
    let flags = ["--json", "--scale", "0.1", "--runs", "1", "--frames", "2"];
    let run = Command::new(env!("CARGO_BIN_EXE_kineo-bench")).args(flags).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    let scenes: serde_json::Map<_, _> = serde_json::from_slice(&run.stdout).unwrap();
    for (name, cubes) in [
        ("moving", 1e4),
        ("hierarchy", 1.1e4),
        ("static", 1e4),
        ("big", 1e5),
        ("graph", 1e5),
        ("churn", 1e4),
        ("shadows", 1e4),
    ] {
        let share = scenes[name]["kineo_visible"].as_f64().unwrap() / cubes;
        assert!((0.07..0.13).contains(&share), "{name}: {share}");
    }
    assert_eq!(scenes["sprites"]["kineo_visible"], 10_000);
}
