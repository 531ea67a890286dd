//! The sound effects. Those with a pitch are in the music's key, C major.

use std::f32::consts::TAU;

use crate::synth::instruments::{bell, drum, flute, harp, marimba};
use crate::synth::{Pass, Signal, Wave, glide, pitch, pluck, sequence, swell};

/// A puff of noise, whose band slides from one frequency to another.
fn puff(from: f32, to: f32, decay: f32) -> Signal {
    let noise = Signal::noise(decay * 6.0, 1);
    noise.filtered(Pass::Band(1.2), glide(from, to, decay * 3.0)).shaped(pluck(decay))
}

fn in_a_room(dry: Signal) -> Signal {
    dry.echoes(0.7, 1.0) * 0.3 + dry
}

pub fn footstep() -> Vec<u8> {
    (puff(1500.0, 700.0, 0.018) + drum(110.0, 0.0) * 0.12).peaking(0.22).flac()
}

pub fn jump() -> Vec<u8> {
    let hop = Signal::tone(Wave::Triangle, 0.2, glide(pitch("D4"), pitch("G5"), 0.16));
    (hop.shaped(swell(0.01, 0.05, 0.15)) + puff(900.0, 2500.0, 0.03) * 0.5).peaking(0.4).flac()
}

pub fn land() -> Vec<u8> {
    (drum(75.0, 0.0) + puff(900.0, 350.0, 0.04) * 1.5).peaking(0.45).flac()
}

pub fn coin() -> Vec<u8> {
    sequence("G5 C6", 0.06, bell).peaking(0.42).flac()
}

pub fn gem() -> Vec<u8> {
    in_a_room(sequence("C5 G5 C6 E6 G6 C7", 0.06, bell)).peaking(0.6).flac()
}

pub fn checkpoint() -> Vec<u8> {
    in_a_room(sequence("C4 E4 G4 C5 E5 G5+C6", 0.07, harp)).peaking(0.6).flac()
}

pub fn spring() -> Vec<u8> {
    let wobble = |time: f32| 1.0 + 0.25 * pluck(0.2)(time) * libm::sinf(time * 19.0 * TAU);
    let rise = glide(130.0, 520.0, 0.4);
    let boing = Signal::tone(Wave::Triangle, 0.6, |time| rise(time) * wobble(time));
    (boing.shaped(swell(0.005, 0.1, 0.5)) + drum(65.0, 0.0)).peaking(0.6).flac()
}

pub fn stomp() -> Vec<u8> {
    let pop = Signal::tone(Wave::Sine, 0.25, glide(220.0, 880.0, 0.12)).shaped(pluck(0.05));
    (drum(90.0, 0.0) + puff(2200.0, 500.0, 0.05) + pop.delayed(0.04)).peaking(0.65).flac()
}

pub fn hurt() -> Vec<u8> {
    let fall = glide(620.0, 190.0, 0.3);
    let yelp =
        Signal::tone(Wave::Square, 0.35, |at| fall(at) * (1.0 + 0.05 * libm::sinf(at * 190.0)));
    let yelp = yelp.filtered(Pass::Low, |_| 1600.0).shaped(swell(0.005, 0.1, 0.25));
    (yelp + drum(70.0, 0.0) + puff(1800.0, 600.0, 0.03)).peaking(0.55).flac()
}

pub fn fall() -> Vec<u8> {
    let whistle = Signal::tone(Wave::Sine, 0.9, glide(1100.0, 260.0, 0.9));
    whistle.shaped(swell(0.04, 0.3, 0.6)).peaking(0.35).flac()
}

pub fn crumble() -> Vec<u8> {
    let crack = |at: u32| puff(900.0 - 70.0 * at as f32, 250.0, 0.035).delayed(0.075 * at as f32);
    ((0..7).map(crack).sum::<Signal>() + drum(55.0, 0.0) * 0.3).peaking(0.5).flac()
}

pub fn click() -> Vec<u8> {
    marimba(pitch("G5"), 0.0).shaped(pluck(0.08)).peaking(0.35).flac()
}

pub fn fanfare() -> Vec<u8> {
    let tune = sequence("G4 C5 E5 G5 - E5 A5 - B5 - C6 - - - - - - -", 0.12, flute);
    let chords = "C4 E4 G4 C4+E4 . . F4+A4 . G4+B4 . C3+G3+E4 C5 E5 G5 C6 E6";
    in_a_room(tune + sequence(chords, 0.12, harp) * 0.6).peaking(0.7).flac()
}

/// A loop of falling water. The two ends fade with equal power, so their overlap is as loud as the
/// rest.
pub fn waterfall() -> Vec<u8> {
    let (seconds, overlap) = (3.0, 0.5);
    let noise = |seed: u64| Signal::noise(seconds + overlap, seed);
    let hiss = noise(2).filtered(Pass::High, |_| 900.0).filtered(Pass::Low, |_| 3200.0);
    let water = noise(3).filtered(Pass::Low, |_| 450.0) + hiss * 0.3;
    let fades = swell(overlap, seconds, overlap);
    water.shaped(|time| fades(time).sqrt()).looped(seconds).peaking(0.5).flac()
}

/// A loop of a bee's wings. Every frequency fits it a whole number of times.
pub fn buzz() -> Vec<u8> {
    let wings = Signal::tone(Wave::Saw, 1.0, |time| 165.0 + 7.0 * libm::sinf(time * 3.0 * TAU));
    wings.peaking(0.2).flac()
}
