//! Instruments for [`sequence`](super::sequence): each makes a note from its hertz and seconds.

use std::f32::consts::TAU;

use super::{Pass, RATE, Signal, Wave, glide, pluck, swell};
use crate::noise::ramp;

/// Something struck. Each partial is a multiple of the pitch, a gain and a decay in seconds.
fn struck(hertz: f32, partials: &[(f32, f32, f32)]) -> Signal {
    let heard = partials.iter().filter(|(multiple, ..)| hertz * multiple < RATE as f32 * 0.45);
    let partial = |&(multiple, gain, decay): &(f32, f32, f32)| {
        Signal::tone(Wave::Sine, decay * 6.0, |_| hertz * multiple).shaped(pluck(decay)) * gain
    };
    heard.map(partial).sum()
}

pub fn marimba(hertz: f32, _: f32) -> Signal {
    struck(hertz, &[(1.0, 1.0, 0.22), (2.0, 0.12, 0.12), (4.0, 0.22, 0.04), (9.2, 0.05, 0.012)])
}

pub fn bell(hertz: f32, _: f32) -> Signal {
    struck(hertz, &[(1.0, 1.0, 0.16), (2.0, 0.3, 0.1), (3.01, 0.14, 0.06), (5.4, 0.06, 0.025)])
}

pub fn harp(hertz: f32, _: f32) -> Signal {
    struck(hertz, &[(1.0, 1.0, 0.3), (2.0, 0.4, 0.18), (3.0, 0.18, 0.1), (4.0, 0.07, 0.06)])
}

pub fn flute(hertz: f32, seconds: f32) -> Signal {
    let vibrato = |time: f32| 1.0 + 0.005 * ramp(0.15, 0.5, time) * libm::sinf(time * 5.2 * TAU);
    let partial = |multiple: f32, gain: f32| {
        Signal::tone(Wave::Sine, seconds + 0.1, |time| hertz * multiple * vibrato(time)) * gain
    };
    (partial(1.0, 1.0) + partial(2.0, 0.2) + partial(3.0, 0.07)).shaped(swell(
        0.05,
        seconds - 0.06,
        0.16,
    ))
}

pub fn bass(hertz: f32, seconds: f32) -> Signal {
    let held = swell(0.008, seconds - 0.04, 0.1);
    let wave = |wave: Wave| Signal::tone(wave, seconds + 0.06, |_| hertz);
    (wave(Wave::Triangle) + wave(Wave::Square) * 0.25)
        .filtered(Pass::Low, glide(900.0, 300.0, 0.2))
        .shaped(|time| held(time) * pluck(0.7)(time))
}

/// Soft strings, for chords.
pub fn pad(hertz: f32, seconds: f32) -> Signal {
    let voice = |detune: f32| Signal::tone(Wave::Saw, seconds + 0.5, |_| hertz * detune);
    (voice(0.997) + voice(1.003)).filtered(Pass::Low, |_| 800.0).shaped(swell(0.5, seconds, 0.5))
}

pub fn drum(hertz: f32, _: f32) -> Signal {
    Signal::tone(Wave::Sine, 0.3, glide(hertz * 2.2, hertz, 0.04)).shaped(pluck(0.055))
}
