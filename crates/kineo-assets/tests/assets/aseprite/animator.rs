//! The SpriteAnimator, on tags and on SpriteClips.

use kineo_core::serial::encoding::{decode, encode};
use kineo_core::{Clip, SpriteAnimator, SpriteClip, SpriteSheet};

use super::*;
use crate::builder::assert_says;

const NAME: &str = "a.ase";

fn with_tags(milliseconds: &[i32], list: &[(&str, [i32; 4])]) -> Vec<u8> {
    let mut frames = Vec::from_iter(milliseconds.iter().map(|&it| (it, vec![])));
    frames[0].1.push(tags(list));
    file([2, 2, 32, 1], &frames)
}

/// With the one tag "go".
fn animator(milliseconds: &[i32], tag: [i32; 4]) -> SpriteAnimator {
    SpriteAnimator::new(&art_of(
        &Game::with_file(NAME, with_tags(milliseconds, &[("go", tag)])),
        NAME,
    ))
}

/// The frame at each tenth of a second, with a `.` for one after the end.
fn shown(mut animator: SpriteAnimator) -> String {
    let mut next = |_| {
        let letter = if animator.finished() { ".".into() } else { animator.frame().to_string() };
        (0..4).for_each(|_| animator.advance(0.025_01));
        letter
    };
    (0..10).map(&mut next).collect()
}

#[test]
fn a_tag_runs_in_its_direction_as_often_as_it_says() {
    for (direction, repeat, looped, once) in [
        (0, 0, "1231231231", "123......."),
        (1, 0, "3213213213", "321......."),
        (2, 0, "1232123212", "12321....."),
        (3, 0, "3212321232", "32123....."),
        (0, 2, "123123....", "123123...."),
        (2, 1, "123.......", "123......."),
        (3, 3, "3212321...", "3212321..."),
    ] {
        let mut animator = animator(&[100; 5], [1, 3, direction, repeat]);
        animator.play("go");
        assert_eq!(shown(animator.clone()), looped);
        animator.play_once("go");
        assert_eq!(shown(animator.clone()), once);
        animator.advance(9.0);
        assert_eq!(
            animator.frame().to_string(),
            once.trim_end_matches('.').split_at(once.find('.').unwrap() - 1).1
        );
    }
}

#[test]
fn each_frame_lasts_its_own_time_and_playing_again_does_not_restart() {
    let mut animator = animator(&[100, 300, 200], [0, 2, 0, 0]);
    animator.play("go");
    assert_eq!((shown(animator.clone()).as_str(), animator.duration()), ("0111220111", 0.6));
    animator.advance(0.25);
    animator.play(Clip::index(0));
    animator.set_speed(2.0);
    animator.advance(0.125);
    assert_eq!((animator.time(), animator.frame()), (0.5, 2));
    assert_eq!(decode::<SpriteAnimator>(&encode(&animator).unwrap()).unwrap(), animator);
}

#[test]
fn a_frame_is_crossed_once_each_time_that_it_is_shown() {
    let crossings = |mut animator: SpriteAnimator| {
        let mut counts = [0; 4];
        // 3.95 seconds.
        for _ in 0..237 {
            animator.advance(1.0 / 60.0);
            (0..)
                .zip(&mut counts)
                .for_each(|(at, count)| *count += i32::from(animator.crossed_frame(at)));
        }
        counts
    };
    for (tag, expected) in [
        ([1, 3, 0, 0], [14, 13, 13, 0]),
        ([1, 3, 2, 0], [10, 20, 10, 0]),
        ([1, 3, 1, 5], [5, 5, 5, 0]),
        ([1, 3, 2, 3], [2, 3, 2, 0]),
    ] {
        let mut animator = animator(&[100; 5], tag);
        animator.play("go");
        assert_eq!(crossings(animator), expected, "{tag:?}");
    }
    let mut animator = SpriteAnimator::default();
    animator.play(SpriteClip::new(4..7, 10.0).with_ping_pong(true));
    assert_eq!(crossings(animator), [10, 20, 10, 0]);
}

#[test]
fn sprite_clips_play_on_a_sheet_and_a_file_without_tags_loops() {
    let sheet = SpriteSheet::new(Image::named("a.png"), 8, 8, 4);
    let (mut animator, clip) = (SpriteAnimator::sheet(sheet), SpriteClip::new(4..7, 10.0));
    animator.play(clip);
    assert_eq!(shown(animator.clone()), "4564564564");
    animator.play_once(clip);
    assert_eq!(shown(animator.clone()), "456.......");
    animator.advance(0.15);
    assert!(animator.crossed(0.1) && !animator.crossed(0.2) && animator.is_playing(clip));
    assert_eq!(animator.sprite(1), sheet.sprite(1, 5));

    let art = art_of(&Game::with_file(NAME, with_tags(&[100, 200], &[])), NAME);
    assert_eq!(shown(SpriteAnimator::new(&art)), "0110110110");
}

#[test]
fn it_follows_a_file_that_changes_and_can_be_told_what_to_play_before_it_loads() {
    let mut game = Game::with_file(NAME, with_tags(&[100; 3], &[("go", [0, 2, 0, 0])]));
    let mut animator = SpriteAnimator::default();
    animator.play("go");
    animator.set_art(&art_of(&game, NAME));
    animator.advance(0.25);
    assert_eq!(animator.frame(), 2);

    let edited = with_tags(&[100, 100, 200, 200], &[("new", [0, 1, 0, 0]), ("go", [2, 3, 0, 0])]);
    game.write(NAME, &edited[..150]);
    assert!(game.library.reload(|_| true, &mut game.warnings).is_empty());
    game.write(NAME, edited);
    let (_, manifest) = game.library.reload(|_| true, &mut game.warnings).remove(0);
    animator.reload(&manifest);
    assert_eq!((animator.time(), animator.duration()), (0.25, 0.4));
    assert_eq!(animator.sprite(1), manifest.aseprite(NAME).unwrap().sprite(1, 3));
}

#[test]
fn an_unknown_tag_is_warned_of_with_those_that_the_file_has() {
    let mut game = Game::with_file(NAME, with_tags(&[100], &[("go", [0, 0, 0, 0])]));
    let mut animator = SpriteAnimator::new(&art_of(&game, NAME));
    animator.play_once("Go");
    let image = animator.sprite(1).image;
    assert!(animator.finished() && game.library.image(image).is_none());
    game.library.warn_unknown("unknown-image", image.into(), &|| "it".into(), &mut game.warnings);
    assert_says(&game.warnings.all()[0], "plays a tag that a.ase lacks; it has \"go\"");
}
