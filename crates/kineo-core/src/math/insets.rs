//! A distance from each side of a rectangle.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

/// A distance inwards from each side of a rectangle, such as a padding or the borders of a
/// nine-slice. A number converts to the same distance on all four sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Insets {
    /// From the left side.
    pub left: f32,
    /// From the top.
    pub top: f32,
    /// From the right side.
    pub right: f32,
    /// From the bottom.
    pub bottom: f32,
}

impl Insets {
    /// No distance on any side.
    pub const ZERO: Insets = Insets::new(0.0, 0.0, 0.0, 0.0);

    /// The four distances, clockwise from the left.
    pub const fn new(left: f32, top: f32, right: f32, bottom: f32) -> Insets {
        Insets { left, top, right, bottom }
    }

    /// `x` at the left and the right, and `y` at the top and the bottom.
    pub const fn symmetric(x: f32, y: f32) -> Insets {
        Insets::new(x, y, x, y)
    }

    /// The width and the height that the sides take together.
    pub fn size(self) -> Vec2 {
        vec2(self.left + self.right, self.top + self.bottom)
    }
}

impl From<f32> for Insets {
    fn from(all: f32) -> Insets {
        Insets::symmetric(all, all)
    }
}
