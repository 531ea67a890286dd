//! The sounds of outpost.

use crate::synth::instruments::bell;
use crate::synth::{Pass, Signal, Wave, flac, glide, pluck, sequence, swell};

/// A thump that falls in pitch, under a hiss that closes.
fn bang(seconds: f32, hertz: f32, hiss: f32) -> Vec<u8> {
    let thump = Signal::tone(Wave::Sine, seconds, glide(hertz, hertz / 4.0, seconds / 3.0));
    let rush =
        Signal::noise(seconds, 5).filtered(Pass::Low, glide(hiss, hiss / 15.0, seconds / 2.0));
    flac(&[(thump + rush * 1.5).shaped(pluck(seconds / 6.0)).peaking(0.7)])
}

pub fn shot() -> Vec<u8> {
    bang(0.25, 320.0, 9000.0)
}

pub fn blast() -> Vec<u8> {
    bang(1.8, 110.0, 3000.0)
}

pub fn hurt() -> Vec<u8> {
    bang(0.35, 160.0, 900.0)
}

pub fn bolt() -> Vec<u8> {
    let zap =
        Signal::tone(Wave::Saw, 0.3, glide(1500.0, 180.0, 0.25)).filtered(Pass::Low, |_| 3000.0);
    flac(&[zap.shaped(pluck(0.08)).peaking(0.5)])
}

fn ring(hertz: f32, decay: f32) -> Signal {
    Signal::tone(Wave::Sine, decay * 6.0, move |_| hertz).shaped(pluck(decay))
}

pub fn clang() -> Vec<u8> {
    flac(&[(ring(830.0, 0.05) + ring(1370.0, 0.04) + ring(2210.0, 0.02)).peaking(0.5)])
}

pub fn glass() -> Vec<u8> {
    let crack = Signal::noise(0.3, 2).filtered(Pass::Band(1.0), |_| 4500.0).shaped(pluck(0.05));
    let tinkle = |at: u32| {
        ring(2600.0 + (at * 1571 % 3900) as f32, 0.03).delayed((at * at) as f32 * 0.003) * 0.25
    };
    flac(&[(0..14).map(tinkle).fold(crack, |all, it| all + it).peaking(0.6)])
}

pub fn hum() -> Vec<u8> {
    let drone = Signal::tone(Wave::Saw, 2.5, |_| 55.0) + Signal::tone(Wave::Sine, 2.5, |_| 111.0);
    flac(&[drone
        .filtered(Pass::Low, |_| 300.0)
        .shaped(swell(0.5, 2.0, 0.5))
        .looped(2.0)
        .peaking(0.5)])
}

pub fn wind() -> Vec<u8> {
    let gusts = Signal::noise(7.0, 9)
        .filtered(Pass::Band(3.0), |time| 330.0 + 120.0 * libm::sinf(time * 2.1));
    flac(&[gusts
        .filtered(Pass::Low, |_| 700.0)
        .shaped(swell(1.0, 6.0, 1.0))
        .looped(6.0)
        .peaking(0.3)])
}

pub fn win() -> Vec<u8> {
    flac(&[sequence("D4 A4 D5 F#5 A5 - - -", 0.16, bell).peaking(0.5)])
}
