//! A list of boxes, laid out so that a test of all of them runs in vector instructions.

use fearless_simd::{Level, dispatch};
use glam::Vec3;
use kineo_core::Bounds;

const LANES: usize = 16;

/// The least x, y and z of some boxes, and then the greatest.
type Block = [[f32; LANES]; 6];

#[derive(Default)]
pub struct Boxes {
    blocks: Vec<Block>,
    len: usize,
}

#[inline(always)]
fn read(block: &Block, lane: usize) -> Bounds {
    let corner = |at: usize| Vec3::new(block[at][lane], block[at + 1][lane], block[at + 2][lane]);
    Bounds { min: corner(0), max: corner(3) }
}

impl Boxes {
    pub fn with_capacity(count: usize) -> Boxes {
        Boxes { blocks: Vec::with_capacity(count.div_ceil(LANES)), len: 0 }
    }

    pub fn shrink_to_fit(&mut self) {
        self.blocks.shrink_to_fit();
    }

    #[inline(always)]
    pub fn push(&mut self, Bounds { min, max }: Bounds) {
        let (block, lane) = (self.len / LANES, self.len % LANES);
        if lane == 0 {
            self.blocks.push(Block::default());
        }
        let values = [min.x, min.y, min.z, max.x, max.y, max.z];
        self.blocks[block].iter_mut().zip(values).for_each(|(column, value)| column[lane] = value);
        self.len += 1;
    }

    pub fn get(&self, at: usize) -> Bounds {
        read(&self.blocks[at / LANES], at % LANES)
    }

    pub fn iter(&self) -> impl Iterator<Item = Bounds> {
        (0..self.len).map(|at| self.get(at))
    }

    /// Lists the places of the boxes that touch `region` and are `beyond` by nothing on any axis.
    #[inline(always)]
    pub fn keep_within(
        &self,
        region: Bounds,
        near: &mut Vec<u32>,
        beyond: impl Fn(Bounds) -> Vec3,
    ) {
        // Wider instructions round as narrow ones do, so the list is the same on every processor.
        dispatch!(Level::new(), _ => self.sift(region, near, beyond));
    }

    #[inline(always)]
    fn sift(&self, region: Bounds, near: &mut Vec<u32>, beyond: impl Fn(Bounds) -> Vec3) {
        let beside = |it: Bounds| (it.min - region.max).max(region.min - it.max);
        for (number, block) in self.blocks.iter().enumerate() {
            if gaps(block, beside).iter().fold(false, |any, gap| any | (*gap <= 0.0)) {
                let gaps = gaps(block, |it| beside(it).max(beyond(it)));
                let within = (number * LANES..self.len).zip(gaps).filter(|(_, gap)| *gap <= 0.0);
                near.extend(within.map(|(at, _)| at as u32));
            }
        }
    }
}

/// Each box comes down to one number, since a branch for each axis would be mispredicted half of
/// the time.
#[inline(always)]
fn gaps(block: &Block, beyond: impl Fn(Bounds) -> Vec3) -> [f32; LANES] {
    let mut gaps = [0.0; LANES];
    for (lane, gap) in gaps.iter_mut().enumerate() {
        *gap = beyond(read(block, lane)).max_element();
    }
    gaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_what_a_plain_loop_keeps() {
        for count in 0..40_u16 {
            let corners = (0..count).map(|at| Vec3::new(f32::from(at % 5), 0.0, f32::from(at % 3)));
            let list: Vec<_> = corners.map(|at| Bounds { min: at - 2.0, max: at }).collect();
            let (mut boxes, mut near) = (Boxes::default(), Vec::new());
            list.iter().for_each(|bounds| boxes.push(*bounds));
            assert!(boxes.iter().eq(list.iter().copied()));
            boxes.keep_within(Bounds::default(), &mut near, |it| it.max - Vec3::new(9.0, 9.0, 1.0));
            assert!(near.into_iter().eq((0..count.into()).filter(|at| at % 5 <= 2 && at % 3 <= 1)));
        }
    }
}
