//! That outpost can be won and lost, what its weapons do, and that its light is baked.

mod bot;

use std::fs;

use kineo::prelude::*;
use kineo::testing::Harness;
use outpost::{Outpost, Screen};

use crate::bot::Bot;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

fn title() -> Harness<Outpost> {
    Harness::open(Config::default(), format!("{HERE}/assets")).unwrap()
}

/// Alone in the level, with its feet here.
fn alone_at(feet: Vec3) -> Bot {
    let mut bot = Bot::new();
    let mission = &mut bot.run.model_mut().mission;
    mission.sentries.clear();
    mission.player.body.pos = feet + Vec3::Y;
    bot.play("wait 60");
    bot
}

#[test]
fn the_playthrough_wins() {
    let path = format!("{HERE}/playthrough.txt");
    if std::env::var_os("REWRITE_PLAYTHROUGH").is_some() {
        let script = Bot::win().script;
        fs::write(
            &path,
            format!("# Written by tests/outpost/bot.rs; see README.md.\nversion 1\n{script}"),
        )
        .unwrap();
    }
    let mut run = title();
    run.play(&fs::read_to_string(path).unwrap()).unwrap();
    let advice = "if the game has changed, run this test with REWRITE_PLAYTHROUGH=1";
    assert!(run.model().won && run.model().screen == Screen::End, "{advice}");
    assert_eq!(run.warnings(), []);
}

#[test]
fn sentries_find_a_player_who_hides_in_the_hall() {
    let mut bot = Bot::new();
    bot.play("hold W for 1s");
    bot.run.model_mut().mission.player.body.pos = vec3(8.8, 1.1, -12.0);
    bot.play("wait 10s");
    let game = bot.run.model();
    assert!(game.screen == Screen::End && !game.won);
    assert!(game.mission.sentries[0].pose.pos.z < 1.0, "{}", game.mission.sentries[0].pose.pos);
}

#[test]
fn a_shot_breaks_a_pane_and_leaves_a_hole_in_a_wall() {
    let mut bot = alone_at(vec3(-4.4, 0.1, 0.0));
    bot.face(vec3(-4.4, 2.0, -2.2));
    bot.play("tap MouseLeft\nwait 30");
    assert_eq!(bot.run.model().mission.panes, [0, 2, 3, 4, 5, 6]);

    bot.face(vec3(-4.3, 0.6, -2.0));
    let before = bot.run.screenshot(640, 360).unwrap().pixel(323, 180);
    bot.play("tap MouseLeft\nwait 2s");
    let after = bot.run.screenshot(640, 360).unwrap().pixel(323, 180);
    assert!(after[0] < before[0] - 50, "{before:?} {after:?}");
}

#[test]
fn a_grenade_scatters_crates() {
    let mut bot = alone_at(vec3(4.5, 0.0, 12.0));
    let top = |bot: &Bot| bot.run.model().mission.physics.body(Id::new("crate", 2)).unwrap().pos();
    let before = top(&bot);
    bot.face(vec3(4.5, 0.0, 10.5));
    bot.play("tap G\nwait 4s");
    assert!(top(&bot).distance(before) > 2.0);
}

#[test]
fn the_baked_light_is_that_of_the_level() {
    let file = tempfile::tempdir().unwrap();
    title().bake_light(file.path().join("level.light")).unwrap();
    let is_same = fs::read(file.path().join("level.light")).unwrap()
        == fs::read(format!("{HERE}/assets/level.light")).unwrap();
    assert!(is_same, "bake it again, as README.md says");
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_in_a_window_replays() {
    kineo_probe::check_replay(env!("CARGO_BIN_EXE_outpost"), "key Return keydown w key g keyup w");
}
