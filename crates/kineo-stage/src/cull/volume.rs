//! The convex regions that views see, and the plain tests against them.

use glam::{Affine3A, Vec3, Vec4};
use kineo_core::{Bounds, Pose};

use crate::cull::spheres::bits;

/// The space inside six planes. Each is an inward unit normal and an offset, so that a point's
/// distance inside it is `normal · point + offset`.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    pub planes: [Vec4; 6],
}

impl Volume {
    /// A plane that all of space is inside, for a side that is open.
    pub const OPEN: Vec4 = Vec4::new(0.0, 0.0, 0.0, f32::MAX);

    /// A bit for each plane.
    pub const ALL_PLANES: u8 = 0b11_1111;

    /// The same region, where this one is given in the local space of `pose`.
    pub fn placed(&self, pose: Pose) -> Volume {
        let planes = self.planes.map(|plane| {
            let normal = pose.rot * plane.truncate();
            normal.extend(plane.w - normal.dot(pose.pos))
        });
        Volume { planes }
    }

    /// The same region, in the local space of `pose`.
    #[inline]
    pub fn local_to(&self, pose: Pose) -> Volume {
        let back = glam::Mat3::from_quat(pose.rot.conjugate());
        let planes =
            self.planes.map(|plane| (back * plane.truncate()).extend(distance(plane, pose.pos)));
        Volume { planes }
    }

    /// Whether a sphere is not wholly outside any plane.
    #[inline]
    pub fn meets_sphere(&self, center: Vec3, radius: f32) -> bool {
        !self.planes.iter().any(|plane| distance(*plane, center) < -radius)
    }

    /// Which of some planes a box lies across, with a bit for each; `None` if it is wholly outside one.
    #[inline]
    pub fn crossed_by(&self, bounds: Bounds, planes: u8) -> Option<u8> {
        let (center, half, mut crossed) = (bounds.center(), bounds.size() * 0.5, 0);
        for at in bits(planes.into()) {
            let plane = self.planes[at as usize];
            let (inside, reach) = (distance(plane, center), plane.truncate().abs().dot(half));
            if inside < -reach {
                return None;
            }
            crossed |= if inside >= reach { 0 } else { 1 << at };
        }
        Some(crossed)
    }

    /// Whether a transformed box, given by its centre and half its size, is not wholly outside
    /// any plane.
    #[inline]
    pub fn meets_box(&self, matrix: &Affine3A, center: Vec3, half: Vec3) -> bool {
        let center = matrix.transform_point3(center);
        !self.planes.iter().any(|plane| {
            let inside = distance(*plane, center);
            inside < 0.0
                && inside < -(matrix.matrix3.transpose() * plane.truncate()).abs().dot(half)
        })
    }
}

#[inline]
fn distance(plane: Vec4, point: Vec3) -> f32 {
    plane.truncate().dot(point) + plane.w
}

#[inline]
pub fn pose_matrix(pose: Pose) -> Affine3A {
    Affine3A::from_rotation_translation(pose.rot, pose.pos)
}
