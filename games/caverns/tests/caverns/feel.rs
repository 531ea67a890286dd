//! Running and jumping, in the first cave. Its floor is under row 13 at the start, and there is a
//! ledge at the end of column 28, under row 10.

use kineo::prelude::*;

use crate::{hold, press, standing_at};

#[test]
fn a_held_jump_clears_three_tiles_and_a_tapped_one_less_than_two() {
    let height = |held: u32| {
        let mut game = standing_at(8, 13);
        let floor = game.cave.hero.feet().y;
        press(&mut game, Key::Space);
        let heights = (0..120).map(|step| {
            hold(&mut game, if step < held { &[Key::Space] } else { &[] }, 1);
            game.cave.hero.feet().y - floor
        });
        heights.fold(0.0, f32::max)
    };
    assert!((50.0..60.0).contains(&height(120)), "{}", height(120));
    assert!((16.0..32.0).contains(&height(3)), "{}", height(3));
}

#[test]
fn a_jump_still_works_just_after_a_ledge() {
    let jumps_after = |steps| {
        let mut game = standing_at(28, 10);
        while game.cave.hero.body.on_ground() {
            hold(&mut game, &[Key::Right], 1);
        }
        hold(&mut game, &[Key::Right], steps);
        press(&mut game, Key::Space);
        game.cave.hero.body.velocity.y > 0.0
    };
    assert_eq!([8, 16].map(jumps_after), [true, false]);
}

#[test]
fn a_jump_pressed_just_before_landing_is_kept() {
    // Falling two tiles takes about 30 steps.
    let jumps_if_pressed_after = |steps| {
        let mut game = standing_at(8, 11);
        hold(&mut game, &[], steps);
        assert!(!game.cave.hero.body.on_ground());
        press(&mut game, Key::Space);
        hold(&mut game, &[Key::Space], 40 - steps);
        game.cave.hero.body.velocity.y > 0.0
    };
    assert_eq!([5, 20].map(jumps_if_pressed_after), [false, true]);
}

#[test]
fn a_plank_is_jumped_through_stood_on_and_dropped_from() {
    let mut game = standing_at(44, 8);
    let lower = game.cave.hero.feet().y;
    press(&mut game, Key::Space);
    hold(&mut game, &[Key::Space], 100);
    assert!((game.cave.hero.feet().y - lower - 32.0).abs() < 0.5);
    crate::step(&mut game, &Input::default().with_held(Key::Down).with_pressed(Key::Space));
    hold(&mut game, &[], 60);
    assert!((game.cave.hero.feet().y - lower).abs() < 0.5);
}
