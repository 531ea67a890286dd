//! The Animator, without a mesh.

use glam::vec2;

use crate::animation::base;
use crate::{Animation, Animator, Clip, ClipInfo};

fn animator() -> Animator {
    Animator::new(&[
        ClipInfo::new("walk", 1.0),
        ClipInfo::new("run", 0.5),
        ClipInfo::new("hit", 0.75),
    ])
}

/// The share of the final pose that a clip has.
fn share(animator: &Animator, name: &str) -> f32 {
    let animation = animator.animation();
    let (mut clip, mut left, mut share) = (animation.clip(), 1.0, 0.0);
    for fade in base(&animation).fades {
        share += if clip == Some(name.into()) { left * (1.0 - fade.weight) } else { 0.0 };
        (clip, left) = (fade.clip, left * fade.weight);
    }
    share + if clip == Some(name.into()) { left } else { 0.0 }
}

#[test]
fn a_loop_wraps_and_playing_it_again_does_not_restart_it() {
    let mut animator = animator();
    for _ in 0..5 {
        animator.play("walk", 0.0);
        animator.play(Clip::index(0), 0.0);
        animator.advance(0.25);
    }
    assert_eq!(animator.animation(), Animation::new("walk", 0.25));
    assert!(animator.is_playing("walk") && !animator.finished());
}

#[test]
fn a_clip_played_once_holds_its_end() {
    let mut animator = animator();
    animator.play_once("hit", 0.0);
    animator.set_speed(2.0);
    animator.advance(0.25);
    assert!(!animator.finished());
    animator.advance(0.25);
    assert!(animator.finished());
    assert_eq!(animator.animation().time(), 0.75);
}

#[test]
fn a_fade_moves_the_weight_evenly_and_then_ends() {
    let mut animator = animator();
    animator.play("walk", 0.0);
    animator.play("run", 0.5);
    animator.advance(0.125);
    assert_eq!(animator.animation(), Animation::new("run", 0.125).with_fade("walk", 0.125, 0.75));
    animator.advance(0.375);
    assert_eq!(animator.animation().fade_clip(), None);
}

#[test]
fn an_interrupted_fade_does_not_pop() {
    let mut animator = animator();
    animator.play("walk", 0.0);
    animator.play("run", 1.0);
    animator.advance(0.25);
    animator.play_once("hit", 1.0);
    assert_eq!(["walk", "run", "hit"].map(|name| share(&animator, name)), [0.75, 0.25, 0.0]);
    animator.advance(0.25);
    assert_eq!(["walk", "run", "hit"].map(|name| share(&animator, name)), [0.375, 0.375, 0.25]);
}

#[test]
fn a_clip_fades_out_smoothly_behind_any_number_of_interruptions() {
    let mut animator = animator();
    animator.play("hit", 0.0);
    for step in 0..130 {
        let before = share(&animator, "hit");
        animator.play(["walk", "run"][step % 2], 1.0);
        // The least of nine shares is at most a ninth.
        assert!((share(&animator, "hit") - before).abs() < 1.0 / 9.0, "{step}: from {before}");
        assert!(base(&animator.animation()).fades.len() <= 8);
        animator.advance(1.0 / 120.0);
    }
    assert_eq!(share(&animator, "hit"), 0.0);
}

#[test]
fn each_time_is_crossed_once_a_pass() {
    for (looping, passes) in [(true, 4), (false, 1)] {
        for time in [0.0, 0.1, 0.25, 0.49, 0.5] {
            let mut animator = animator();
            if looping {
                animator.play("run", 0.0)
            } else {
                animator.play_once("run", 0.0)
            }
            let mut crossings = 0;
            for _ in 0..16 {
                animator.advance(0.125);
                crossings += i32::from(animator.crossed(time));
            }
            assert_eq!(crossings, passes, "at {time}, looping: {looping}");
        }
    }
}

fn late(start: f32, end: f32) -> Animator {
    Animator::new(&[crate::asset::manifest::clip_info(
        "spin".into(),
        "spin".into(),
        [0.0, start, end],
    )])
}

#[test]
fn a_loop_runs_from_its_first_key_to_its_last_and_so_does_one_that_fades_out() {
    let mut animator = late(2.0, 3.0);
    animator.play("spin", 0.0);
    let mut advanced = |dt| {
        animator.advance(dt);
        animator.time()
    };
    assert_eq!([0.0, 0.75, 0.5, 0.75, 7.5].map(&mut advanced), [2.0, 2.75, 2.25, 2.0, 2.5]);
    animator.play_once("spin", 4.0);
    animator.advance(0.75);
    assert_eq!((animator.time(), animator.animation().fade_time()), (0.75, 2.25));
}

