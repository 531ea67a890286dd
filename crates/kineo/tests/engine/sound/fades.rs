//! Fades and cross-fades.

use std::f32::consts::FRAC_PI_2;

use kineo::math::sin;

use super::*;

const LEFT: Sound = Sound::named("left.wav");
const RIGHT: Sound = Sound::named("right.wav");
const MUSIC: Bus = Bus::named("music");

/// With a level of 0.25 on each side alone, so each channel shows one sound's gain.
fn sides() -> Studio {
    let side = |values: [i16; 2]| wav(48_000, 2, values.repeat(1000));
    Studio::of(&[("left.wav", side([8192, 0])), ("right.wav", side([0, 8192]))])
}

fn music(sound: Sound) -> Scene {
    scene_of(Speaker::new(1, sound).with_fade(0.5).with_bus(MUSIC))
}

/// `level` is where each side's fade is at a sample, from 0 to 1.
#[track_caller]
fn assert_levels(heard: &[Sample], level: impl Fn(f32) -> Sample) {
    for (at, sample) in heard.iter().enumerate() {
        let gains = level(at as f32 / 48_000.0).map(|it| sin(it.clamp(0.0, 1.0) * FRAC_PI_2));
        assert_near(sample.map(|value| value * 4.0), gains);
    }
}

#[test]
fn a_speaker_fades_in_along_a_sine_and_out_along_a_cosine() {
    let mut studio = sides();
    assert_levels(&studio.show(music(LEFT)).hear(70), |time| [time * 2.0, 0.0]);
    let heard = studio.show(Scene::default()).hear(70);
    assert_levels(&heard, |time| [1.0 - time * 2.0, 0.0]);
    assert!(heard[24_001..].iter().all(|sample| *sample == [0.0; 2]));
}

#[test]
fn a_change_of_sound_cross_fades_at_equal_power() {
    let mut studio = sides();
    studio.show(music(LEFT)).hear(70);
    let heard = studio.show(music(RIGHT)).hear(70);
    assert_levels(&heard, |time| [1.0 - time * 2.0, time * 2.0]);
    assert!(heard.iter().all(|sample| (Vec2::from(*sample).length() - 0.25).abs() < 1e-4));
}

#[test]
fn music_that_comes_back_during_its_fade_rises_from_where_it_was() {
    let mut studio = sides();
    studio.show(music(LEFT)).hear(70);
    studio.show(music(RIGHT)).hear(14);
    // Fifteen steps are a quarter of the fade.
    assert_levels(&studio.show(music(LEFT)).hear(30), |time| {
        [0.75 + time * 2.0, 0.25 - time * 2.0]
    });

    let (mut studio, ramp) = (Studio::new(), || scene_of(Speaker::new(1, RAMP).with_fade_out(1.0)));
    studio.show(ramp()).show(Scene::default()).show(ramp()).hear(3);
    assert_eq!(units(&studio.hear(1))[0], 1 + 5 * STEP as i32 % 1001, "it did not start again");
}

#[test]
fn a_fade_obeys_its_bus_and_waits_through_a_pause() {
    let (mut studio, with) = (sides(), |buses| Scene::default().with_buses(buses));
    studio.show(music(LEFT)).hear(70);
    let gains = studio.show(with(Buses::default().with_volume(MUSIC, 0.5))).gains();
    assert_near(gains, [0.5 * sin(0.95 * FRAC_PI_2), 0.0]);
    studio.show(with(Buses::default().with_paused(MUSIC, true))).hear(200);
    assert_eq!(studio.gains(), [0.0; 2]);
    // It has played seven steps, and the 20 ms in which the pause took hold.
    let level = 1.0 - 2.0 * (7.0 / 120.0 + 0.02);
    assert_near(studio.show(Scene::default()).gains(), [sin(level * FRAC_PI_2), 0.0]);
}

#[test]
fn a_speaker_that_leaves_while_it_is_paused_is_not_heard_again() {
    let mut studio = sides();
    studio.show(music(LEFT)).hear(70);
    studio.show(music(LEFT).with_buses(Buses::default().with_paused(MUSIC, true))).hear(SETTLE);
    assert!(studio.show(Scene::default()).hear(10).iter().all(|sample| *sample == [0.0; 2]));
}

#[test]
fn a_play_fades_over_its_first_and_its_last_seconds_at_any_pitch() {
    for (pitch, start, length) in [(1.0, 0.0, 1.0), (2.0, 0.0, 0.5), (1.0, 0.4, 0.6)] {
        let play = Play::new(LEVEL).with_fade_in(0.1).with_fade_out(0.25);
        let heard = Studio::new().play(play.with_pitch(pitch).with_start(start)).hear(125);
        assert_levels(&heard, |time| [(time / 0.1).min((length - time) / 0.25); 2]);
    }
}

#[test]
fn speakers_that_are_fading_out_give_up_their_voices() {
    let mut studio = Studio::new();
    let speaker = |id: u32| Speaker::new(id, LEVEL).with_gain(1.0 / 128.0).with_fade_out(100.0);
    studio.show(Scene::default().with_all((1..=128).map(speaker))).hear(SETTLE);
    assert_near(studio.show(Scene::default().with_all((201..=328).map(speaker))).gains(), [1.0; 2]);
    assert_eq!(studio.codes(), [""; 0]);
}

#[test]
fn a_time_that_is_not_finite_is_warned_of() {
    let play = || Play::new(LEVEL);
    for play in [
        play().with_start(f32::NAN),
        play().with_fade_in(f32::INFINITY),
        play().with_fade_out(f32::NAN),
    ] {
        let mut studio = Studio::new();
        assert_eq!(studio.play(play).gains(), [0.0; 2]);
        assert_eq!(studio.codes(), ["not-finite"]);
    }
    let negative = play().with_start(-1.0).with_fade_in(-1.0).with_fade_out(-1.0);
    assert_eq!(Studio::new().play(negative).hear(1)[0], [0.25; 2]);
}

#[test]
fn the_new_settings_are_stored_only_when_they_are_set() {
    let speaker = Speaker::new(1, LEVEL).with_fade(2.0).with_loop_region(1.0..f32::INFINITY);
    let buses = Buses::default().with_low_pass(MUSIC, 500.0).with_reverb(MUSIC, Reverb::new(2.0));
    let scene = scene_of(speaker).with_buses(buses.clone());
    let text = serde_json::to_string(&scene).unwrap();
    assert_eq!(serde_json::from_str::<Scene>(&text).unwrap(), scene);
    let plain = (
        Play::new(LEVEL).with_start(0.0),
        buses.with_low_pass(MUSIC, None).with_reverb(MUSIC, None),
    );
    let text = serde_json::to_string(&plain).unwrap();
    assert!(!["timing", "low_pass", "reverb"].iter().any(|it| text.contains(it)), "{text}");
}
