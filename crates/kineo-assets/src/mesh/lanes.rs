//! The arithmetic of matrices that a crowd needs for every joint, four lanes at a time.
//!
//! glam is built without vector instructions, so that its results are the same everywhere. These take its
//! steps in its order, and so give its bits.

use std::array::from_fn;

use glam::{Affine3A, Vec3};
use kineo_core::Bounds;

/// A vector, and a fourth number that means nothing.
pub type Lanes = [f32; 4];

#[inline(always)]
fn columns(matrix: &Affine3A) -> [Lanes; 4] {
    bytemuck::cast(*matrix)
}

#[inline(always)]
fn turn([x, y, z, _]: &[Lanes; 4], vector: [f32; 3]) -> Lanes {
    from_fn(|at| x[at] * vector[0] + y[at] * vector[1] + z[at] * vector[2])
}

#[inline(always)]
fn place(matrix: &[Lanes; 4], point: [f32; 3]) -> Lanes {
    let turned = turn(matrix, point);
    from_fn(|at| turned[at] + matrix[3][at])
}

/// `outer * inner`.
#[inline(always)]
pub fn product(outer: &Affine3A, inner: &Affine3A) -> Affine3A {
    let (outer, Affine3A { matrix3: axes, translation }) = (columns(outer), inner);
    let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis];
    let (x, y, z) = (turn(&outer, x.into()), turn(&outer, y.into()), turn(&outer, z.into()));
    bytemuck::cast([x, y, z, place(&outer, translation.to_array())])
}

/// The box along the axes around some transformed ones, of which there is at least one.
#[inline(always)]
pub fn around(boxes: impl Iterator<Item = (Affine3A, Bounds)>) -> Bounds {
    let (mut min, mut max) = ([f32::MAX; 4], [f32::MIN; 4]);
    for (matrix, bounds) in boxes {
        let matrix = columns(&matrix);
        let sizes: [Lanes; 4] = from_fn(|column| from_fn(|at| matrix[column][at].abs()));
        let (center, half) =
            (place(&matrix, bounds.center().into()), turn(&sizes, (bounds.size() * 0.5).into()));
        min =
            from_fn(
                |at| if center[at] - half[at] < min[at] { center[at] - half[at] } else { min[at] },
            );
        max =
            from_fn(
                |at| if center[at] + half[at] > max[at] { center[at] + half[at] } else { max[at] },
            );
    }
    Bounds { min: Vec3::from_slice(&min), max: Vec3::from_slice(&max) }
}

#[cfg(test)]
mod tests {
    use kineo_core::Rng;
    use kineo_core::math::bounds::placed_box;

    use super::*;

    #[test]
    fn the_results_are_those_of_glam_to_the_bit() {
        let rng = &mut Rng::new(1);
        for _ in 0..1000 {
            let [a, b, c] =
                from_fn(|_| Affine3A::from_cols_array(&from_fn(|_| rng.range(-9.0..9.0))));
            assert_eq!(product(&a, &b), a * b);
            let bounds = Bounds::around([c.x_axis.into(), c.y_axis.into()]).unwrap();
            let both = placed_box(&a, bounds).union(placed_box(&b, bounds));
            assert_eq!(around([(a, bounds), (b, bounds)].into_iter()), both);
        }
    }
}
