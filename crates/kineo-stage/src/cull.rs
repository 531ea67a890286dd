//! Tests many spheres against a volume at once, in the widest vector instructions that the
//! processor has.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{Vec3, Vec4};
use kineo_core::Bounds;

use crate::volume::Volume;

/// The lanes of the widest vector. The arrays are this much too long, so any load is whole.
const PADDING: usize = 16;

/// Spheres, with an array for each coordinate.
#[derive(Default)]
pub struct Spheres {
    x: Vec<f32>,
    y: Vec<f32>,
    z: Vec<f32>,
    radius: Vec<f32>,
}

impl Spheres {
    /// Replaces the spheres.
    #[inline]
    pub fn fill(&mut self, spheres: impl ExactSizeIterator<Item = (Vec3, f32)>) {
        for column in [&mut self.x, &mut self.y, &mut self.z, &mut self.radius] {
            column.resize(spheres.len() + PADDING, 0.0);
        }
        let columns = self.x.iter_mut().zip(&mut self.y).zip(&mut self.z).zip(&mut self.radius);
        for ((((x, y), z), radius), sphere) in columns.zip(spheres) {
            (*x, *y, *z, *radius) = (sphere.0.x, sphere.0.y, sphere.0.z, sphere.1);
        }
    }

    /// The box around the spheres in `range`, which is not empty.
    #[inline]
    pub fn bounds(&self, range: Range<usize>) -> Bounds {
        let radii = &self.radius[range.clone()];
        let (x, y) = (span(&self.x[range.clone()], radii), span(&self.y[range.clone()], radii));
        let z = span(&self.z[range], radii);
        Bounds { min: Vec3::new(x.0, y.0, z.0), max: Vec3::new(x.1, y.1, z.1) }
    }

    /// Appends the index of each sphere in `range` for which [`Volume::meets_sphere`] holds, with
    /// `true` for those that are wholly inside.
    pub fn cull(
        &self,
        level: Level,
        range: Range<usize>,
        volume: &Volume,
        kept: &mut Vec<(u32, bool)>,
    ) {
        dispatch!(level, simd => self.cull_with(simd, range, volume, kept));
    }

    #[inline(always)]
    fn cull_with<S: Simd>(
        &self,
        simd: S,
        range: Range<usize>,
        volume: &Volume,
        kept: &mut Vec<(u32, bool)>,
    ) {
        let lanes = S::f32s::LEN;
        let mut first = range.start;
        while first < range.end {
            let x = S::f32s::from_slice(simd, &self.x[first..first + lanes]);
            let y = S::f32s::from_slice(simd, &self.y[first..first + lanes]);
            let z = S::f32s::from_slice(simd, &self.z[first..first + lanes]);
            let radius = S::f32s::from_slice(simd, &self.radius[first..first + lanes]);
            let (mut outside, mut across) = (0, 0);
            for plane in &volume.planes {
                let distance = x * plane.x + y * plane.y + z * plane.z + plane.w;
                outside |= distance.simd_lt(-radius).to_bitmask();
                across |= distance.simd_lt(radius).to_bitmask();
            }
            let mut meeting = !outside & ((1 << lanes.min(range.end - first)) - 1);
            while meeting != 0 {
                let lane = meeting.trailing_zeros();
                kept.push((first as u32 + lane, across >> lane & 1 == 0));
                meeting &= meeting - 1;
            }
            first += lanes;
        }
    }
}

/// The least of `center − radius` and the greatest of `center + radius`.
#[inline(always)]
fn span(centers: &[f32], radii: &[f32]) -> (f32, f32) {
    // Four running answers, and comparisons in place of `f32::min`, let the compiler use vectors.
    let (mut least, mut most) = ([f32::INFINITY; 4], [f32::NEG_INFINITY; 4]);
    let mut widen = |lane: usize, center: f32, radius: f32| {
        least[lane] = if center - radius < least[lane] { center - radius } else { least[lane] };
        most[lane] = if center + radius > most[lane] { center + radius } else { most[lane] };
    };
    let ((centers, odd_centers), (radii, odd_radii)) =
        (centers.as_chunks::<4>(), radii.as_chunks::<4>());
    for (centers, radii) in centers.iter().zip(radii) {
        (0..4).for_each(|lane| widen(lane, centers[lane], radii[lane]));
    }
    odd_centers.iter().zip(odd_radii).for_each(|(center, radius)| widen(0, *center, *radius));
    (Vec4::from(least).min_element(), Vec4::from(most).max_element())
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use kineo_core::Rng;

    use super::*;

    #[test]
    fn the_vector_path_keeps_exactly_what_a_plain_loop_keeps() {
        let mut rng = Rng::new(1);
        let mut point = |size: f32| {
            vec3(rng.range(-size..size), rng.range(-size..size), rng.range(-size..size))
        };
        let mut total = 0;
        for round in 0..300 {
            let volume = Volume { planes: [(); 6].map(|()| point(1.0).normalize().extend(5.0)) };
            let list: Vec<_> = (0..round).map(|_| (point(20.0), point(3.0).x.abs())).collect();
            let mut spheres = Spheres::default();
            spheres.fill(list.iter().copied());
            let range = round / 5..round - round / 7;
            let meets = |at: &usize| volume.meets_sphere(list[*at].0, list[*at].1);
            let expected: Vec<_> = range
                .clone()
                .filter(meets)
                .map(|at| (at as u32, volume.meets_sphere(list[at].0, -list[at].1)))
                .collect();
            for level in [Level::new(), Level::baseline()] {
                let mut kept = Vec::new();
                spheres.cull(level, range.clone(), &volume, &mut kept);
                assert_eq!(kept, expected);
            }
            total += expected.len();
        }
        assert!(total > 1000);
    }
}
