//! Turns the time that frames take into a number of fixed steps.

use std::time::Duration;

/// A longer frame counts as this long, so that a stall is not followed by a flood of steps.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// One step, in nanoseconds times the step rate. Whole numbers never drift.
const STEP: u64 = 1_000_000_000;

/// The time that has passed and has not been stepped yet.
pub struct Clock {
    step_hz: u64,
    owed: u64,
}

impl Clock {
    pub fn new(step_hz: u32) -> Clock {
        Clock { step_hz: step_hz.into(), owed: 0 }
    }

    /// The steps that are due after a frame of this length.
    pub fn tick(&mut self, elapsed: Duration) -> u32 {
        self.owed += elapsed.min(LONGEST_FRAME).as_nanos() as u64 * self.step_hz;
        let steps = self.owed / STEP;
        self.owed %= STEP;
        steps as u32
    }

    /// How far the clock is into the next step, from 0 to 1.
    pub fn alpha(&self) -> f32 {
        self.owed as f32 / STEP as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_runs_as_many_steps_as_the_clock_needs_perhaps_none() {
        let mut clock = Clock::new(100);
        assert_eq!(
            [4, 4, 4, 33].map(|millis| clock.tick(Duration::from_millis(millis))),
            [0, 0, 1, 3]
        );
        assert_eq!(clock.alpha(), 0.5);
    }

    #[test]
    fn a_long_frame_counts_as_a_quarter_of_a_second() {
        assert_eq!(Clock::new(120).tick(Duration::from_secs(3600)), 30);
    }
}
