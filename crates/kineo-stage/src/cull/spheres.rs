//! Tests many spheres against a volume at once, in the widest vector instructions that the
//! processor has.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{Vec3, Vec4};
use kineo_core::memory::prefetch::fetch;

use crate::cull::volume::Volume;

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

/// What a test found of some neighbouring items, with a bit for each.
#[derive(Clone, Copy)]
pub struct Block {
    pub first: u32,
    /// Those that may meet the volume.
    pub meeting: u64,
    /// Those of them that are not surely inside it.
    pub across: u64,
}

impl Block {
    pub const LONGEST: usize = 64;

    /// At least one item, and all inside.
    #[inline(always)]
    pub fn whole(items: Range<usize>) -> Block {
        Block {
            first: items.start as u32,
            meeting: u64::MAX >> (Block::LONGEST - items.len()),
            across: 0,
        }
    }
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub fn bits(mut all: u64) -> impl ExactSizeIterator<Item = u32> {
    (0..all.count_ones()).map(move |_| {
        let lowest = all.trailing_zeros();
        all &= all.wrapping_sub(1);
        lowest
    })
}

/// Spheres that are being written.
pub struct Columns<'a>([&'a mut [f32]; 4]);

impl Columns<'_> {
    #[inline(always)]
    pub fn set(&mut self, at: usize, center: Vec3, radius: f32) {
        let [x, y, z, radii] = &mut self.0;
        (x[at], y[at], z[at], radii[at]) = (center.x, center.y, center.z, radius);
    }
}

impl Spheres {
    /// Replaces the spheres.
    #[inline]
    pub fn fill(&mut self, spheres: impl ExactSizeIterator<Item = (Vec3, f32)>) {
        let mut columns = self.columns(spheres.len());
        spheres.enumerate().for_each(|(at, (center, radius))| columns.set(at, center, radius));
    }

    /// Makes it `count` long, to be filled.
    #[inline(always)]
    pub fn columns(&mut self, count: usize) -> Columns<'_> {
        let Spheres { x, y, z, radius } = self;
        [&mut *x, y, z, radius].into_iter().for_each(|it| it.resize(count + PADDING, 0.0));
        Columns([&mut x[..count], &mut y[..count], &mut z[..count], &mut radius[..count]])
    }

    /// Prefetches the spheres in `range`.
    #[inline]
    pub fn fetch(&self, range: Range<usize>) {
        for column in [&self.x, &self.y, &self.z, &self.radius] {
            fetch(&column[range.clone()]);
        }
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
        for first in range.clone().step_by(Block::LONGEST) {
            let block =
                self.test(simd, first..range.end.min(first + Block::LONGEST), &volume.planes);
            let sure = |bit: u32| (block.first + bit, block.across >> bit & 1 == 0);
            kept.extend(bits(block.meeting).map(sure));
        }
    }

    /// Tests the spheres of one Block against some planes of a volume.
    #[inline(always)]
    pub fn test<S: Simd>(&self, simd: S, range: Range<usize>, planes: &[Vec4]) -> Block {
        let (lanes, mut outside, mut across) = (S::f32s::LEN, 0, 0);
        let mut first = range.start;
        while first < range.end {
            let x = S::f32s::from_slice(simd, &self.x[first..first + lanes]);
            let y = S::f32s::from_slice(simd, &self.y[first..first + lanes]);
            let z = S::f32s::from_slice(simd, &self.z[first..first + lanes]);
            let radius = S::f32s::from_slice(simd, &self.radius[first..first + lanes]);
            let mut least = S::f32s::splat(simd, f32::MAX);
            for plane in planes {
                least = least.min(x * plane.x + y * plane.y + z * plane.z + plane.w);
            }
            outside |= least.simd_lt(-radius).to_bitmask() << (first - range.start);
            across |= least.simd_lt(radius).to_bitmask() << (first - range.start);
            first += lanes;
        }
        let meeting = Block::whole(range.clone()).meeting & !outside;
        Block { first: range.start as u32, meeting, across: across & meeting }
    }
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
