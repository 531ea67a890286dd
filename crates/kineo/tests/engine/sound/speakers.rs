use super::*;

/// What a looping [`RAMP`] gives in `steps`, when it began `since` steps before.
fn ramp(since: usize, steps: usize) -> Vec<i32> {
    (1..=1001).cycle().skip(since * STEP).take(steps * STEP).collect()
}

#[test]
fn a_loop_has_no_gap() {
    assert_eq!(units(&Studio::new().show(scene_of(Speaker::new(1, RAMP))).hear(20)), ramp(0, 20));
    // A resampled sine is no steeper at the seam than anywhere: 0.5 · 2π · 440 / 48,000.
    let heard = Studio::new().show(scene_of(Speaker::new(1, TONE))).hear(240);
    assert!(cycles(&heard).abs_diff(880) <= 1 && roughness(&heard[9..]) < 0.029);
}

#[test]
fn a_long_sound_streams_and_loops_sample_for_sample() {
    let values = (0..500_001).map(|at| (at % 30_011) as i16);
    let mut studio = Studio::of(&[("long.wav", wav(48_000, 1, values.clone()))]);
    let info = *studio.0.model().manifest.sound("long.wav").unwrap();
    assert!((info.duration() - 500_001.0 / 48_000.0).abs() < 1e-5);
    let heard = studio.show(scene_of(Speaker::new(1, info.id()))).hear(1300);
    assert!(units(&heard).into_iter().eq(values.map(i32::from).cycle().take(1300 * STEP)));
}

#[test]
fn a_speaker_that_does_not_loop_sounds_once_while_it_stays() {
    let mut studio = Studio::new();
    let scene = scene_of(Speaker::new(1, RAMP).with_looping(false));
    for _ in 0..2 {
        let heard = units(&studio.show(scene.clone()).hear(10));
        assert!(heard.into_iter().eq((1..=1001).chain([0; 10 * STEP - 1001])));
        studio.show(Scene::default());
    }
}

#[test]
fn a_missing_speaker_fades_out_without_a_click() {
    let mut studio = Studio::new();
    let heard = studio.show(scene_of(Speaker::new(1, LEVEL))).show(Scene::default()).hear(SETTLE);
    assert!(heard[0][0] > 0.249 && roughness(&heard) < 0.001);
    assert!((heard[480][0] - 0.125).abs() < 0.001, "halfway after 10 ms");
    assert!(heard[961..].iter().all(|sample| *sample == [0.0; 2]));
}

#[test]
fn a_speaker_pairs_by_id_wherever_it_is_in_the_tree() {
    let speaker = || Speaker::new(1, RAMP);
    let other = || Speaker::new(2, RAMP).with_gain(0.0);
    let mut studio = Studio::new();
    let scenes = [
        scene_of(speaker()).with(other()),
        scene_of(other()).with(speaker()),
        scene_of(Group::new(1).with(Group::new(2).with(speaker()))),
        scene_of(Shared::new([speaker()])).with(Draw::new(1, Mesh::CUBE)),
    ];
    for (at, scene) in scenes.into_iter().enumerate() {
        assert_eq!(units(&studio.show(scene).hear(3)), ramp(at * 4, 3), "{at}");
    }
    assert!(studio.codes().is_empty());
}

#[test]
fn a_new_id_or_another_sound_starts_from_the_beginning() {
    for before in [Speaker::new(2, RAMP), Speaker::new(1, LEVEL)] {
        let mut studio = Studio::new();
        studio.show(scene_of(before)).hear(1);
        studio.show(scene_of(Speaker::new(1, RAMP))).hear(SETTLE);
        assert_eq!(units(&studio.hear(2)), ramp(SETTLE, 2));
    }
}

#[test]
fn gain_place_and_pitch_change_smoothly() {
    let (level, eye) = (|| Speaker::new(1, LEVEL), Camera::default().eye());
    let mut studio = Studio::new();
    let mut last = *studio.show(scene_of(level())).hear(1).last().unwrap();
    for speaker in [
        level().with_gain(0.1),
        level().with_pos(eye - Vec3::X * 2.0),
        level().with_pos(eye + Vec3::X * 2.0),
    ] {
        let heard = [vec![last], studio.show(scene_of(speaker)).hear(SETTLE)].concat();
        last = *heard.last().unwrap();
        assert!(roughness(&heard) < 0.001 && (last[0] - heard[0][0]).abs() > 0.1);
    }

    let mut studio = Studio::of(&[("ramp.wav", wav(48_000, 1, 0..30_000))]);
    studio.show(scene_of(Speaker::new(1, RAMP)));
    let heard = units(&studio.show(scene_of(Speaker::new(1, RAMP).with_pitch(3.0))).hear(SETTLE));
    let speeds = [0, 475, 1100].map(|at| heard[at + 10] - heard[at]);
    assert_eq!((heard[0], speeds), (STEP as i32, [10, 20, 30]));
}

#[test]
fn each_use_of_a_shared_sounds_and_plays_on_when_the_shared_is_replaced() {
    let make = || Shared::new([Shared::new([Speaker::new(1, RAMP)]).with_scope(9)]);
    let twice = |it: Shared| scene_of(it.clone().with_scope(1)).with(it.with_scope(2));
    let mut studio = Studio::new();
    for since in [0, 6, 12] {
        let doubled: Vec<_> = ramp(since, 5).iter().map(|value| value * 2).collect();
        assert_eq!(units(&studio.show(twice(make())).hear(5)), doubled);
    }
    assert!(studio.codes().is_empty());
}

#[test]
fn speakers_without_an_id_all_sound_and_of_a_repeated_id_only_the_first() {
    let pair = |id: Id| [0.25, 0.5].map(|gain| Speaker::new(id, LEVEL).with_gain(gain));
    let mut studio = Studio::new();
    assert_eq!(studio.show(Scene::default().with_all(pair(Id::NONE))).gains(), [0.75; 2]);
    assert!(studio.codes().is_empty());
    assert_eq!(studio.show(Scene::default().with_all(pair(7.into()))).gains(), [0.25; 2]);
    assert_eq!(studio.codes(), ["duplicate-speaker-id"]);
}

#[test]
fn only_speakers_in_range_need_voices_and_none_loses_its_voice_to_a_play() {
    let many = |pos| (1..=200).map(move |id| Speaker::new(id, LEVEL).with_gain(0.01).with_pos(pos));
    let mut studio = Studio::new();
    let far = Scene::default().with_all(many(Vec3::X * 99.0));
    assert_eq!(studio.cue(far, [Play::new(LEVEL)]).gains(), [1.0; 2]);
    assert!(studio.codes().is_empty());
    let near = Scene::default().with_all(many(Camera::default().eye()));
    assert_near(studio.cue(near, [Play::new(LEVEL)]).gains(), [1.28; 2]);
    assert_eq!(studio.codes(), ["voice-capacity"]);
}
