//! The sounds of derby.

use crate::Recipe;
use crate::synth::instruments::{bass, bell, drum, marimba};
use crate::synth::{Pass, Signal, Wave, flac, glide, pluck, sequence, swell};

pub const FILES: &[Recipe] = &[
    ("icon.png", crate::icons::derby),
    ("beep.flac", beep),
    ("crash.flac", crash),
    ("engine.wav", engine),
    ("fanfare.flac", fanfare),
    ("flag.flac", || flac(&[sequence("E5 B5 E6 - - -", 0.07, bell).peaking(0.5)])),
    ("music.flac", music),
    ("skid.wav", skid),
];

fn beep() -> Vec<u8> {
    let tone = Signal::tone(Wave::Square, 0.25, |_| 440.0).filtered(Pass::Low, |_| 2000.0);
    flac(&[tone.shaped(swell(0.01, 0.15, 0.1)).peaking(0.3)])
}

fn crash() -> Vec<u8> {
    let thud = Signal::tone(Wave::Sine, 0.4, glide(140.0, 45.0, 0.15));
    let rattle = Signal::noise(0.4, 3).filtered(Pass::Low, glide(3500.0, 400.0, 0.2));
    flac(&[(thud + rattle).shaped(pluck(0.07)).peaking(0.6)])
}

/// Makes a loop of one second from a steady sound of a second and a quarter.
fn steady(sound: Signal) -> Signal {
    sound.shaped(swell(0.25, 1.0, 0.25)).looped(1.0)
}

fn engine() -> Vec<u8> {
    let part = |wave, hertz: f32| Signal::tone(wave, 1.25, move |_| hertz);
    let growl =
        part(Wave::Saw, 56.0) + part(Wave::Square, 28.0) * 0.6 + part(Wave::Saw, 85.0) * 0.3;
    steady(growl.filtered(Pass::Low, |_| 420.0)).peaking(0.5).wav()
}

fn skid() -> Vec<u8> {
    steady(Signal::noise(1.25, 8).filtered(Pass::Band(9.0), |_| 1300.0)).peaking(0.4).wav()
}

fn fanfare() -> Vec<u8> {
    flac(&[sequence("E4 G#4 B4 E5 . B4 E4+G#4+E5 - - -", 0.12, marimba).peaking(0.5)])
}

/// Four bars of a riff in E minor.
fn music() -> Vec<u8> {
    const STEP: f32 = 0.2;
    let riff = "E2 E2 G2 E2 A2 E2 G2 . | E2 E2 G2 E2 B2 A2 G2 . | C2 C2 E2 C2 G2 C2 E2 . | D2 D2 F#2 D2 A2 D2 B2 .";
    let tune =
        "B4 . . E5 . . G5 . | F#5 . E5 . B4 . . . | C5 . . E5 . . G5 . | A5 . F#5 . D5 . . .";
    let beat = ["G1 . G2 . G1 G1 G2 ."; 4].join(" | ");
    let band = sequence(riff, STEP, bass)
        + sequence(&beat, STEP, drum)
        + sequence(tune, STEP, marimba) * 0.5;
    flac(&[band.looped(32.0 * STEP).peaking(0.5)])
}
