//! The sounds of pong.

use crate::Recipe;
use crate::synth::{Pass, Signal, Wave, flac, glide, pluck, sequence};

pub const FILES: &[Recipe] = &[
    ("icon.png", crate::icons::pong),
    ("goal.flac", goal),
    ("paddle.wav", || blip(494.0, 0.05).peaking(0.5).wav()),
    ("wall.wav", || blip(247.0, 0.03).peaking(0.35).wav()),
    ("win.flac", win),
];

/// A square wave whose edge wears off as it dies away.
fn blip(hertz: f32, decay: f32) -> Signal {
    Signal::tone(Wave::Square, decay * 6.0, |_| hertz)
        .filtered(Pass::Low, glide(hertz * 9.0, hertz * 2.0, decay * 2.0))
        .shaped(pluck(decay))
}

fn goal() -> Vec<u8> {
    let fall = Signal::tone(Wave::Saw, 0.7, glide(330.0, 70.0, 0.45));
    let crash = (fall + Signal::noise(0.7, 1) * 0.8).filtered(Pass::Low, glide(4000.0, 200.0, 0.5));
    flac(&[crash.shaped(pluck(0.14)).peaking(0.5)])
}

fn win() -> Vec<u8> {
    let note = |hertz, seconds: f32| blip(hertz, seconds * 0.5);
    flac(&[sequence(". . . B4 D#5 F#5 B5 . F#5 B4+D#5+B5 - - -", 0.11, note).peaking(0.45)])
}
