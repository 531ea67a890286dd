//! The opponent. It has a person's faults: it reacts late, and misjudges a fast ball.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ball::Ball;
use crate::court::Side;
use crate::paddle::Paddle;

/// Its share of a person's top speed.
const PACE: f32 = 0.62;
/// The most that it misjudges the ball by, for each unit a second of the ball's speed. It starts
/// to miss at a speed of about 10, the second hit of a rally.
const ERROR_PER_SPEED: f32 = 0.125;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Computer {
    /// Its answer to the ball that is coming, if one is.
    plan: Option<Plan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Plan {
    /// Seconds until it starts to move.
    delay: f32,
    y: f32,
}

impl Computer {
    /// How it pushes its paddle, from −1 to 1.
    pub fn push(
        &mut self,
        side: Side,
        paddle: &Paddle,
        ball: &Ball,
        rng: &mut Rng,
        dt: f32,
    ) -> f32 {
        let towards = |y: f32| ((y - paddle.y) * 1.2).clamp(-PACE, PACE);
        if ball.jumped || ball.velocity.x * side.sign() <= 0.0 {
            self.plan = None;
            return towards(ball.pos.y * 0.3) * 0.5;
        }
        let plan = self.plan.get_or_insert_with(|| Plan {
            delay: rng.range(0.12..0.3),
            y: ball.arrival() + rng.range(-1.0..1.0) * ERROR_PER_SPEED * ball.velocity.length(),
        });
        plan.delay -= dt;
        if plan.delay > 0.0 { 0.0 } else { towards(plan.y) }
    }
}
