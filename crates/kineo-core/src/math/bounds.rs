//! Boxes along the axes.

use glam::{Affine3A, BVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The corner with the least x, y and z.
    pub min: Vec3,
    /// The corner with the greatest x, y and z.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box around some points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Bounds> {
        points.into_iter().map(|point| Bounds { min: point, max: point }).reduce(Bounds::union)
    }

    /// The smallest box around both boxes.
    #[inline]
    pub fn union(self, other: Bounds) -> Bounds {
        Bounds { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The middle of the box.
    #[inline]
    pub fn center(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Width, height and depth.
    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }
}

/// A rectangle along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds2d {
    /// The corner with the least x and y.
    pub min: Vec2,
    /// The corner with the greatest x and y.
    pub max: Vec2,
}

impl Bounds2d {
    /// Its middle.
    pub fn center(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// Width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Whether a point is inside it, or on its edge.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

/// From `min` and `max`.
impl From<(Vec2, Vec2)> for Bounds2d {
    fn from((min, max): (Vec2, Vec2)) -> Self {
        Bounds2d { min, max }
    }
}

/// The box along the axes around a transformed one.
#[inline]
pub fn placed_box(matrix: &Affine3A, bounds: Bounds) -> Bounds {
    let (center, half) =
        (matrix.transform_point3(bounds.center()), matrix.matrix3.abs() * (bounds.size() * 0.5));
    Bounds { min: center - half, max: center + half }
}

/// A box's corners. Bits 0, 1 and 2 of the index are set for the greater x, y and z.
pub fn corners(Bounds { min, max }: Bounds) -> [Vec3; 8] {
    std::array::from_fn(|at| {
        Vec3::select(BVec3::new(at & 1 != 0, at & 2 != 0, at & 4 != 0), max, min)
    })
}
