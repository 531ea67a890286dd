use kineo::math::atan2;
use kineo::prelude::*;
use pong::court::{Both, Side};
use pong::{Mode, Phase, Pong};

use crate::{rally, run, tap, title, wait};

fn holding(key: Key) -> Input {
    Input::default().with_held(key)
}

/// The ball's velocity after it meets the right paddle, this far from its middle.
fn returned(off_middle: f32, speed: f32) -> Vec2 {
    let mut pong = rally(vec2(7.1, off_middle), Vec2::X * speed);
    wait(&mut pong, 1);
    pong.ball.velocity
}

/// Plays the computer to the end. `aim` says where the player wants the paddle.
fn winner(seed: u64, aim: impl Fn(&Pong) -> f32) -> (Side, Both<u32>) {
    let mut pong = title(seed);
    tap(&mut pong, Key::Digit1);
    for _ in 0..120 * 3600 {
        if let Phase::Won(side) = pong.phase {
            return (side, pong.score);
        }
        let input = match aim(&pong) - pong.paddles.left.y {
            gap if gap > 0.5 => holding(Key::W),
            gap if gap < -0.5 => holding(Key::S),
            _ => Input::default(),
        };
        run(&mut pong, &input.with_pressed(Key::Space), 1);
    }
    panic!("no winner in an hour");
}

#[test]
fn the_title_plays_a_rally_that_depends_on_the_seed() {
    let after = |seed| {
        let mut pong = title(seed);
        wait(&mut pong, 900);
        assert!(pong.phase == Phase::Title && pong.ball.velocity.length() > 8.9);
        (pong.ball.pos, pong.paddles)
    };
    assert_eq!(after(3), after(3));
    assert_ne!(after(3), after(4));
}

#[test]
fn keys_move_the_paddle_from_the_first_step_and_the_wall_stops_it() {
    for (key, sign) in [(Key::W, 1.0), (Key::Up, 1.0), (Key::S, -1.0), (Key::Down, -1.0)] {
        let mut pong = title(0);
        run(&mut pong, &holding(key), 1);
        assert!(pong.paddles.left.y * sign > 0.0, "{key:?}");
        run(&mut pong, &holding(key), 120);
        wait(&mut pong, 600);
        assert_eq!(pong.paddles.left.y, sign * (4.5 - 1.05));
    }
}

#[test]
fn two_players_have_a_paddle_each() {
    let mut pong = title(0);
    tap(&mut pong, Key::Right);
    tap(&mut pong, Key::Space);
    assert_eq!((pong.mode, pong.phase), (Mode::TwoPlayers, Phase::Serve(Side::Left)));
    run(&mut pong, &holding(Key::S).with_held(Key::Up), 30);
    assert!(pong.paddles.left.y < -2.0 && pong.paddles.right.y > 2.0);
}

#[test]
fn the_ball_rides_the_paddle_until_it_is_served() {
    let mut pong = title(0);
    tap(&mut pong, Key::Space);
    run(&mut pong, &holding(Key::W), 600);
    assert_eq!((pong.phase, pong.ball.pos.y), (Phase::Serve(Side::Left), pong.paddles.left.y));
    tap(&mut pong, Key::Space);
    assert!(pong.phase == Phase::Rally && pong.ball.velocity.x > 0.0);
}

#[test]
fn a_wall_mirrors_the_ball() {
    // It touches at y = 4.26, so of 2 units up, 1 comes back.
    let mut pong = rally(vec2(0.0, 3.26), vec2(2.0, 4.0));
    wait(&mut pong, 60);
    assert!(pong.ball.pos.abs_diff_eq(vec2(1.0, 3.26), 1e-3), "{}", pong.ball.pos);
    assert_eq!(pong.ball.velocity, vec2(2.0, -4.0));
}

#[test]
fn the_ball_leaves_a_paddle_more_steeply_the_nearer_it_hits_to_a_tip() {
    for (off_middle, degrees) in [(0.0, 0.0), (0.645, 25.0), (-0.645, -25.0), (1.289, 50.0)] {
        let velocity = returned(off_middle, 10.0);
        assert!((atan2(velocity.y, -velocity.x).to_degrees() - degrees).abs() < 0.1, "{velocity}");
    }
    assert_eq!(returned(1.3, 10.0), Vec2::X * 10.0);
}

