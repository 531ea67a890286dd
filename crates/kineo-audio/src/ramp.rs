//! Values that go to their targets in a straight line, so that a change does not click.

/// The seconds that a change takes: too long to click, and longer than a frame at 60 Hz, so that
/// the changes of one frame after another join up.
pub const RAMP: f64 = 0.02;

pub struct Ramp<const N: usize> {
    targets: [f32; N],
    /// How far the values were from their targets when those last changed.
    remaining: [f32; N],
    /// The share of that which is left, from 1 down to 0.
    left: f64,
}

impl<const N: usize> Ramp<N> {
    pub fn at(values: [f32; N]) -> Self {
        Ramp { targets: values, remaining: [0.0; N], left: 0.0 }
    }

    pub fn between(values: [f32; N], targets: [f32; N]) -> Self {
        Ramp { targets, remaining: std::array::from_fn(|at| values[at] - targets[at]), left: 1.0 }
    }

    pub fn aim(&mut self, targets: [f32; N]) {
        if targets != self.targets {
            *self = Ramp::between(self.values(), targets);
        }
    }

    #[inline]
    pub fn advance(&mut self, dt: f64) {
        self.left = (self.left - dt / RAMP).max(0.0);
    }

    #[inline]
    pub fn values(&self) -> [f32; N] {
        std::array::from_fn(|at| self.targets[at] + self.remaining[at] * self.left as f32)
    }

    #[inline]
    pub fn has_arrived(&self) -> bool {
        self.left == 0.0
    }
}
