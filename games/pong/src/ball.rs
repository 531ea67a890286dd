//! How the ball flies and bounces.

use kineo::math::{cos, sin};
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::court::{Both, HALF_LENGTH, HALF_WIDTH, Side};
use crate::paddle::Paddle;

const SERVE_SPEED: f32 = 9.0;
const SPEED_PER_HIT: f32 = 0.75;
const TOP_SPEED: f32 = 24.0;
/// The angle at which the ball leaves a paddle's tip.
const STEEPEST: f32 = 50_f32.to_radians();

/// The |y| of the ball's middle as it touches a wall.
const AT_WALL: f32 = HALF_WIDTH - Ball::RADIUS;
/// The |x| of the ball's middle as it touches a paddle's face.
const AT_FACE: f32 = Paddle::FACE - Ball::RADIUS;
/// How far from a paddle's middle the ball still meets it.
const REACH: f32 = Paddle::HALF_LENGTH + Ball::RADIUS;

/// The ball.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ball {
    /// Where its middle is.
    pub pos: Vec2,
    /// Units a second.
    pub velocity: Vec2,
    /// Whether it was put in its place in this step, rather than flew there.
    pub jumped: bool,
}

/// What the ball met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contact {
    Wall,
    Paddle(Side),
    /// It left by this side's goal.
    Goal(Side),
}

impl Ball {
    /// Half its size.
    pub const RADIUS: f32 = 0.24;

    /// Where it waits to be served from a paddle.
    pub(crate) fn rest(side: Side, paddle: &Paddle) -> Vec2 {
        vec2(side.sign() * (AT_FACE - 0.15), paddle.y)
    }

    /// `slant` is the share of the steepest angle, from −1 to 1.
    pub(crate) fn serve(&mut self, from: Side, slant: f32) {
        self.send(from, slant, SERVE_SPEED);
    }

    fn send(&mut self, from: Side, slant: f32, speed: f32) {
        let angle = slant * STEEPEST;
        self.velocity = vec2(-from.sign() * cos(angle), sin(angle)) * speed;
    }

    /// Flies from each contact to the next, so that no speed takes it through anything. Returns
    /// them, each with where it was.
    pub(crate) fn fly(&mut self, paddles: &Both<Paddle>, dt: f32) -> Vec<(Contact, Vec2)> {
        let (mut contacts, mut left) = (Vec::new(), dt);
        loop {
            let side = Side::of(self.velocity.x);
            let to_wall = time_to(AT_WALL, self.pos.y, self.velocity.y);
            let to_face = time_to(AT_FACE, self.pos.x, self.velocity.x);
            let off_middle = self.pos.y + self.velocity.y * to_face - paddles[side].y;
            // A paddle that arrives while the ball is beside it still saves the point.
            let passed = self.pos.x * side.sign() > Paddle::FACE + Paddle::THICKNESS;
            if !passed && to_face <= left.min(to_wall) && off_middle.abs() <= REACH {
                self.pos += self.velocity * to_face;
                left -= to_face;
                let speed = (self.velocity.length() + SPEED_PER_HIT).min(TOP_SPEED);
                self.send(side, off_middle / REACH, speed);
                contacts.push((Contact::Paddle(side), self.pos));
            } else if to_wall <= left {
                self.pos += self.velocity * to_wall;
                left -= to_wall;
                self.velocity.y = -self.velocity.y;
                contacts.push((Contact::Wall, self.pos));
            } else {
                self.pos += self.velocity * left;
                if self.pos.x.abs() > HALF_LENGTH {
                    contacts.push((Contact::Goal(side), self.pos));
                }
                return contacts;
            }
        }
    }

    /// The y at which it will reach the paddle that it flies towards.
    pub fn arrival(&self) -> f32 {
        let unbounced =
            self.pos.y + self.velocity.y * time_to(AT_FACE, self.pos.x, self.velocity.x);
        // Bouncing between two walls folds a straight line into a triangle wave.
        AT_WALL - ((unbounced + AT_WALL).rem_euclid(4.0 * AT_WALL) - 2.0 * AT_WALL).abs()
    }
}

/// Seconds until `at` reaches whichever of ±`limit` it moves towards; 0 if it is past it.
fn time_to(limit: f32, at: f32, velocity: f32) -> f32 {
    if velocity == 0.0 { f32::MAX } else { ((limit.copysign(velocity) - at) / velocity).max(0.0) }
}