#[test]
fn each_hit_speeds_the_ball_up_to_a_limit() {
    assert_eq!([10.0, 23.5].map(|speed| returned(0.0, speed).x), [-10.75, -24.0]);
}

#[test]
fn no_speed_takes_the_ball_through_a_paddle_or_a_wall() {
    let mut pong = rally(Vec2::ZERO, Vec2::X * 100_000.0);
    wait(&mut pong, 1);
    assert!(pong.ball.velocity.x < 0.0 && pong.score == Both::default());
    let mut pong = rally(Vec2::ZERO, Vec2::Y * 100_000.0);
    wait(&mut pong, 1);
    assert!(pong.ball.pos.y.abs() < 4.5);
}

#[test]
fn the_ball_arrives_where_it_was_foreseen_to() {
    // 7.16 along and 14.32 across: up 4.26, down 8.52, and up 1.54.
    assert!((rally(Vec2::ZERO, vec2(3.0, 6.0)).ball.arrival() + 2.72).abs() < 1e-4);
}

#[test]
fn a_miss_scores_for_the_other_side_and_the_loser_serves() {
    let mut pong = rally(vec2(7.0, 3.0), Vec2::X * 10.0);
    wait(&mut pong, 600);
    assert_eq!((pong.score, pong.phase), (Both { left: 1, right: 0 }, Phase::Serve(Side::Right)));
}

#[test]
fn the_seventh_point_wins_and_a_rematch_starts_from_nothing() {
    let mut pong = rally(vec2(-8.45, 3.0), Vec2::X * -10.0);
    pong.score = Both { left: 6, right: 6 };
    wait(&mut pong, 1);
    tap(&mut pong, Key::Space);
    assert_eq!(pong.phase, Phase::Won(Side::Right));
    wait(&mut pong, 120);
    tap(&mut pong, Key::Space);
    assert_eq!((pong.score, pong.phase), (Both::default(), Phase::Serve(Side::Left)));
    assert_eq!(pong.mode, Mode::TwoPlayers);
}

#[test]
fn a_pause_stops_everything_until_it_is_lifted() {
    let pauses = [Key::P, Key::Escape].map(|key| Input::default().with_pressed(key));
    for pause in pauses.into_iter().chain([Input::default().with_focused(false)]) {
        let mut pong = rally(Vec2::ZERO, Vec2::X);
        run(&mut pong, &pause, 1);
        run(&mut pong, &holding(Key::W), 100);
        assert_eq!((pong.ball.pos, pong.paddles.left.y), (Vec2::ZERO, 0.0));
        tap(&mut pong, Key::P);
        assert!(pong.ball.pos.x > 0.0);
    }
}

#[test]
fn the_key_that_lifts_a_pause_does_not_serve() {
    let mut pong = title(0);
    [Key::Space, Key::P, Key::Space].into_iter().for_each(|key| tap(&mut pong, key));
    assert_eq!((pong.paused, pong.phase), (false, Phase::Serve(Side::Left)));
}

#[test]
fn escape_quits_only_from_the_title() {
    let escape = Input::default().with_pressed(Key::Escape);
    let mut pong = rally(Vec2::ZERO, Vec2::X);
    assert_eq!(pong.step(&escape, &QueryResults::default(), crate::DT), []);
    tap(&mut pong, Key::Q);
    assert_eq!(pong.step(&escape, &QueryResults::default(), crate::DT), [Command::Quit]);
}

#[test]
fn the_computer_beats_a_player_who_stands_still() {
    assert!((0..10).all(|seed| winner(seed, |_| 0.0).0 == Side::Right));
}

#[test]
fn the_computer_loses_to_a_player_who_reads_the_ball() {
    let reads = |pong: &Pong| if pong.ball.velocity.x < 0.0 { pong.ball.arrival() } else { 0.0 };
    assert!((0..10).all(|seed| winner(seed, reads).0 == Side::Left));
}

#[test]
fn a_player_who_is_a_tenth_of_a_second_behind_the_ball_wins_some_points_and_loses_some() {
    let chases = |pong: &Pong| pong.ball.pos.y - 0.1 * pong.ball.velocity.y;
    let scores: Vec<_> = (0..10).map(|seed| winner(seed, chases).1).collect();
    let total = |side| scores.iter().map(|score| score[side]).sum::<u32>();
    assert!(total(Side::Left) >= 15 && total(Side::Right) >= 15, "{scores:?}");
}
