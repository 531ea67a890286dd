//! The flat court that the rules play on. Its middle is the origin, +x is to the right, and +y is
//! up the screen.

use std::ops::{Index, IndexMut};

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

/// From the middle to a goal line.
pub const HALF_LENGTH: f32 = 8.5;
/// From the middle to a wall.
pub const HALF_WIDTH: f32 = 4.5;

/// The place in the world that is `height` above a point of the court.
pub fn lift(point: Vec2, height: f32) -> Vec3 {
    vec3(point.x, height, -point.y)
}

/// One end of the court, and who plays there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// At −x.
    Left,
    /// At +x.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// The end that this x, or this speed along x, points to.
    pub fn of(x: f32) -> Side {
        if x < 0.0 { Side::Left } else { Side::Right }
    }

    /// The sign of x at this end.
    pub fn sign(self) -> f32 {
        match self {
            Side::Left => -1.0,
            Side::Right => 1.0,
        }
    }

    /// The opposite end.
    pub fn other(self) -> Side {
        Side::of(-self.sign())
    }

    pub(crate) fn color(self) -> Color {
        match self {
            Side::Left => Color::rgb(0.02, 0.62, 1.0),
            Side::Right => Color::rgb(1.0, 0.26, 0.04),
        }
    }
}

/// A value for each [`Side`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Both<T> {
    /// The left player's.
    pub left: T,
    /// The right player's.
    pub right: T,
}

impl<T> Index<Side> for Both<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Left => &self.left,
            Side::Right => &self.right,
        }
    }
}

impl<T> IndexMut<Side> for Both<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Left => &mut self.left,
            Side::Right => &mut self.right,
        }
    }
}
