use kineo::prelude::*;
use kineo::testing::Harness;
use pong::{Phase, Pong, WINNING_SCORE};

use crate::{DT, rally};

/// The sounds of the next step.
fn sounds(mut pong: Pong) -> Vec<Sound> {
    let commands = pong.step(&Input::default(), &QueryResults::default(), DT);
    let sound = |command| if let Command::Play(play) = command { Some(play.sound()) } else { None };
    commands.into_iter().filter_map(sound).collect()
}

#[test]
fn each_contact_has_its_sound_and_the_last_goal_a_fanfare() {
    let goal = || rally(vec2(8.45, 3.0), Vec2::X * 12.0);
    let mut last = goal();
    last.score.left = WINNING_SCORE - 1;
    for (pong, names) in [
        (rally(vec2(0.0, 4.25), Vec2::Y * 12.0), &["wall.wav"][..]),
        (rally(vec2(7.3, 0.0), Vec2::X * 12.0), &["paddle.wav"]),
        (goal(), &["goal.flac"]),
        (last, &["goal.flac", "win.flac"]),
    ] {
        assert_eq!(sounds(pong), names.iter().map(|it| Sound::named(it)).collect::<Vec<_>>());
    }
}

#[test]
fn the_title_is_silent_and_the_left_paddles_serve_is_heard_on_the_left() {
    let mut run = Harness::<Pong>::new(Config::default());
    run.start_mix();
    run.play("wait 4s\ntap Digit2\nwait 5").unwrap();
    assert!(run.take_mix().samples().iter().all(|sample| *sample == [0.0; 2]));
    run.play("tap Space\nwait 10").unwrap();
    let mix = run.take_mix();
    let [left, right] =
        [0, 1].map(|ear| mix.samples().iter().map(|it| it[ear].abs()).fold(0.0, f32::max));
    assert_eq!(run.model().phase, Phase::Rally);
    assert!(right > 0.1 && left > right * 1.2 && left < 1.0, "{left} {right}");
}
