//! Low-pass filters and reverb on buses.

use std::f32::consts::{PI, TAU};

use kineo::math::{ln, sin, tan};

use super::*;

const WORLD: Bus = Bus::named("world");
const SOUND: Sound = Sound::named("a.wav");

/// A loop of a second, whose peaks are at 0.25.
fn sine(hertz: usize) -> Studio {
    let value = |at| (sin((at * hertz % 48_000) as f32 / 48_000.0 * TAU) * 8192.0).round() as i16;
    Studio::of(&[("a.wav", wav(48_000, 1, (0..48_000).map(value)))])
}

fn noise(samples: usize) -> Studio {
    let mut rng = Rng::new(3);
    Studio::of(&[(
        "a.wav",
        wav(48_000, 1, (0..samples).map(|_| rng.range_int(-4096..4096) as i16)),
    )])
}

fn playing(sound: Sound, buses: Buses) -> Scene {
    scene_of(Speaker::new(1, sound).with_bus(WORLD)).with_buses(buses)
}

fn rms(samples: &[Sample]) -> f32 {
    (samples.iter().map(|[left, _]| left * left).sum::<f32>() / samples.len() as f32).sqrt()
}

fn decibels(ratio: f32) -> f32 {
    20.0 * ln(ratio) / ln(10.0)
}

fn hall(decay: f32) -> Buses {
    Buses::default().with_reverb(WORLD, Reverb::new(decay).with_amount(1.0).with_damping(0.0))
}

/// A burst of noise on [`WORLD`], and a tenth of a second for it to pass.
fn burst(buses: Buses) -> Studio {
    let mut studio = noise(2400);
    studio.cue(Scene::default().with_buses(buses), [Play::new(SOUND).with_bus(WORLD)]).hear(12);
    studio
}

#[test]
fn a_low_pass_has_the_response_of_a_second_order_butterworth_filter() {
    for hertz in [100, 500, 1000, 2000, 8000] {
        let ratio = tan(PI * hertz as f32 / 48_000.0) / tan(PI * 1000.0 / 48_000.0);
        let one = 1.0 / (1.0 + ratio * ratio * ratio * ratio).sqrt();
        let on = |bus| Buses::default().with_low_pass(bus, 1000.0);
        for (buses, expected) in [
            (on(WORLD), one),
            (on(Bus::MAIN), one),
            (on(WORLD).with_low_pass(Bus::MAIN, 1000.0), one * one),
            (on(Bus::named("other")), 1.0),
        ] {
            let heard = sine(hertz).show(playing(SOUND, buses)).hear(24);
            let gain = rms(&heard[4800..]) * 4.0 * 2.0_f32.sqrt();
            assert!((gain / expected - 1.0).abs() < 0.01, "{hertz} Hz: {gain}, not {expected}");
        }
    }
}

#[test]
fn effects_come_change_and_go_without_a_click_and_then_change_no_sample() {
    let none = Buses::default;
    let steps = [
        none().with_low_pass(Bus::MAIN, 300.0),
        none().with_low_pass(WORLD, 50.0).with_volume(WORLD, 0.2),
        none().with_low_pass(WORLD, 15_000.0),
        none().with_low_pass(WORLD, 80.0),
        none(),
    ];
    for steps_between in [1, 10] {
        let (mut studio, mut plain, mut heard) = (sine(100), sine(100), Vec::new());
        studio.show(playing(SOUND, none())).hear(1);
        plain.show(playing(SOUND, none())).hear(1 + 5 * steps_between + 20);
        for buses in steps.clone() {
            CUE.set((playing(SOUND, buses), vec![]));
            heard.extend(studio.hear(steps_between));
        }
        heard.extend(studio.hear(20));
        // The sine's own steepest step is 0.25 × 2π × 100 / 48,000.
        assert!(roughness(&heard) < 0.0033 * 1.5, "{}", roughness(&heard));
        assert!(studio.hear(5) == plain.hear(5));
    }
}

#[test]
fn volumes_count_once_wherever_the_effects_are() {
    let quiet = Buses::default().with_volume(WORLD, 0.5).with_volume(Bus::MAIN, 0.4);
    for bus in [WORLD, Bus::MAIN, Bus::named("other")] {
        let mut studio = Studio::new();
        studio.show(playing(LEVEL, quiet.clone())).hear(1);
        let heard = studio.show(playing(LEVEL, quiet.clone().with_low_pass(bus, 5000.0))).hear(10);
        heard.iter().for_each(|sample| assert_near(*sample, [0.05; 2]));
    }
}

