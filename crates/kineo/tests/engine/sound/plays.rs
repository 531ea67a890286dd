use super::*;

const MUSIC: Bus = Bus::named("music");

#[test]
fn a_play_sounds_once_sample_for_sample() {
    let heard = Studio::new().play(Play::new(RAMP)).hear(10);
    let expected: Vec<_> = (1..=1001).chain([0; 10 * STEP - 1001]).collect();
    assert_eq!(units(&heard), expected);
    assert!(heard.iter().all(|[left, right]| left == right));
}

#[test]
fn gain_multiplies_and_sounds_add_up_to_full_scale() {
    let gains = |gains: &[f32]| {
        let plays = gains.iter().map(|gain| Play::new(LEVEL).with_gain(*gain));
        Studio::new().cue(Scene::default(), plays).gains()
    };
    assert_eq!(gains(&[0.5]), [0.5; 2]);
    assert_eq!(gains(&[0.5, 2.0]), [2.5; 2]);
    assert_eq!(gains(&[-1.0]), [0.0; 2]);
    assert_eq!(gains(&[2.0, 2.0]), [4.0; 2]);
    assert_near(gains(&[f32::MAX, f32::MAX]), [4.0 * 0.98; 2]);
}

#[test]
fn pitch_scales_the_frequency_and_the_length_whatever_the_files_rate() {
    for (pitch, hertz, length) in [(1.0, 440, 48_000), (2.0, 880, 24_000), (0.5, 220, 96_000)] {
        let heard = Studio::new().play(Play::new(TONE).with_pitch(pitch)).hear(250);
        assert!(cycles(&heard[..12_000]).abs_diff(hertz / 4) <= 1, "{pitch}");
        let end = heard.iter().rposition(|sample| *sample != [0.0; 2]).unwrap();
        assert!(end.abs_diff(length) < 10, "{pitch}: {end}");
    }
}

#[test]
fn a_flat_sound_keeps_its_two_channels_and_a_placed_one_comes_from_one_point() {
    let files = [("level.wav", wav(48_000, 2, [8192, 0].repeat(4800)))];
    assert_eq!(Studio::of(&files).play(Play::new(LEVEL)).gains(), [1.0, 0.0]);
    let at_the_eye = Play::new(LEVEL).with_pos(Camera::default().eye());
    assert_near(Studio::of(&files).play(at_the_eye).gains(), [0.5, 0.5]);
}

#[test]
fn a_bus_scales_its_own_sounds_and_the_main_bus_scales_all() {
    let mut studio = Studio::new();
    studio.cue(Scene::default(), [Play::new(LEVEL), Play::new(LEVEL).with_bus(MUSIC)]);
    for (music, main, expected) in [(0.5, 1.0, 1.5), (0.5, 0.5, 0.75), (0.0, 1.0, 1.0)] {
        let buses = Buses::default().with_volume(MUSIC, music).with_volume(Bus::MAIN, main);
        assert_eq!(studio.show(Scene::default().with_buses(buses)).gains(), [expected; 2]);
    }
}

#[test]
fn a_play_on_a_paused_bus_is_dropped() {
    let paused = Scene::default().with_buses(Buses::default().with_paused(MUSIC, true));
    let mut studio = Studio::new();
    studio.cue(paused, [Play::new(LEVEL).with_gain(0.5), Play::new(LEVEL).with_bus(MUSIC)]);
    assert_eq!(studio.show(Scene::default()).gains(), [0.5; 2]);
}

#[test]
fn a_paused_bus_holds_its_sounds_where_they_are_and_leaves_the_rest() {
    let paused = |bus| Scene::default().with_buses(Buses::default().with_paused(bus, true));
    let mut studio = Studio::new();
    studio
        .cue(Scene::default(), [Play::new(LEVEL).with_gain(0.5), Play::new(LEVEL).with_bus(MUSIC)]);
    assert_eq!(studio.show(paused(MUSIC)).gains(), [0.5; 2]);
    assert_eq!(studio.show(paused(Bus::MAIN)).gains(), [0.0; 2]);
    // Both sounds would have ended by now.
    studio.hear(240);
    let resumed = studio.show(Scene::default()).hear(100);
    assert!(resumed[0][0] < 0.001 && roughness(&resumed) < 0.001);
    assert_eq!(resumed.last(), Some(&[0.375; 2]));
}

#[test]
fn with_all_voices_busy_a_play_takes_the_oldest_plays() {
    let quiet = |gain: f32| Play::new(LEVEL).with_gain(gain / 1024.0);
    let scene = scene_of(Speaker::new(1, LEVEL).with_gain(512.0 / 1024.0));
    let mut studio = Studio::new();
    studio.show(scene.clone()).cue(scene.clone(), [quiet(256.0)]);
    assert_eq!(studio.cue(scene.clone(), vec![quiet(1.0); 126]).gains()[0] * 1024.0, 894.0);
    let heard = studio.cue(scene, [quiet(2.0)]).hear(SETTLE);
    assert_eq!(heard.last().unwrap()[0] * 4096.0, 894.0 - 256.0 + 2.0);
    assert!(roughness(&heard) < 0.001 && studio.codes().is_empty());
}

#[test]
fn a_flood_of_plays_leaves_the_newest_sounding() {
    let mut studio = Studio::new();
    for _ in 0..20 {
        studio.cue(Scene::default(), vec![Play::new(LEVEL).with_gain(0.0); 1000]);
    }
    assert_eq!(studio.play(Play::new(LEVEL)).gains(), [1.0; 2]);
}

#[test]
fn a_play_outlasts_the_unload_of_its_sound() {
    let mut studio = Studio::new();
    studio.play(Play::new(LEVEL));
    CUE.set((Scene::default(), vec![Command::unload("all")]));
    assert_eq!(studio.gains(), [1.0; 2]);
    assert_eq!(studio.play(Play::new(LEVEL)).gains(), [1.0; 2]);
    assert!(studio.0.warnings()[0].to_string().contains("level.wav, which is not loaded"));
}

#[test]
fn a_faulty_sound_is_left_out_with_one_warning_and_the_rest_is_heard() {
    let level = || Play::new(LEVEL);
    for (play, code, cause) in [
        (level().with_gain(f32::NAN), "not-finite", "its gain"),
        (level().with_pitch(f32::INFINITY), "not-finite", "its pitch"),
        (level().with_pos(Vec3::NAN), "not-finite", "its pos"),
        (level().with_range(0.0), "sound-without-range", "level.wav"),
        (Play::new(Sound::named("gone.wav")), "unknown-sound", "does not exist"),
    ] {
        let mut studio = Studio::new();
        assert_eq!(studio.cue(Scene::default(), [play.clone(), level(), play]).gains(), [1.0; 2]);
        assert_eq!(studio.codes(), [code]);
        assert!(studio.0.warnings()[0].to_string().contains(cause), "{cause}");
    }
    let scene = Scene::default().with_buses(Buses::default().with_volume(MUSIC, f32::NAN));
    let mut studio = Studio::new();
    assert_eq!(studio.cue(scene, [level(), level().with_bus(MUSIC)]).gains(), [1.0; 2]);
    assert_eq!(studio.codes(), ["not-finite"]);
}
