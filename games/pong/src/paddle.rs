//! How a paddle moves.

use serde::{Deserialize, Serialize};

use crate::court::HALF_WIDTH;

/// Full speed takes a tenth of a second, so that a tap makes a fine correction.
const ACCELERATION: f32 = 120.0;

/// A paddle, which slides across its end of the court.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Paddle {
    /// Where its middle is.
    pub y: f32,
    /// Units a second along y.
    pub velocity: f32,
}

impl Paddle {
    /// From the middle of the court to the side that faces the ball.
    pub const FACE: f32 = 7.4;
    /// From that side to its back.
    pub const THICKNESS: f32 = 0.42;
    /// From its middle to a tip.
    pub const HALF_LENGTH: f32 = 1.05;
    /// Units a second, with a key held.
    pub const SPEED: f32 = 12.0;

    /// `push` is the share of full speed that its player wants, from −1 to 1.
    pub(crate) fn slide(&mut self, push: f32, dt: f32) {
        let most = ACCELERATION * dt;
        self.velocity += (push * Paddle::SPEED - self.velocity).clamp(-most, most);
        let (free, limit) = (self.y + self.velocity * dt, HALF_WIDTH - Paddle::HALF_LENGTH);
        self.y = free.clamp(-limit, limit);
        if self.y != free {
            self.velocity = 0.0;
        }
    }
}
