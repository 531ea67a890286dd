//! Things that are due after a time.

use serde::{Deserialize, Serialize};

use super::ticks;

/// Counts down, and fires once or over and over. The default has finished, and never fires.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    period: u64,
    repeats: bool,
    /// The ticks since it began or last fired. `None` once it has finished.
    elapsed: Option<u64>,
}

impl Timer {
    /// Fires once, after this many seconds.
    pub fn once(seconds: f32) -> Timer {
        Timer { period: ticks::of_duration(seconds), repeats: false, elapsed: Some(0) }
    }

    /// Fires each time that this many seconds have passed. With 0 it fires once at each step.
    pub fn repeating(seconds: f32) -> Timer {
        Timer { repeats: true, ..Timer::once(seconds) }
    }

    /// Moves on by `dt` seconds, and tells how many times it fired in them.
    pub fn advance(&mut self, dt: f32) -> u32 {
        let (Some(elapsed), step @ 1..) = (self.elapsed, ticks::of_step(dt)) else { return 0 };
        let elapsed = elapsed.saturating_add(step);
        let count = elapsed.checked_div(self.period).unwrap_or(1);
        self.elapsed = (self.repeats || count == 0).then(|| elapsed % self.period.max(1));
        count.min(if self.repeats { u32::MAX.into() } else { 1 }) as u32
    }

    /// Starts its whole time again, even if it has finished.
    pub fn restart(&mut self) {
        self.elapsed = Some(0);
    }

    /// Finishes without firing.
    pub fn stop(&mut self) {
        self.elapsed = None;
    }

    /// Whether it will fire no more.
    pub fn finished(&self) -> bool {
        self.elapsed.is_none()
    }

    /// The seconds until it next fires, or 0 once it has finished.
    pub fn remaining(&self) -> f32 {
        ticks::seconds(self.elapsed.map_or(0, |it| self.period.saturating_sub(it))) as f32
    }

    /// The share of its time that has passed, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.elapsed.map_or(1.0, |elapsed| ticks::share(elapsed, self.period))
    }
}

/// Lets something happen at most once in a time, such as a shot. It starts ready. The default has
/// no wait.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cooldown {
    duration: u64,
    /// The ticks until it is ready.
    left: u64,
    /// How long ago it became ready, if that was in the latest step. That counts towards the next
    /// wait, so a held button keeps the exact rate.
    late: u64,
}

impl Cooldown {
    /// Is ready again this many seconds after each use.
    pub fn new(seconds: f32) -> Cooldown {
        Cooldown { duration: ticks::of_duration(seconds), left: 0, late: 0 }
    }

    /// Moves on by `dt` seconds.
    pub fn advance(&mut self, dt: f32) {
        let step = ticks::of_step(dt);
        let was_waiting = self.left > 0;
        self.late = if was_waiting { step.saturating_sub(self.left) } else { 0 };
        self.left = self.left.saturating_sub(step);
    }

    /// If it is ready, starts the wait and gives true: `if fire && self.gun.trigger()`.
    pub fn trigger(&mut self) -> bool {
        let is_ready = self.ready();
        if is_ready {
            self.left = self.duration.saturating_sub(self.late).max(self.duration.min(1));
            self.late = 0;
        }
        is_ready
    }

    /// Whether the wait is over.
    pub fn ready(&self) -> bool {
        self.left == 0
    }

    /// Ends the wait.
    pub fn reset(&mut self) {
        (self.left, self.late) = (0, 0);
    }

    /// The seconds until it is ready.
    pub fn remaining(&self) -> f32 {
        ticks::seconds(self.left) as f32
    }

    /// The share of the wait that has passed, from 0 to 1.
    pub fn progress(&self) -> f32 {
        ticks::share(self.duration.saturating_sub(self.left), self.duration)
    }
}
