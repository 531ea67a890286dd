//! A small synthesiser. A [`Signal`] starts as a tone or as noise, and is then shaped, filtered and
//! mixed; `notes` plays tunes on `instruments`, and `file` writes WAV and FLAC.
//!
//! A blip: `Signal::tone(Wave::Square, 0.1, |_| 440.0).shaped(pluck(0.03)).peaking(0.5).wav()`.

mod file;
mod filter;
pub mod instruments;
mod notes;

use std::f32::consts::TAU;
use std::ops::{Add, Mul};

use kineo_core::Rng;

pub use self::file::flac;
pub use self::filter::Pass;
pub use self::notes::{pitch, sequence};

/// Samples a second.
pub const RATE: u32 = 22_050;

/// One channel of sound, where ±1 is full scale. `+` and `sum` mix, and `*` scales.
#[derive(Clone, Default)]
pub struct Signal {
    samples: Vec<f32>,
}

/// An oscillator's shape, from the softest to the brightest.
#[derive(Clone, Copy)]
pub enum Wave {
    Sine,
    Triangle,
    Square,
    Saw,
}

impl Wave {
    /// Its value at `phase`, in turns, which moves by `step` for each sample.
    fn at(self, phase: f32, step: f32) -> f32 {
        // A jump is rounded over one sample each way, or its overtones would alias.
        let saw = |phase: f32| {
            let rounding = |distance: f32| (1.0 - distance / step).max(0.0);
            let (after, before) = (rounding(phase), rounding(1.0 - phase));
            2.0 * phase - 1.0 + after * after - before * before
        };
        match self {
            Wave::Sine => libm::sinf(phase * TAU),
            Wave::Triangle => 1.0 - 4.0 * ((phase + 0.25).fract() - 0.5).abs(),
            Wave::Square => saw((phase + 0.5).fract()) - saw(phase),
            Wave::Saw => saw(phase),
        }
    }
}

fn count(seconds: f32) -> usize {
    (f64::from(seconds) * f64::from(RATE)).round() as usize
}

fn time(sample: usize) -> f32 {
    sample as f32 / RATE as f32
}

/// An envelope that starts at once and falls to 1/e in `decay` seconds.
pub fn pluck(decay: f32) -> impl Fn(f32) -> f32 {
    move |time| libm::expf(-time / decay)
}

/// An envelope that rises for `attack` seconds, stays until `held`, and is gone `release` later.
pub fn swell(attack: f32, held: f32, release: f32) -> impl Fn(f32) -> f32 {
    use crate::noise::ramp;
    move |time| ramp(0.0, attack, time) * ramp(held + release, held, time)
}

/// A frequency that slides evenly in pitch, and stays at `to` after `seconds`.
pub fn glide(from: f32, to: f32, seconds: f32) -> impl Fn(f32) -> f32 {
    move |time| from * libm::powf(to / from, (time / seconds).min(1.0))
}

impl Signal {
    /// An oscillator; `hertz` is given the seconds since its start.
    pub fn tone(wave: Wave, seconds: f32, hertz: impl Fn(f32) -> f32) -> Signal {
        let mut phase = 0.0;
        let samples = (0..count(seconds)).map(|sample| {
            let step = hertz(time(sample)) / RATE as f32;
            let value = wave.at(phase, step);
            phase = (phase + step).fract();
            value
        });
        Signal { samples: samples.collect() }
    }

    /// White noise.
    pub fn noise(seconds: f32, seed: u64) -> Signal {
        let mut rng = Rng::new(seed);
        Signal { samples: (0..count(seconds)).map(|_| rng.range(-1.0..1.0)).collect() }
    }

    /// Multiplies it by an envelope, such as [`pluck`] or [`swell`]. Both ends are also faded over
    /// 2 ms, so that it never clicks.
    pub fn shaped(mut self, envelope: impl Fn(f32) -> f32) -> Signal {
        let (last, edge) = (self.samples.len().saturating_sub(1), count(0.002) as f32);
        for (at, sample) in self.samples.iter_mut().enumerate() {
            *sample *= envelope(time(at)) * (at.min(last - at) as f32 / edge).min(1.0);
        }
        self
    }

    /// Puts silence before it.
    pub fn delayed(self, seconds: f32) -> Signal {
        Signal { samples: [vec![0.0; count(seconds)], self.samples].concat() }
    }

    /// Makes a loop of this length with no seam: whatever sounds later is mixed into its start.
    pub fn looped(self, seconds: f32) -> Signal {
        let mut samples = vec![0.0; count(seconds)];
        for pass in self.samples.chunks(samples.len()) {
            samples.iter_mut().zip(pass).for_each(|(sum, sample)| *sum += sample);
        }
        Signal { samples }
    }

    /// The size of its largest sample.
    pub fn peak(&self) -> f32 {
        self.samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// Scales it so that its largest sample has this size.
    pub fn peaking(self, peak: f32) -> Signal {
        let gain = peak / self.peak();
        self * gain
    }

    fn mix_in(&mut self, start: usize, other: &Signal) {
        let end = start + other.samples.len();
        self.samples.resize(self.samples.len().max(end), 0.0);
        self.samples[start..].iter_mut().zip(&other.samples).for_each(|(sum, it)| *sum += it);
    }
}

impl Add for Signal {
    type Output = Signal;

    fn add(mut self, other: Signal) -> Signal {
        self.mix_in(0, &other);
        self
    }
}

impl Mul<f32> for Signal {
    type Output = Signal;

    fn mul(mut self, gain: f32) -> Signal {
        self.samples.iter_mut().for_each(|sample| *sample *= gain);
        self
    }
}

impl std::iter::Sum for Signal {
    fn sum<I: Iterator<Item = Signal>>(signals: I) -> Signal {
        signals.fold(Signal::default(), Signal::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_wave_rises_through_zero_once_a_cycle() {
        for wave in [Wave::Sine, Wave::Triangle, Wave::Square, Wave::Saw] {
            let tone = Signal::tone(wave, 1.0, |_| 440.0);
            let rises = tone.samples.windows(2).filter(|it| it[0] < 0.0 && it[1] >= 0.0).count();
            assert!(rises.abs_diff(440) <= 1, "{rises}");
            assert!((0.9..1.001).contains(&tone.peak()));
        }
    }

    #[test]
    fn a_loop_keeps_its_tail_at_its_start() {
        let signal = Signal { samples: vec![1.0, 2.0, 3.0, 10.0, 20.0] };
        assert_eq!(signal.looped(time(3)).samples, [11.0, 22.0, 3.0]);
    }
}
