//! Any affine transform, in the form that a Draw has: T·R·F·S·F⁻¹.

use glam::{Mat3, Quat, Vec3};
use kineo_core::Pose;
use kineo_core::math::pose::unit;

/// A stretch by `scale` along `axes`, then a Pose. The Pose is what a Group can carry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub pos: Vec3,
    pub rot: Quat,
    pub scale: Vec3,
    pub axes: Quat,
}

fn uniform(scale: Vec3) -> bool {
    scale.x == scale.y && scale.y == scale.z
}

impl Placement {
    pub const IDENTITY: Placement = Placement::new(Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);

    #[inline]
    pub const fn new(pos: Vec3, rot: Quat, scale: Vec3) -> Placement {
        Placement { pos, rot, scale, axes: Quat::IDENTITY }
    }

    pub fn rigid(pose: Pose) -> Placement {
        Placement::new(pose.pos, unit(pose.rot), Vec3::ONE)
    }

    pub fn pose(&self) -> Pose {
        Pose::new(self.pos, self.rot)
    }

    pub fn is_rigid(&self) -> bool {
        self.scale == Vec3::ONE
    }

    /// What is left for the Nodes under a Group that has the Pose.
    pub fn rest(&self) -> Placement {
        Placement { pos: Vec3::ZERO, rot: Quat::IDENTITY, ..*self }
    }

    /// F·S·F⁻¹.
    pub fn stretch(&self) -> Mat3 {
        let axes = Mat3::from_quat(self.axes);
        axes * Mat3::from_diagonal(self.scale) * axes.transpose()
    }

    /// The stretch along its own x, y and z, and whether there is shear besides.
    pub fn by_axis(&self) -> (Vec3, bool) {
        if self.axes == Quat::IDENTITY {
            return (self.scale, false);
        }
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.stretch();
        let across = Vec3::new(x.y, x.z, y.z).abs().max_element();
        (Vec3::new(x.x, y.y, z.z), across > 1e-4 * self.scale.abs().max_element())
    }

    #[inline]
    pub fn point(&self, point: Vec3) -> Vec3 {
        let stretched = match self.axes == Quat::IDENTITY {
            true => self.scale * point,
            false => self.axes * (self.scale * (self.axes.conjugate() * point)),
        };
        self.pos + self.rot * stretched
    }

    /// `inner` first, then this.
    #[inline]
    pub fn compose(&self, inner: &Placement) -> Placement {
        if *self == Placement::IDENTITY {
            return *inner;
        }
        if *inner == Placement::IDENTITY {
            return *self;
        }
        let (pos, rot) = (self.point(inner.pos), self.rot * inner.rot);
        let scale = self.scale * inner.scale;
        if uniform(self.scale) {
            return Placement { pos, rot, scale, axes: inner.axes };
        }
        // S·r = r·(r⁻¹·S·r): the outer stretch is the same one along axes that are turned back.
        let axes = inner.rot.conjugate() * self.axes;
        if uniform(inner.scale) || axes == inner.axes {
            return Placement { pos, rot, scale, axes };
        }
        let both = Placement::of_linear(Placement { axes, ..*self }.stretch() * inner.stretch());
        Placement { pos, rot: unit(rot * both.rot), ..both }
    }

    /// Takes a matrix apart as U·Σ·Vᵀ, which is R·F·S·F⁻¹ with R = U·Vᵀ and F = V. Of the signs
    /// that Σ may have, it takes those that turn least.
    fn of_linear(matrix: Mat3) -> Placement {
        let (columns, v) = orthogonalised(matrix);
        let longest = Vec3::from(columns.map(Vec3::length_squared)).max_position();
        let (mut second, mut third) = ((longest + 1) % 3, (longest + 2) % 3);
        if columns[third].length_squared() > columns[second].length_squared() {
            (second, third) = (third, second);
        }
        // A column of length zero has no direction, and takes one at right angles to the others.
        let mut u = v;
        u[longest] = columns[longest].normalize_or(v[longest]);
        let across = |axis: Vec3| {
            let rest = axis.normalize_or_zero().reject_from_normalized(u[longest]);
            (rest.length_squared() > 0.01).then(|| rest.normalize())
        };
        u[second] = across(columns[second])
            .or_else(|| across(v[second]))
            .unwrap_or_else(|| u[longest].any_orthonormal_vector());
        u[third] = u[(third + 1) % 3].cross(u[(third + 2) % 3]);

        let agreement = Vec3::from([0, 1, 2].map(|at| u[at].dot(v[at])));
        let signs = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]]
            .map(Vec3::from)
            .into_iter()
            .max_by(|a, b| a.dot(agreement).total_cmp(&b.dot(agreement)))
            .unwrap_or(Vec3::ONE);
        let u = [0, 1, 2].map(|at| u[at] * signs[at]);
        let turn = |[x, y, z]: [Vec3; 3]| unit(Quat::from_mat3(&Mat3::from_cols(x, y, z)));
        let (axes, scale) = (turn(v), Vec3::from([0, 1, 2].map(|at| columns[at].dot(u[at]))));
        Placement { pos: Vec3::ZERO, rot: turn(u) * axes.conjugate(), scale, axes }
    }
}

/// The columns of M·V and of V, for the rotation V that sets the former at right angles to each
/// other: Jacobi's one-sided method, which turns two columns at a time.
fn orthogonalised(matrix: Mat3) -> ([Vec3; 3], [Vec3; 3]) {
    let (mut a, mut v) = ([matrix.x_axis, matrix.y_axis, matrix.z_axis], Vec3::AXES);
    for _ in 0..8 {
        let mut turned = false;
        for (i, j) in [(0, 1), (0, 2), (1, 2)] {
            let overlap = a[i].dot(a[j]);
            if overlap.abs() > 1e-6 * a[i].length() * a[j].length() {
                let cotangent = (a[j].length_squared() - a[i].length_squared()) / (2.0 * overlap);
                let tangent = cotangent.signum() / (cotangent.abs() + libm::hypotf(cotangent, 1.0));
                let cosine = 1.0 / libm::hypotf(tangent, 1.0);
                for m in [&mut a, &mut v] {
                    (m[i], m[j]) =
                        ((m[i] - m[j] * tangent) * cosine, (m[j] + m[i] * tangent) * cosine);
                }
                turned = true;
            }
        }
        if !turned {
            break;
        }
    }
    (a, v)
}
