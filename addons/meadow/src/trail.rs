//! Where the grass is still pressed down. It is only for show, so the host keeps it, not the Model.

use kineo::math::exp;
use kineo::prelude::*;

/// The seconds in which all but 1/e of a trail springs back.
const RECOVERY: f32 = 0.7;

/// A line in world space, from the walker back to a point that lags behind it.
#[derive(Clone, Copy, Default)]
pub struct Trail {
    pub head: Vec3,
    pub tail: Vec3,
    pub radius: f32,
    /// 1 under a walker, and falling to 0 once it has gone.
    pub weight: f32,
    time: Option<f32>,
}

impl Trail {
    /// The decay is exact for any gap in `time`, so a patch loses nothing by being out of view.
    pub fn follow(&mut self, walker: Option<(Vec3, f32)>, time: f32) {
        let left = self.time.replace(time).map_or(0.0, |last| exp(-(time - last).abs() / RECOVERY));
        self.weight *= left;
        if let Some((pos, radius)) = walker {
            let tail = pos.lerp(self.tail, self.weight);
            *self = Trail { head: pos, tail, radius, weight: 1.0, ..*self };
        }
    }
}
