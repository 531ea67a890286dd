//! Going to and fro, as rafts and enemies do.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

/// A journey between two ends and back, with a rest at each. It depends only on the time, so it
/// needs no saving.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shuttle {
    /// At time 0 it starts its rest at the first.
    pub ends: [Vec3; 2],
    /// How long each way takes.
    pub seconds: f32,
    /// How long it waits at each end.
    pub rest: f32,
    /// Whether it is half a round behind, and so starts at the second end.
    pub late: bool,
}

impl Shuttle {
    /// The end that it was last at, and the seconds since it arrived there.
    pub fn last_stop(&self, time: f32) -> (usize, f32) {
        let leg = self.rest + self.seconds;
        ((time.div_euclid(leg) as usize + usize::from(self.late)) % 2, time.rem_euclid(leg))
    }

    /// Where it is. It gathers speed and loses it smoothly.
    pub fn pos(&self, time: f32) -> Vec3 {
        let (end, since) = self.last_stop(time);
        let share = ((since - self.rest) / self.seconds).clamp(0.0, 1.0);
        self.ends[end].lerp(self.ends[1 - end], share * share * (3.0 - 2.0 * share))
    }
}
