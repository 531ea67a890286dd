//! Chip sounds, heard in a cave.

use kineo_core::Rng;

use crate::synth::instruments::{bass, bell, harp, marimba, pad};
use crate::synth::{Pass, Signal, Wave, flac, glide, pluck, sequence, swell};

fn in_cave(sound: Signal, peak: f32) -> Vec<u8> {
    flac(&[(sound.echoes(0.6, 1.0).peaking(0.14) + sound.peaking(1.0)).peaking(peak)])
}

fn chirp(wave: Wave, from: f32, to: f32, seconds: f32) -> Signal {
    let tone = Signal::tone(wave, seconds * 1.5, glide(from, to, seconds));
    tone.filtered(Pass::Low, |_| 3000.0).shaped(pluck(seconds * 0.45))
}

fn crunch(hertz: f32, decay: f32) -> Signal {
    let noise = Signal::noise(decay * 5.0, 1);
    noise.filtered(Pass::Low, glide(hertz, hertz * 0.2, decay * 3.0)).shaped(pluck(decay))
}

pub fn jump() -> Vec<u8> {
    in_cave(chirp(Wave::Square, 220.0, 520.0, 0.11), 0.22)
}

pub fn land() -> Vec<u8> {
    in_cave(crunch(900.0, 0.025) + chirp(Wave::Sine, 130.0, 60.0, 0.06) * 0.5, 0.25)
}

pub fn swing() -> Vec<u8> {
    let air = Signal::noise(0.15, 2).filtered(Pass::Band(1.5), glide(3200.0, 700.0, 0.14));
    in_cave(air.shaped(swell(0.03, 0.05, 0.09)), 0.25)
}

pub fn hit() -> Vec<u8> {
    in_cave(crunch(5000.0, 0.03) + chirp(Wave::Square, 420.0, 160.0, 0.07) * 0.6, 0.45)
}

pub fn defeat() -> Vec<u8> {
    let pop = chirp(Wave::Triangle, 300.0, 900.0, 0.1).delayed(0.05);
    in_cave(crunch(3000.0, 0.06) + chirp(Wave::Square, 300.0, 70.0, 0.15) * 0.5 + pop * 0.6, 0.5)
}

pub fn hurt() -> Vec<u8> {
    in_cave(chirp(Wave::Saw, 480.0, 90.0, 0.28) + crunch(2000.0, 0.05), 0.5)
}

pub fn gem() -> Vec<u8> {
    in_cave(sequence("A5 E6", 0.06, bell), 0.3)
}

pub fn kindle() -> Vec<u8> {
    let rush = Signal::noise(0.6, 3).filtered(Pass::Low, glide(300.0, 2200.0, 0.25));
    in_cave(rush.shaped(swell(0.12, 0.15, 0.4)) + sequence(". A4 D5", 0.1, harp) * 0.4, 0.4)
}

pub fn door() -> Vec<u8> {
    in_cave(sequence("D4 A4 D5 F5 A5", 0.08, harp), 0.4)
}

pub fn win() -> Vec<u8> {
    in_cave(sequence("D5 F#5 A5 D6 . A5 D5+F#5+D6 - -", 0.13, bell), 0.45)
}

/// A low roar with crackles.
pub fn fire() -> Vec<u8> {
    let mut rng = Rng::new(4);
    let roar = Signal::noise(2.5, 5).filtered(Pass::Low, |_| 260.0).shaped(swell(0.5, 2.0, 0.5));
    let mut crackle = |seed| {
        let snap =
            Signal::noise(0.02, seed).filtered(Pass::Band(1.5), |_| 2600.0).shaped(pluck(0.003));
        snap.delayed(rng.range(0.0..2.0)) * rng.range(0.1..0.8)
    };
    flac(&[(roar + (0..18).map(&mut crackle).sum()).looped(2.0).peaking(0.3)])
}

/// Eight slow bars in D minor.
pub fn music() -> Vec<u8> {
    const STEP: f32 = 0.3;
    let chords = "D3+F3+A3 D3+F3+Bb3 C3+F3+A3 C3+E3+G3 D3+F3+A3 D3+F3+Bb3 D3+G3+Bb3 C#3+E3+A3";
    let roots = "D2 D2 Bb1 Bb1 F2 F2 C2 C2 D2 D2 Bb1 Bb1 G1 G1 A1 A1";
    let drips = "D4 . A4 D4 . F4 . A4 | D4 . Bb4 D4 . F4 . Bb4 | C4 . A4 C4 . F4 . A4 |
                 C4 . G4 C4 . E4 . G4 | D4 . A4 D4 . F4 . A4 | D4 . Bb4 D4 . F4 . Bb4 |
                 D4 . Bb4 D4 . G4 . Bb4 | C#4 . A4 C#4 . E4 . A4";
    let tune = "A5 . . . F5 . E5 . | D5 . . . . . F5 G5 | A5 . . . C6 . A5 . | G5 . . . . . . . |
                A5 . . . F5 . E5 . | D5 . . . F5 . D6 . | Bb5 . . A5 G5 . . . | E5 . . . C#5 . . .";
    let dry = sequence(chords, STEP * 8.0, pad).peaking(0.3)
        + sequence(roots, STEP * 4.0, bass).peaking(0.35)
        + sequence(drips, STEP, marimba).peaking(0.3)
        + sequence(tune, STEP, harp).peaking(0.4);
    let wet = dry.echoes(2.5, 1.3).peaking(0.35) + dry;
    flac(&[wet.looped(STEP * 64.0).peaking(0.4)])
}
