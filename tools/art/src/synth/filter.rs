//! Filters and a room.

use std::f32::consts::PI;

use super::{RATE, Signal, count, time};

/// What a filter lets through.
#[derive(Clone, Copy)]
pub enum Pass {
    Low,
    /// The number is its Q: the middle frequency over the band's width.
    Band(f32),
    High,
}

impl Signal {
    /// A filter of 12 dB an octave, whose `hertz` may change with the time.
    pub fn filtered(mut self, pass: Pass, hertz: impl Fn(f32) -> f32) -> Signal {
        // A state-variable filter with trapezoidal integrators stays stable while it is swept.
        let damping = if let Pass::Band(q) = pass { q.recip() } else { 2.0f32.sqrt() };
        let (mut first, mut second) = (0.0, 0.0);
        for (at, sample) in self.samples.iter_mut().enumerate() {
            let gain = libm::tanf(PI * (hertz(time(at)) / RATE as f32).min(0.49));
            let high =
                (*sample - (damping + gain) * first - second) / (1.0 + gain * (damping + gain));
            let band = gain * high + first;
            let low = gain * band + second;
            (first, second) = (gain * high + band, gain * band + low);
            *sample = match pass {
                Pass::Low => low,
                Pass::Band(_) => band * damping,
                Pass::High => high,
            };
        }
        self
    }

    /// Its echoes alone, in a room where they fall by 60 dB in `seconds`. A `size` is about 1; two
    /// that differ a little make a left and a right ear.
    pub fn echoes(&self, seconds: f32, size: f32) -> Signal {
        let length = self.samples.len() + count(seconds);
        let mut samples = vec![0.0; length];
        for delay in [0.0297, 0.0331, 0.0371, 0.0411, 0.0437, 0.0503].map(|it| it * size) {
            let feedback = libm::powf(0.001, delay / seconds);
            let (mut line, mut dulled) = (vec![0.0; count(delay)], 0.0);
            for (at, sum) in samples.iter_mut().enumerate() {
                let slot = &mut line[at % count(delay)];
                *sum += *slot / 6.0;
                dulled += (*slot - dulled) * 0.6;
                *slot = self.samples.get(at).unwrap_or(&0.0) + dulled * feedback;
            }
        }
        // All-pass filters smear the separate echoes into a wash.
        for delay in [0.0127, 0.005, 0.0017].map(|it| count(it * size)) {
            let mut line = vec![0.0; delay];
            for (at, sample) in samples.iter_mut().enumerate() {
                let old = line[at % delay];
                line[at % delay] = *sample + old * 0.6;
                *sample = old - line[at % delay] * 0.6;
            }
        }
        Signal { samples }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::synth::{Wave, swell};

    #[test]
    fn filters_have_the_gains_of_their_analogue_models() {
        let gain = |pass: Pass, hertz: f32| {
            let tone = Signal::tone(Wave::Sine, 0.5, |_| hertz).shaped(swell(0.2, 0.3, 0.2));
            tone.filtered(pass, |_| 400.0).peak()
        };
        let cases = [
            (Pass::Low, 50.0, 1.0),
            (Pass::Low, 400.0, 0.707),
            (Pass::Low, 1600.0, 0.062),
            (Pass::High, 100.0, 0.062),
            (Pass::Band(4.0), 400.0, 1.0),
            (Pass::Band(4.0), 800.0, 0.164),
        ];
        for (pass, hertz, expected) in cases {
            assert!((gain(pass, hertz) - expected).abs() < 0.01, "{expected} at {hertz} Hz");
        }
    }
}