#[test]
fn a_speaker_moves_to_a_bus_with_effects_without_a_click() {
    let (mut studio, buses) = (sine(100), Buses::default().with_low_pass(WORLD, 20.0));
    studio.show(scene_of(Speaker::new(1, SOUND)).with_buses(buses.clone())).hear(3);
    CUE.set((playing(SOUND, buses), vec![]));
    assert!(roughness(&studio.hear(30)) < 0.004);
    assert!(rms(&studio.hear(12)) < 0.01);
}

#[test]
fn a_reverbs_tail_falls_by_60_decibels_in_its_decay_time_and_then_is_silence() {
    for decay in [0.5, 2.0] {
        let tail = burst(hall(decay)).hear((decay * 2.5 * 120.0) as usize);
        let level = |time: f32| rms(&tail[(time * 48_000.0) as usize..][..4800]);
        let fall = decibels(level(0.05) / level(0.05 + decay / 2.0));
        assert!((fall - 30.0).abs() < 2.5, "{decay} s: {fall} dB");
        assert!(tail[tail.len() - 2000..].iter().all(|sample| *sample == [0.0; 2]));
    }
}

#[test]
fn at_an_amount_of_1_the_echoes_of_a_noise_are_as_loud_as_it_whatever_the_decay() {
    for decay in [0.3, 3.0] {
        let [dry, both] = [Buses::default(), hall(decay)]
            .map(|buses| noise(200_000).show(playing(SOUND, buses)).hear(360));
        assert!(both[..1000] == dry[..1000], "the sound itself is unchanged");
        let wet = Vec::from_iter(both.iter().zip(&dry).map(|(a, b)| [a[0] - b[0], 0.0]));
        let level = decibels(rms(&wet[96_000..]) / rms(&dry));
        assert!(level.abs() < 1.5, "{decay} s: {level} dB");
    }
}

#[test]
fn damping_takes_the_high_notes_out_of_the_tail() {
    let [hard, soft] = [0.0, 1.0].map(|damping| {
        let buses = Buses::default().with_reverb(WORLD, Reverb::new(2.0).with_damping(damping));
        cycles(&burst(buses).hear(60)[12_000..])
    });
    assert!(soft * 4 < hard, "{soft} {hard}");
}

#[test]
fn a_tail_rings_out_when_its_reverb_is_taken_away_and_obeys_the_volumes() {
    let tail = |buses| burst(hall(2.0)).show(Scene::default().with_buses(buses)).hear(30);
    let whole = tail(hall(2.0));
    assert!(rms(&whole[9600..]) > 0.002 && tail(Buses::default()) == whole);
    for bus in [WORLD, Bus::MAIN] {
        let halved = Vec::from_iter(whole.iter().map(|sample| sample.map(|value| value / 2.0)));
        assert!(tail(hall(2.0).with_volume(bus, 0.5))[961..] == halved[961..]);
    }
}

#[test]
fn a_tail_waits_through_a_pause() {
    let whole = burst(hall(2.0)).show(Scene::default().with_buses(hall(2.0))).hear(30);
    for bus in [WORLD, Bus::MAIN] {
        let mut studio = burst(hall(2.0));
        let paused =
            studio.show(Scene::default().with_buses(hall(2.0).with_paused(bus, true))).hear(500);
        assert!(paused[961..].iter().all(|sample| *sample == [0.0; 2]));
        // The three steps in which the pause took hold have been played.
        let rest = studio.show(Scene::default().with_buses(hall(2.0))).hear(27);
        assert!(rest[961..] == whole[3 * STEP + 961..]);
    }
}

#[test]
fn bad_and_absurd_effects_leave_the_sound_finite() {
    for (number, codes) in [(f32::NAN, &["not-finite"][..]), (-1e30, &[]), (0.0, &[]), (1e30, &[])]
    {
        let reverb = Reverb::new(number).with_amount(number).with_damping(number);
        let buses = Buses::default().with_low_pass(WORLD, number).with_reverb(WORLD, reverb);
        let mut studio = Studio::new();
        let heard = studio.show(playing(LEVEL, buses)).hear(30);
        assert!(heard.as_flattened().iter().all(|value| value.is_finite()) && rms(&heard) > 0.1);
        assert_eq!(studio.codes(), codes);
    }
}

#[test]
fn any_number_of_buses_can_have_effects_in_turn_but_only_32_at_once() {
    let room = |number: u32| Bus::named(&format!("room {number}"));
    let mut studio = sine(8000);
    for number in 0..40 {
        let buses = Buses::default().with_low_pass(room(number), 100.0);
        studio.show(scene_of(Speaker::new(1, SOUND).with_bus(room(number))).with_buses(buses));
    }
    assert!(rms(&studio.hear(20)[4000..]) < 1e-3 && studio.codes().is_empty());
    let all = (0..33).fold(Buses::default(), |buses, it| buses.with_low_pass(room(it), 100.0));
    assert_eq!(studio.show(Scene::default().with_buses(all)).codes(), ["effect-capacity"]);
}
