//! A session's time, which is counted in the host's steps.

/// One step of the host. Nothing in a session reads a real clock, so a test can run it at any speed.
pub type Tick = u64;

/// The present, and the step rate.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub now: Tick,
    pub hz: u32,
}

impl Clock {
    /// At least one.
    pub fn ticks(self, seconds: f32) -> Tick {
        ((seconds * self.hz as f32).round() as Tick).max(1)
    }

    pub fn seconds(self, ticks: f32) -> f32 {
        ticks / self.hz as f32
    }

    pub fn has_passed(self, since: Tick, seconds: f32) -> bool {
        self.now >= since.saturating_add(self.ticks(seconds))
    }

    /// Whether this is one of the ticks that come so many seconds apart.
    pub fn every(self, seconds: f32) -> bool {
        self.now.is_multiple_of(self.ticks(seconds))
    }

    /// The most steps that are predicted. ggrs keeps 128 steps of Controls, and needs twice this.
    pub fn window(self) -> u64 {
        self.ticks(0.5).clamp(8, 60)
    }

    /// The steps from a newcomer's admission to their first. No member can be further ahead of
    /// another's knowledge than two windows, so all have heard of the newcomer by then.
    pub fn notice(self) -> u64 {
        2 * self.window() + 2
    }
}