#[test]
fn a_late_loop_crosses_each_time_once_a_pass() {
    for (first, last) in [(1, 25), (1, 49), (7, 19), (48, 60)] {
        let (start, end) = (first as f32 / 24.0, last as f32 / 24.0);
        for time in [0.0, start * 0.5, start, start + 0.25, end] {
            let mut animator = late(start, end);
            animator.play("spin", 0.0);
            // Forty passes, and two steps more.
            let crossings = (0..(last - first) * 5 * 40 + 2).filter(|_| {
                animator.advance(1.0 / 120.0);
                animator.crossed(time)
            });
            assert_eq!(crossings.count(), 40 + usize::from(time <= start), "{first}, {time}");
        }
    }
}

#[test]
fn an_animator_survives_serde() {
    let mut late = late(0.5, 1.0);
    late.play("spin", 0.0);
    let text = serde_json::to_string(&late).unwrap();
    assert_eq!(serde_json::from_str::<Animator>(&text).unwrap(), late);

    let mut animator = animator();
    animator.play("walk", 0.3);
    animator.advance(0.1);
    let text = serde_json::to_string(&animator).unwrap();
    assert_eq!(serde_json::from_str::<Animator>(&text).unwrap(), animator);
}

const GAITS: [(&str, f32); 3] = [("hit", 0.0), ("walk", 2.0), ("run", 6.0)];

#[track_caller]
fn assert_shares(animator: &Animator, expected: [f32; 3]) {
    let found = ["hit", "walk", "run"].map(|name| share(animator, name));
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{found:?}");
}

#[test]
fn a_blend_on_a_line_mixes_the_two_neighbours() {
    let mut animator = animator();
    for (at, shares) in [
        (-1.0, [1.0, 0.0, 0.0]),
        (0.5, [0.75, 0.25, 0.0]),
        (2.0, [0.0, 1.0, 0.0]),
        (5.0, [0.0, 0.25, 0.75]),
        (9.0, [0.0, 0.0, 1.0]),
    ] {
        animator.play_blend(GAITS, at, 0.0);
        assert_shares(&animator, shares);
    }
}

#[test]
fn a_blend_on_a_plane_is_exact_at_its_points_and_has_no_jumps() {
    let clips = [("hit", vec2(0.0, 0.0)), ("walk", vec2(0.0, 2.0)), ("run", vec2(3.0, 0.0))];
    let (mut animator, mut before) = (animator(), None);
    for (at, shares) in [(0, [1.0, 0.0, 0.0]), (1, [0.0, 1.0, 0.0]), (2, [0.0, 0.0, 1.0])] {
        animator.play_blend_2d(clips, clips[at].1, 0.0);
        assert_shares(&animator, shares);
    }
    for step in 0..700 {
        animator.play_blend_2d(clips, glam::Vec2::from_angle(step as f32 / 100.0) * 1.5, 0.0);
        let now = share(&animator, "walk");
        assert!((before.replace(now).unwrap_or(now) - now).abs() < 0.02, "{step}");
    }
}

#[test]
fn a_blend_keeps_its_clips_in_step_at_their_mean_length() {
    let mut animator = animator();
    animator.play_blend(GAITS, 4.0, 0.0);
    animator.advance(0.375);
    let animation = animator.animation();
    let times = Vec::from_iter(base(&animation).fades.iter().map(|fade| fade.time));
    assert_eq!((animator.time(), times), (0.5, vec![0.5, 0.25]));
    assert!(animator.crossed(0.4) && animator.is_playing("run"));
    animator.play_blend(GAITS, 6.0, 1.0);
    animator.advance(0.375);
    assert_eq!(animator.time(), 0.25);
}

#[test]
fn fades_to_and_from_a_blend_keep_its_mix() {
    let mut animator = animator();
    animator.play("hit", 0.0);
    animator.play_blend(GAITS, 5.0, 1.0);
    animator.advance(0.5);
    assert_shares(&animator, [0.5, 0.125, 0.375]);
    animator.advance(0.5);
    animator.play("hit", 1.0);
    animator.advance(0.25);
    assert_shares(&animator, [0.25, 0.1875, 0.5625]);
    (0..2).for_each(|_| animator.stop(0.25));
    animator.advance(0.25);
    assert_eq!(animator.animation(), Animation::default());
}
