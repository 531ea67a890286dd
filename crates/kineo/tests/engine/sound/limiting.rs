//! A mix that would pass full scale.

use super::*;

fn peak(samples: &[Sample]) -> f32 {
    samples.as_flattened().iter().fold(0.0, |peak, value| value.abs().max(peak))
}

#[test]
fn many_sounds_at_once_are_turned_down_and_keep_their_shape() {
    for (count, gain, pitch) in [(3, 1.0, 1.0), (12, 1.0, 0.07), (128, 1.0, 1.5), (2, 1000.0, 1.0)]
    {
        let play = Play::new(TONE).with_pitch(pitch);
        let one = Studio::new().play(play.clone()).hear(60);
        let all = Studio::new().cue(Scene::default(), vec![play.with_gain(gain); count]).hear(60);
        assert!((0.9..1.0).contains(&peak(&all)), "{count}: {}", peak(&all));
        // A clipped wave has flat tops.
        assert!(!all.windows(3).any(|it| it[0][0].abs() > 0.9 && it[0] == it[1] && it[1] == it[2]));
        // Once it has met the first peak, the gain is steady.
        let ratio = peak(&all[2000..]) / peak(&one[2000..]);
        let errors = all.iter().zip(&one).skip(2000).map(|(all, one)| all[0] - one[0] * ratio);
        assert!(errors.map(f32::abs).fold(0.0, f32::max) < 0.005, "{count}");
    }
}

#[test]
fn a_loud_sound_keeps_its_place_between_the_ears() {
    let mut studio = Studio::of(&[("level.wav", wav(48_000, 2, [8192, -2048].repeat(4800)))]);
    assert_near(studio.play(Play::new(LEVEL).with_gain(10.0)).gains(), [3.92, -0.98]);
}

#[test]
fn after_a_bang_the_rest_comes_back_smoothly_to_exactly_what_it_was() {
    let scene = scene_of(Speaker::new(1, LEVEL));
    let mut studio = Studio::new();
    studio.show(scene.clone()).cue(scene, [Play::new(RAMP).with_gain(300.0)]).hear(3);
    let after = studio.hear(120);
    assert!(after[0][0] < 0.03 && roughness(&after) < 1e-4);
    assert!(after.is_sorted_by_key(|sample| sample[0]));
    assert!(after[36_000..].iter().all(|sample| *sample == [0.25; 2]));
}

#[test]
fn a_mix_that_just_reaches_full_scale_is_left_as_it_is() {
    let values = [i16::MIN, i16::MAX, 5, i16::MIN].repeat(200);
    let mut studio = Studio::of(&[("level.wav", wav(48_000, 1, values.clone()))]);
    let heard = units(&studio.play(Play::new(LEVEL)).hear(2));
    assert!(heard.into_iter().eq(values.into_iter().map(i32::from)));
}
