//! Rectangles in physical pixels, with +y down.

use glam::Vec2;
use kineo_core::Insets;

/// The room between a top left and a bottom right corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn new(min: Vec2, size: Vec2) -> Rect {
        Rect { min, max: min + size }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Moves each edge inwards, but not past the middle.
    pub fn shrunk(self, by: Vec2) -> Rect {
        let by = by.min(self.size() / 2.0);
        Rect { min: self.min + by, max: self.max - by }
    }

    /// Moves each edge inwards by its own length, but not past the opposite one.
    pub fn inside(self, sides: Sides) -> Rect {
        let Sides { before, after } = sides.fitted(self.size());
        Rect { min: self.min + before, max: (self.max - after).max(self.min + before) }
    }

    /// Moves each edge to the nearest whole pixel. Edges are rounded, and not sizes, so that
    /// neighbours neither overlap nor leave a gap; halves go one way on both sides of zero.
    pub fn snapped(self) -> Rect {
        // glam's `floor` is a call to libm. From 2²³ on, every number is whole already.
        let floor = |it: f32| match it as i32 as f32 {
            whole if it.abs() < 8_388_608.0 => whole - f32::from(whole > it),
            _ => it,
        };
        Rect { min: (self.min + 0.5).map(floor), max: (self.max + 0.5).map(floor) }
    }

    /// Whether the two have some area in common.
    pub fn overlaps(self, other: Rect) -> bool {
        self.min.max(other.min).cmplt(self.max.min(other.max)).all()
    }

    /// What the two have in common; it is empty if they are apart.
    pub fn within(self, other: Rect) -> Rect {
        let min = self.min.max(other.min);
        Rect { min, max: self.max.min(other.max).max(min) }
    }

    /// The smallest that holds both.
    pub fn around(self, other: Rect) -> Rect {
        Rect { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Moved by the least that puts it inside the other, and cut down to that if it is larger.
    pub fn moved_into(self, other: Rect) -> Rect {
        let min = self.min.min(other.max - self.size()).max(other.min);
        Rect::new(min, self.size()).within(other)
    }

    pub fn contains(self, point: Vec2) -> bool {
        self.min.cmple(point).all() && point.cmplt(self.max).all()
    }

    pub fn center(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    pub fn moved(self, by: Vec2) -> Rect {
        Rect { min: self.min + by, max: self.max + by }
    }

    /// The same rows, from `left` to `right`.
    pub fn between(self, left: f32, right: f32) -> Rect {
        Rect { min: self.min.with_x(left), max: self.max.with_x(right) }
    }

    pub fn to_array(self) -> [f32; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y]
    }
}

/// A length at each side of a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sides {
    /// Left and top.
    pub before: Vec2,
    /// Right and bottom.
    pub after: Vec2,
}

impl Sides {
    pub fn both(lengths: Vec2) -> Sides {
        Sides { before: lengths, after: lengths }
    }

    pub fn sum(self) -> Vec2 {
        self.before + self.after
    }

    pub fn map(self, change: impl Fn(Vec2) -> Vec2) -> Sides {
        Sides { before: change(self.before), after: change(self.after) }
    }

    pub fn max(self, other: Sides) -> Sides {
        Sides { before: self.before.max(other.before), after: self.after.max(other.after) }
    }

    /// Made smaller in proportion, where two opposite sides would not fit `size`.
    pub fn fitted(self, size: Vec2) -> Sides {
        let share = (size / self.sum().max(Vec2::splat(f32::MIN_POSITIVE))).min(Vec2::ONE);
        self.map(|lengths| lengths * share)
    }
}

impl From<Insets> for Sides {
    fn from(Insets { left, top, right, bottom }: Insets) -> Sides {
        Sides { before: Vec2::new(left, top), after: Vec2::new(right, bottom) }
    }
}
