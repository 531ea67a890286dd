//! Measures the depths at which an orthographic view meets boxes, so that its cascades can be
//! fitted to what it sees.

use glam::{Affine3A, Mat3, Vec3};

use crate::cull::volume::Volume;
use crate::views::lens::Lens;

/// The least and the greatest depth so far.
pub struct DepthRange {
    lens: Lens,
    volume: Volume,
    /// The view's right, up and back.
    axes: Mat3,
    near: f32,
    far: f32,
}

impl DepthRange {
    pub fn new(lens: &Lens) -> DepthRange {
        let axes = Mat3::from_quat(lens.pose.rot);
        DepthRange { lens: *lens, volume: lens.volume(), axes, near: f32::MAX, far: f32::MIN }
    }

    /// Adds the part that is in view of a transformed box, given by its centre and half its size.
    #[inline]
    pub fn add(&mut self, matrix: &Affine3A, center: Vec3, half: Vec3) {
        let (edges, forward) = (Mat3::from(matrix.matrix3), -self.axes.z_axis);
        let offset = matrix.transform_point3(center) - self.lens.pose.pos;
        let reach = |along: Vec3| (edges.transpose() * along).abs().dot(half);
        let (depth, extent) = (forward.dot(offset), reach(forward));
        let (mut near, mut far) = (depth - extent, depth + extent);
        if (near >= self.near && far <= self.far) || !self.volume.meets_box(matrix, center, half) {
            return;
        }
        // The view's rays are inside the box only while they are between each pair of its faces.
        // That is what makes a wide ground as shallow as the piece of it that shows.
        for (one, other) in [(0, 1), (1, 2), (2, 0)] {
            let normal = edges.col(one).cross(edges.col(other)).normalize_or_zero();
            let slope = normal.dot(forward);
            if slope.abs() > 1e-3 {
                let sideways =
                    (self.axes.transpose() * normal).truncate().abs().dot(self.lens.half);
                let (middle, extent) =
                    (normal.dot(offset) / slope, (reach(normal) + sideways) / slope.abs());
                (near, far) = (near.max(middle - extent), far.min(middle + extent));
            }
        }
        self.near = self.near.min(near.min(far));
        self.far = self.far.max(far.max(near));
    }

    /// The nearest and the furthest, kept to the view's own planes.
    pub fn range(&self) -> (f32, f32) {
        let near =
            if self.near <= self.far { self.near.max(self.lens.near) } else { self.lens.near };
        (near, self.far.min(self.lens.far).max(near))
    }
}
