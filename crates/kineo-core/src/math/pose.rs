//! Rigid placements.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A position and a rotation, without scale. Its front is +z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where it is.
    pub pos: Vec3,
    /// How it is turned: a quaternion of length 1.
    pub rot: Quat,
}

impl Pose {
    /// At the origin, not turned.
    pub const IDENTITY: Pose = Pose::new(Vec3::ZERO, Quat::IDENTITY);

    /// A Pose from its parts.
    #[inline]
    pub const fn new(pos: Vec3, rot: Quat) -> Pose {
        Pose { pos, rot }
    }

    /// The world Pose of a child that stands at `local` inside this one.
    #[inline]
    pub fn compose(self, local: Pose) -> Pose {
        Pose::new(self.pos + self.rot * local.pos, self.rot * local.rot)
    }

    /// The local Pose that a child of this one needs to stand at `world`: the inverse of
    /// [`Pose::compose`].
    #[inline]
    pub fn relative(self, world: Pose) -> Pose {
        let back = self.rot.conjugate();
        Pose::new(back * (world.pos - self.pos), back * world.rot)
    }

    /// The direction that its +z points in.
    pub fn front(self) -> Vec3 {
        self.rot * Vec3::Z
    }
}

/// What a matrix does to the rotations in the space that it places. Its scale does not count, but a
/// mirror does, as one along x.
#[derive(Clone, Copy)]
pub struct Axes {
    rot: Quat,
    is_mirrored: bool,
}

impl Axes {
    /// A matrix that flattens its space does nothing.
    pub fn of(matrix: &Affine3A) -> Axes {
        let (scale, rot, _) = matrix.to_scale_rotation_translation();
        Axes { rot: unit(rot), is_mirrored: scale.x < 0.0 }
    }

    /// A rotation in that space, as it is outside.
    pub fn apply(self, rot: Quat) -> Quat {
        self.rot * self.mirror(rot)
    }

    /// What undoes it.
    pub fn inverse(self) -> Axes {
        Axes { rot: self.mirror(self.rot.conjugate()), ..self }
    }

    fn mirror(self, rot: Quat) -> Quat {
        if self.is_mirrored { Quat::from_xyzw(rot.x, -rot.y, -rot.z, rot.w) } else { rot }
    }
}

/// `rot` scaled to length 1. A zero quaternion stands for no rotation.
#[inline]
pub fn unit(rot: Quat) -> Quat {
    let squared = rot.length_squared();
    if (squared - 1.0).abs() < 1e-6 {
        rot
    } else if squared.is_normal() {
        rot / squared.sqrt()
    } else {
        Quat::IDENTITY
    }
}

/// The rotation a fraction `t` of the way along the shorter arc between two unit quaternions.
#[inline]
pub fn shorter_arc(from: Quat, to: Quat, t: f32) -> Quat {
    if from == to {
        return to;
    }
    let cosine = from.dot(to);
    let (from, cosine) = if cosine < 0.0 { (-from, -cosine) } else { (from, cosine) };
    // Under 3.6°, as nearly all turns of one step are, the chord stays within 10⁻⁶ radians of
    // the arc and needs no trigonometry.
    if cosine > 0.9995 {
        return unit(from * (1.0 - t) + to * t);
    }
    let angle = libm::acosf(cosine);
    unit(from * libm::sinf(angle * (1.0 - t)) + to * libm::sinf(angle * t))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use glam::vec3;

    use super::*;

    #[test]
    fn compose_places_a_child_in_its_parents_axes() {
        let parent = Pose::new(vec3(10.0, 0.0, 0.0), Quat::from_rotation_y(FRAC_PI_2));
        let world = parent.compose(Pose::new(Vec3::Z * 2.0, Quat::from_rotation_x(FRAC_PI_2)));
        assert!(parent.front().abs_diff_eq(Vec3::X, 1e-6));
        assert!(world.pos.abs_diff_eq(vec3(12.0, 0.0, 0.0), 1e-5));
        assert!((world.rot * Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
    }

    #[test]
    fn relative_undoes_compose() {
        let parent = Pose::new(vec3(1.0, 2.0, 3.0), Quat::from_rotation_z(0.7));
        let local = Pose::new(vec3(-4.0, 0.5, 2.0), Quat::from_rotation_x(-1.2));
        let back = parent.relative(parent.compose(local));
        assert!(back.pos.abs_diff_eq(local.pos, 1e-5) && back.rot.abs_diff_eq(local.rot, 1e-6));
    }

    #[test]
    fn the_shorter_arc_is_travelled_at_an_even_rate() {
        let turn = |degrees: f32| Quat::from_rotation_y(degrees.to_radians());
        for (from, to, quarter) in [(0.0, 120.0, 30.0), (350.0, 10.0, 355.0), (1.0, 3.0, 1.5)] {
            let found = shorter_arc(turn(from), turn(to), 0.25) * Vec3::Z;
            assert!(found.abs_diff_eq(turn(quarter) * Vec3::Z, 2e-6), "{from} to {to}");
        }
    }
}
