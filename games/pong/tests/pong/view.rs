use kineo::prelude::*;
use kineo::testing::{Frame, Harness};
use pong::court::{Side, lift};
use pong::{Phase, Pong};

use crate::{rally, run, tap, title, wait};

fn texts(pong: &Pong) -> String {
    pong.view().ui.iter().flat_map(Ui::texts).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_whole_court_shows_in_a_window_of_any_shape() {
    for (width, height) in [(960.0, 540.0), (300.0, 900.0), (3000.0, 200.0), (1.0, 1.0)] {
        let (mut pong, size) = (title(0), vec2(width, height));
        run(&mut pong, &Input::default().with_window_size(size), 1);
        let corners = [vec2(8.5, 4.5), vec2(-8.5, 4.5), vec2(8.5, -4.5), vec2(-8.5, -4.5)];
        let from_middle = corners.map(|corner| {
            let pixel = pong.view().camera.to_screen(lift(corner, 0.0), size).unwrap();
            (pixel / size * 2.0 - 1.0).abs().max_element()
        });
        let furthest = from_middle.into_iter().fold(0.0, f32::max);
        assert!((0.6..1.0).contains(&furthest), "{furthest} in {size}");
    }
}

#[test]
fn the_keys_that_work_are_on_the_screen() {
    let mut pong = title(0);
    for (hints, key) in [
        (["W S or ↑ ↓ move", "2 Two players", "Space play"], Key::Digit2),
        (["W S left paddle", "↑ ↓ right paddle", "Space serve"], Key::P),
        (["Paused", "Space resume", "Q menu"], Key::Q),
    ] {
        assert!(hints.iter().all(|hint| texts(&pong).contains(hint)), "{}", texts(&pong));
        tap(&mut pong, key);
    }
}

#[test]
fn the_score_and_the_winner_are_shown() {
    let mut pong = rally(Vec2::ZERO, Vec2::ZERO);
    (pong.score.left, pong.score.right, pong.phase) = (3, 7, Phase::Won(Side::Right));
    let shown = texts(&pong);
    assert!(["3 Blue", "7 Orange", "Orange wins!"].iter().all(|it| shown.contains(it)), "{shown}");
}

#[test]
fn the_ball_glides_in_play_and_is_cut_to_the_server_after_a_goal() {
    let halfway = |mut pong: Pong| {
        let before = pong.view();
        wait(&mut pong, 1);
        let frame = Frame::between(&before, &pong.view(), 0.5);
        (frame.draw(Id::new("ball", 0)).unwrap().pos, pong.ball.pos)
    };
    assert!((halfway(rally(Vec2::ZERO, Vec2::X * 12.0)).0.x - 0.05).abs() < 1e-6);
    let (shown, rests) = halfway(rally(vec2(8.45, 3.0), Vec2::X * 12.0));
    assert_eq!((shown.x, shown.z, rests.y), (rests.x, 0.0, 0.0));
}

#[test]
fn g_turns_the_costly_effects_on_and_off() {
    let mut pong = title(0);
    for on in [true, false] {
        tap(&mut pong, Key::G);
        let scene = pong.view();
        assert_eq!((scene.bloom.is_some(), scene.window.msaa()), (on, on.then_some(4)));
    }
}

#[test]
fn a_whole_match_gives_no_warning() {
    let mut run = Harness::<Pong>::new(Config::default());
    run.play("wait 3s\ntap Space G").unwrap();
    while !matches!(run.model().phase, Phase::Won(_)) {
        run.play("tap Space\nwait 1s").unwrap();
    }
    run.play("wait 2s").unwrap();
    assert_eq!(run.warnings(), []);
}
