//! A voice's fade in and fade out.

use std::f32::consts::FRAC_PI_2;

use crate::ramp::RAMP;

/// The seconds of the fade that hides the step with which the middle of a wave would begin.
const DECLICK: f64 = 0.002;

/// How long a voice's fades take, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FadeTimes {
    pub rise: f64,
    pub fall: f64,
}

/// The gain is the sine of the level, so the powers of a rise and a fall of one length add up to 1.
pub struct Fade {
    /// From 0 for silence to 1.
    level: f64,
    /// The fewest seconds that a rise takes.
    shortest_rise: f64,
}

impl Fade {
    pub fn new(times: FadeTimes, starts_midway: bool) -> Fade {
        Fade { level: f64::from(times.rise <= 0.0 && !starts_midway), shortest_rise: DECLICK }
    }

    /// The gain of the next sample. `ceiling` is the highest level that it may have.
    #[inline]
    pub fn next(&mut self, times: FadeTimes, falls: bool, ceiling: f64, dt: f64) -> f32 {
        let level = self.level.min(ceiling);
        if falls {
            (self.level, self.shortest_rise) = ((self.level - dt / times.fall).max(0.0), RAMP);
        } else if self.level < 1.0 {
            self.level = (self.level + dt / times.rise.max(self.shortest_rise)).min(1.0);
        }
        if level < 1.0 { libm::sinf(level.max(0.0) as f32 * FRAC_PI_2) } else { 1.0 }
    }

    pub fn is_silent(&self) -> bool {
        self.level == 0.0
    }
}
