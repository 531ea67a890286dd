//! Village, played through the Harness.

use kineo::prelude::*;
use kineo::testing::Harness;
use village::{Door, Notice, Store, Village};

const PLAYTHROUGH: &str = include_str!("../../playthrough.txt");

fn start(config: Config) -> Harness<Village> {
    Harness::open(config, concat!(env!("CARGO_MANIFEST_DIR"), "/assets")).unwrap()
}

fn after(script: &str) -> Harness<Village> {
    let mut run = start(Config::default());
    run.play(script).unwrap();
    run
}

fn contents<'a>(run: &'a Harness<Village>, container: &str) -> Vec<&'a str> {
    let world = &run.model().world;
    let children = world.children(world.node(container).unwrap());
    children.map(|child| world.entity(child).unwrap().label().unwrap()).collect()
}

fn place(run: &Harness<Village>, name: &str) -> Vec3 {
    let world = &run.model().world;
    world.world_pose(world.node(name).unwrap()).unwrap().pos
}

fn notice(run: &Harness<Village>) -> &str {
    let world = &run.model().world;
    &world.behaviour::<Notice>(world.root()).unwrap().words
}

#[test]
fn the_playthrough_fills_the_chest_without_a_warning() {
    let mut run = after(PLAYTHROUGH);
    assert_eq!(contents(&run, "chest"), ["loaf", "apple", "apple", "apple"]);
    assert!(run.model().chest().is_some_and(Store::is_full));
    assert_eq!(run.scene().ui[0].texts(), ["Supper is ready!"]);
    assert_eq!(run.frame(0.5).warnings(), []);
    assert_eq!(run.model().world.warnings(), []);
}

#[test]
fn the_gate_stays_shut_without_its_key() {
    let run = after("hold D for 2.6s\nhold W for 2s");
    assert!((place(&run, "hero").x - 11.0).abs() < 0.1 && place(&run, "hero").z > 1.6);
    let (_, door) = run.model().world.all::<Door>().next().unwrap();
    assert_eq!(
        (door.angle, run.model().world.resolve(door.key)),
        (0.0, run.model().world.node("key"))
    );
}

#[test]
fn the_chest_takes_the_bakers_loaf_and_refuses_her_pumpkin() {
    let run = after("wait 10s");
    assert_eq!((contents(&run, "chest"), contents(&run, "cart")), (vec!["loaf"], vec![]));
    assert_eq!(notice(&run), "The pumpkin does not fit in the chest.");
    assert_eq!((place(&run, "pumpkin").y, run.model().chest().unwrap().used), (0.0, 2));
}

#[test]
fn what_the_chest_refuses_stays_in_the_heros_arms() {
    let run = after("hold A for 1.2s\nhold W for 1s\ntap Space\nhold D for 1.3s\ntap Space");
    assert_eq!(notice(&run), "The key does not belong in the chest.");
    assert_eq!(contents(&run, "arms"), ["key"]);
}

#[test]
fn a_restored_world_plays_on_as_the_saved_one_does() {
    let (first_half, second_half) = PLAYTHROUGH.split_at(PLAYTHROUGH.find("# The baker").unwrap());
    let mut saved = after(&format!("{first_half}tap F5"));
    let mut restored = start(Config::default().with_saves(saved.saves()));
    restored.play("wait 3s\ntap F9\nwait 1").unwrap();
    assert_eq!((notice(&restored), contents(&restored, "arms")), ("Restored.", vec!["apple"; 3]));
    for run in [&mut saved, &mut restored] {
        run.play(second_half).unwrap();
    }
    let [saved, restored] = [saved, restored].map(|run| {
        let mut world = run.model().world.clone();
        world.remove_behaviour::<Notice>(world.root());
        world.to_json().unwrap()
    });
    assert!(saved == restored);
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_in_a_window_replays_headless() {
    kineo_probe::check_replay(env!("CARGO_BIN_EXE_village"), "keydown w key F5 keyup w key F9");
}

#[test]
#[cfg(target_os = "linux")]
fn the_playthrough_ends_the_same_with_jobs_inline() {
    kineo_probe::check_inline_jobs(env!("CARGO_BIN_EXE_village"), PLAYTHROUGH);
}
