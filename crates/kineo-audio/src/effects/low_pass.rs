//! A second-order Butterworth low-pass filter whose cutoff can glide, and which can be switched off.
//!
//! It is Andrew Simper's trapezoidal state-variable filter, which stays stable as it is swept.

use std::f32::consts::{PI, SQRT_2};

use kineo_core::audio::bus::OPEN_CUTOFF;
use kira::Frame;

use crate::ramp::Ramp;

const LOWEST_CUTOFF: f32 = 20.0;

/// A state below this is cleared, before it reaches the denormal numbers, which are slow.
const FAINTEST: f32 = 1e-12;

pub struct LowPass {
    /// The cutoff in octaves, so that a sweep sounds even, and the filter's share of the output.
    settings: Ramp<2>,
    band: Frame,
    low: Frame,
}

fn settings(cutoff: Option<f32>) -> [f32; 2] {
    [libm::log2f(cutoff.unwrap_or(OPEN_CUTOFF).max(LOWEST_CUTOFF)), cutoff.is_some().into()]
}

impl LowPass {
    pub fn new(cutoff: Option<f32>) -> LowPass {
        LowPass { settings: Ramp::at(settings(cutoff)), band: Frame::ZERO, low: Frame::ZERO }
    }

    pub fn set(&mut self, cutoff: Option<f32>) {
        self.settings.aim(settings(cutoff));
    }

    pub fn process(&mut self, block: &mut [Frame], dt: f64) {
        let [octaves, mut share] = self.settings.values();
        if share == 0.0 && self.settings.has_arrived() {
            (self.band, self.low) = (Frame::ZERO, Frame::ZERO);
            return;
        }
        // The cutoff stays below half the sample rate, at which the tangent has a pole.
        let warp = |octaves| libm::tanf(PI * (libm::exp2f(octaves) * dt as f32).min(0.45));
        let mut gain = warp(octaves);
        for frame in block {
            if !self.settings.has_arrived() {
                self.settings.advance(dt);
                let now = self.settings.values();
                (gain, share) = (warp(now[0]), now[1]);
            }
            let band = (self.band + (*frame - self.low) * gain) / (1.0 + gain * (gain + SQRT_2));
            let low = self.low + band * gain;
            (self.band, self.low) = (band * 2.0 - self.band, low * 2.0 - self.low);
            *frame = low * share + *frame * (1.0 - share);
        }
        for state in [&mut self.band, &mut self.low] {
            let flush = |value: f32| if value.abs() < FAINTEST { 0.0 } else { value };
            *state = Frame::new(flush(state.left), flush(state.right));
        }
    }
}
