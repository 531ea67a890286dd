//! A node's position, rotation and scale, and how two of them are mixed.

use glam::{Affine3A, Mat3, Quat, Vec3};
use kineo_core::math::pose::{shorter_arc, unit};

/// Scale, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Transform {
    pub pos: Vec3,
    pub rot: Quat,
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Transform { pos: Vec3::ZERO, rot: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl Transform {
    /// The same transform as a matrix.
    #[inline]
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rot, self.pos)
    }

    /// Takes a matrix apart. A mirror becomes a negative x scale, and any shear is lost. An axis
    /// of length zero, which exporters use to hide things, keeps the rotation of the others.
    pub fn of_matrix(matrix: &Affine3A) -> Transform {
        let linear = Mat3::from(matrix.matrix3);
        let mut axes = [linear.x_axis, linear.y_axis, linear.z_axis];
        let mut scale = Vec3::from(axes.map(Vec3::length));
        axes = axes.map(Vec3::normalize_or_zero);
        if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
            (scale.x, axes[0]) = (-scale.x, -axes[0]);
        }
        let rot = axes.iter().position(|&axis| axis != Vec3::ZERO).map_or(Quat::IDENTITY, |a| {
            let (b, c) = ((a + 1) % 3, (a + 2) % 3);
            axes[b] = (axes[b].reject_from_normalized(axes[a]).try_normalize())
                .or_else(|| axes[c].cross(axes[a]).try_normalize())
                .unwrap_or_else(|| axes[a].any_orthonormal_vector());
            axes[c] = axes[a].cross(axes[b]);
            unit(Quat::from_mat3(&Mat3::from_cols(axes[0], axes[1], axes[2])))
        });
        Transform { pos: matrix.translation.into(), rot, scale }
    }

    /// The transform a fraction `t` of the way to `other`.
    #[inline]
    pub(crate) fn mix(&self, other: &Transform, t: f32) -> Transform {
        Transform {
            pos: self.pos + (other.pos - self.pos) * t,
            rot: slerp(self.rot, other.rot, t),
            scale: self.scale + (other.scale - self.scale) * t,
        }
    }
}

/// [`shorter_arc`], without trigonometry for turns of up to 50°: nearly all pairs of keys.
///
/// With x = cos θ, sin(tθ) / sin θ is the sum of aᵢ(x − 1)ⁱ, where a₀ = t and
/// aᵢ = aᵢ₋₁(t² − i²) / (i(2i + 1)). For x > 0.9 the terms past the fourth add under 3·10⁻⁶.
#[inline(always)]
pub(crate) fn slerp(from: Quat, to: Quat, t: f32) -> Quat {
    let cosine = from.dot(to);
    let gap = cosine.abs() - 1.0;
    if gap < -0.1 {
        return shorter_arc(from, to, t);
    }
    let share = |t: f32| {
        let squared = t * t;
        let third = 1.0 + (squared - 9.0) * (gap * (1.0 / 21.0));
        let second = 1.0 + (squared - 4.0) * (gap * (1.0 / 10.0)) * third;
        t * (1.0 + (squared - 1.0) * (gap * (1.0 / 3.0)) * second)
    };
    from * share(1.0 - t).copysign(cosine) + to * share(t)
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn slerp_turns_at_an_even_rate_along_the_shorter_arc() {
        let axis = vec3(1.0, 2.0, -2.0) / 3.0;
        let turn = |angle: f32| Quat::from_axis_angle(axis, 0.3 + angle);
        for degrees in 0..180 {
            let angle = (degrees as f32).to_radians();
            for t in [0.0, 0.1, 0.5, 0.8, 1.0] {
                assert!(slerp(turn(0.0), turn(angle), t).abs_diff_eq(turn(angle * t), 1e-5));
                assert!(slerp(-turn(0.0), turn(angle), t).abs_diff_eq(turn(angle * t), 1e-5));
            }
        }
    }

    #[test]
    fn mirrored_and_flattened_matrices_come_apart_and_back_together() {
        let rot = Quat::from_rotation_y(1.0) * Quat::from_rotation_x(2.5);
        for code in 0..27 {
            let pick = |digit: i32| [-2.0, 0.0, 3.0][(digit % 3) as usize];
            let scale = vec3(pick(code), pick(code / 3), pick(code / 9));
            let matrix = Transform { pos: Vec3::X, rot, scale }.matrix();
            assert!(Transform::of_matrix(&matrix).matrix().abs_diff_eq(matrix, 1e-5), "{scale}");
        }
    }
}
