use caverns::{Caverns, Record, Screen};
use kineo::SaveErrorKind;
use kineo::prelude::*;

use crate::{hold, press, standing_at, title};

/// Two tiles to the left of the first slime, once the camera has come and woken it.
fn facing_a_slime() -> Caverns {
    let mut game = standing_at(33, 12);
    while game.cave.enemies.iter().all(|it| it.body.pos.distance(game.cave.hero.body.pos) > 20.0) {
        hold(&mut game, &[], 1);
        assert!(game.time < 10.0);
    }
    game
}

fn flashes(game: &Caverns) -> bool {
    game.view().nodes.iter().any(|node| matches!(node, Node::Sprite(it) if it.overlay().a == 1.0))
}

#[test]
fn a_slime_flashes_at_a_blow_and_falls_at_the_second() {
    let mut game = facing_a_slime();
    let enemies = game.cave.enemies.len();
    assert!(!flashes(&game));
    press(&mut game, Key::X);
    hold(&mut game, &[], 10);
    assert!(flashes(&game));
    hold(&mut game, &[Key::Right], 22);
    hold(&mut game, &[], 24);
    assert!(!flashes(&game) && game.cave.enemies.len() == enemies);
    press(&mut game, Key::X);
    hold(&mut game, &[], 60);
    assert_eq!((game.cave.enemies.len(), game.cave.hero.hearts), (enemies - 1, 3));
}

#[test]
fn a_slime_takes_one_heart_and_then_the_hero_is_safe_for_a_while() {
    let mut game = facing_a_slime();
    hold(&mut game, &[Key::Right], 130);
    assert_eq!(game.cave.hero.hearts, 2);
}

#[test]
fn spikes_send_the_hero_back_to_the_brazier_that_was_lit() {
    let mut game = standing_at(41, 12);
    game.cave.hero.body.pos += vec2(6.0 * 16.0, 0.0);
    hold(&mut game, &[], 150);
    assert_eq!(game.cave.hero.hearts, 2);
    assert!(game.cave.hero.feet().abs_diff_eq(vec2(41.5, -13.0) * 16.0, 0.5));
}

#[test]
fn a_gem_is_taken_once() {
    let mut game = standing_at(39, 3);
    hold(&mut game, &[], 60);
    assert_eq!(game.cave.gems().0, 1);
}

#[test]
fn the_clock_stops_while_paused_and_options_are_saved() {
    let mut run = title(Config::default());
    run.play("tap Enter\nwait 1s\ntap Escape\nwait 1s\ntap Down\nwait 1\ntap Left\nwait 1")
        .unwrap();
    assert_eq!(run.model().screen, Screen::Paused);
    assert!((run.model().time - 1.0).abs() < 0.02);
    let again = title(Config::default().with_saves(run.saves()));
    assert!((again.model().record.music - 0.5).abs() < 1e-6);
}

#[test]
fn a_damaged_save_is_told_and_its_previous_copy_is_used() {
    let earlier = Slot::new(1, &Record { best: Some(67.25), ..Record::default() });
    let slot = Slot::failed(SaveErrorKind::Damaged).with_previous(earlier);
    let run = title(Config::default().with_saves(Saves::default().with_slot("record", slot)));
    let texts = run.scene().ui[0].texts();
    assert!(texts.contains(&"Best time 1:07.25"), "{texts:?}");
    assert!(texts.contains(&run.model().trouble.as_deref().unwrap()));
}
