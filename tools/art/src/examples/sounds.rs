//! The sounds of the `sound` example.

use crate::synth::{Pass, Signal, Wave, flac, instruments, pitch, sequence};

pub fn bell() -> Vec<u8> {
    flac(&[instruments::bell(pitch("A5"), 0.0).peaking(0.5)])
}

/// Both tones have a whole number of cycles in the loop, so it has no seam.
pub fn drone() -> Vec<u8> {
    let buzz: Signal =
        [110.0, 112.0].map(|hertz| Signal::tone(Wave::Saw, 1.0, |_| hertz)).into_iter().sum();
    // The filter starts from rest, which would click at each round, so two rounds are cross-faded.
    let overlap = |time: f32| 1.0 - (time - 0.5).abs() * 2.0;
    buzz.filtered(Pass::Low, |_| 900.0).shaped(overlap).looped(0.5).peaking(0.4).wav()
}

pub fn tune() -> Vec<u8> {
    let score = "A3 E4 A4 C#5 | F#3 C#4 F#4 A4 | D3 A3 D4 F#4 | E3 B3 E4 G#4";
    flac(&[sequence(score, 0.3, instruments::marimba).looped(16.0 * 0.3).peaking(0.4)])
}
