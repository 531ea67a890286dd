//! Keeps the benchmark running, without Bevy. Its times are not looked at.

use std::process::Command;

use kineo_bench_shared::placement;
use serde_json::Value;

fn bench(words: &str) -> String {
    let run = Command::new(env!("CARGO_BIN_EXE_kineo-bench"))
        .env("KINEO_BACKEND", "noop")
        .args(["--alone", "--runs", "1", "--frames", "2"])
        .args(words.split(' '))
        .output()
        .unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

fn json(words: &str) -> Value {
    serde_json::from_str(&bench(words)).unwrap()
}

#[test]
fn every_scene_runs_with_about_a_tenth_of_its_cubes_in_view() {
    let scenes = json("--json --scale 0.05");
    for (name, cubes) in [
        ("moving", 5e3),
        ("moving-120", 5e3),
        ("packed", 5e3),
        ("hierarchy", 5.5e3),
        ("static", 5e3),
        ("big", 5e4),
        ("graph", 5e4),
        ("churn", 5e3),
        ("shadows", 5e3),
    ] {
        let share = scenes[name]["kineo_visible"].as_f64().unwrap() / cubes;
        assert!((0.07..0.13).contains(&share), "{name}: {share}");
    }
    assert_eq!(scenes["sprites"]["kineo_visible"], 5_000);
    assert_eq!(scenes["packed-sprites"]["kineo_visible"], 5_000);
    assert_eq!(scenes["packed"]["kineo_visible"], scenes["moving"]["kineo_visible"]);
    assert!((100..1000).contains(&scenes["varied"]["kineo_visible"].as_u64().unwrap()));
    assert_eq!(scenes["ui"]["kineo_visible"], 500);
    // A fox has two parts.
    assert_eq!(scenes["crowd"]["kineo_visible"], 100);
}

#[test]
fn mixed_has_every_entity_in_view() {
    assert_eq!(json("mixed --run --scale 0.03125")["visible"], 2048);
}

#[test]
fn jobs_print_markdown_tables_of_the_scenes_named() {
    let text = bench("floor tenth hierarchy --scale 0.01");
    let rows: Vec<&str> = text.lines().filter(|line| line.starts_with("| `")).collect();
    assert_eq!(rows.len(), 2, "{text}");
    assert!(rows[0].starts_with("| `hierarchy` | 1,200 "), "{text}");
}

#[test]
fn churn_swaps_a_hundredth_of_the_list_and_keeps_the_rest_in_order() {
    let mut list: Vec<usize> = (0..1000).collect();
    for step in 0..50 {
        let turnover = placement::Turnover::new(step, list.len());
        let next = turnover.apply(&list, turnover.added.clone());
        turnover.removed.iter().rev().for_each(|place| _ = list.remove(*place));
        let (new, kept): (Vec<usize>, _) = next.iter().partition(|it| turnover.added.contains(it));
        assert_eq!((new.len(), kept), (10, list));
        list = next;
    }
}
