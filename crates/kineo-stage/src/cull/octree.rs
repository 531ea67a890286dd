//! An octree over boxes that do not move.
//!
//! Each box goes to the cell that its centre is in, and each cell's bounds are fitted to what it
//! holds. So nothing is stored twice, and the items of any cell are one range of the sorted list.

use std::ops::Range;

use fearless_simd::Simd;
use glam::Vec3;
use kineo_core::Bounds;
use kineo_core::memory::prefetch::fetch;

use crate::cull::spheres::{Block, Spheres, bits};
use crate::cull::volume::Volume;

/// Deeper than this, the items are as good as in one place.
const MOST_DEPTH: u32 = 40;

#[derive(Clone)]
pub struct Cell {
    pub bounds: Bounds,
    pub items: Range<u32>,
    /// Its places in [`Octree::cells`]; empty for a leaf.
    pub children: Range<u32>,
}

/// What a search finds, and the buffer that it takes.
#[derive(Default)]
pub struct Search {
    /// The items of each cell that was found, and the planes that it lies across.
    cells: Vec<(Range<u32>, u8)>,
    /// In the order of their items.
    pub blocks: Vec<Block>,
}

#[derive(Default)]
pub struct Octree {
    /// The root comes first, if there are any items.
    pub cells: Vec<Cell>,
    spheres: Spheres,
    /// A cell with more items than this is split.
    leaf: usize,
}

impl Octree {
    /// Also gives the order of the items: for each of its places, the index of a box.
    pub fn new(boxes: &[Bounds], leaf: usize) -> (Octree, Vec<u32>) {
        let mut order: Vec<(Vec3, u32)> =
            boxes.iter().map(|bounds| bounds.center()).zip(0..).collect();
        let mut tree = Octree { leaf, ..Octree::default() };
        if !boxes.is_empty() {
            tree.cells.push(Cell {
                bounds: Bounds::default(),
                items: 0..boxes.len() as u32,
                children: 0..0,
            });
            tree.split(0, 0, boxes, &mut order, &mut Vec::new());
        }
        let sphere =
            |&(center, index): &(Vec3, u32)| (center, boxes[index as usize].size().length() * 0.5);
        tree.spheres.fill(order.iter().map(sphere));
        (tree, order.into_iter().map(|(_, index)| index).collect())
    }

    fn split(
        &mut self,
        cell: usize,
        depth: u32,
        boxes: &[Bounds],
        order: &mut [(Vec3, u32)],
        buffers: &mut Vec<(Vec3, u32)>,
    ) {
        let Range { start, end } = self.cells[cell].items;
        let items = &mut order[start as usize..end as usize];
        let first_child = self.cells.len();
        if items.len() > self.leaf && depth < MOST_DEPTH {
            let centers = Bounds::around(items.iter().map(|item| item.0)).unwrap_or_default();
            // Halving a short side would make needles of the cells of a flat world.
            let long =
                centers.size().cmpge(Vec3::splat(centers.size().max_element() * 0.5)).bitmask();
            let octant = |center: Vec3| (center.cmpgt(centers.center()).bitmask() & long) as usize;
            let mut cursors = [0; 8];
            items.iter().for_each(|item| cursors[octant(item.0)] += 1);
            if !cursors.contains(&(end - start)) {
                let mut next = 0;
                for cursor in &mut cursors {
                    let count = std::mem::replace(cursor, next);
                    let items = start + next..start + next + count;
                    self.cells.extend((count > 0).then_some(Cell {
                        bounds: Bounds::default(),
                        items,
                        children: 0..0,
                    }));
                    next += count;
                }
                buffers.clear();
                buffers.extend_from_slice(items);
                for item in buffers.iter() {
                    let cursor = &mut cursors[octant(item.0)];
                    items[*cursor as usize] = *item;
                    *cursor += 1;
                }
            }
        }
        let children = first_child..self.cells.len();
        let bounds = if children.is_empty() {
            items.iter().map(|item| boxes[item.1 as usize]).reduce(Bounds::union)
        } else {
            children.clone().for_each(|child| self.split(child, depth + 1, boxes, order, buffers));
            self.cells[children.clone()].iter().map(|child| child.bounds).reduce(Bounds::union)
        };
        self.cells[cell].bounds = bounds.unwrap_or_default();
        self.cells[cell].children = children.start as u32..children.end as u32;
    }

    /// Visits the cells under `cell` that decide what `volume` holds: those wholly inside it, and the
    /// leaves across its edge, each with the planes that it lies across.
    pub fn cells_in(&self, cell: u32, volume: &Volume, visit: &mut impl FnMut(&Cell, u8)) {
        self.descend(&self.cells[cell as usize], volume, Volume::ALL_PLANES, visit);
    }

    fn descend(&self, cell: &Cell, volume: &Volume, planes: u8, visit: &mut impl FnMut(&Cell, u8)) {
        let Some(crossed) = volume.crossed_by(cell.bounds, planes) else { return };
        if crossed == 0 || cell.children.is_empty() {
            return visit(cell, crossed);
        }
        let children = &self.cells[cell.children.start as usize..cell.children.end as usize];
        fetch(children);
        children.iter().for_each(|child| self.descend(child, volume, crossed, visit));
    }

    /// Finds the items under `cell` that may meet `volume`.
    #[inline(always)]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        cell: u32,
        volume: &Volume,
        Search { cells, blocks }: &mut Search,
    ) {
        cells.clear();
        blocks.clear();
        self.cells_in(cell, volume, &mut |cell, crossed| cells.push((cell.items.clone(), crossed)));
        let places = |items: &Range<u32>| items.start as usize..items.end as usize;
        for (at, (items, crossed)) in cells.iter().enumerate() {
            if let Some((soon, 1..)) = cells.get(at + 2) {
                self.spheres.fetch(places(soon));
            }
            let (items, mut planes) = (places(items), [Volume::OPEN; 6]);
            let count = crossed.count_ones() as usize;
            for (place, bit) in planes.iter_mut().zip(bits((*crossed).into())) {
                *place = volume.planes[bit as usize];
            }
            for first in items.clone().step_by(Block::LONGEST) {
                let range = first..items.end.min(first + Block::LONGEST);
                let block = match count {
                    0 => Block::whole(range),
                    1 => self.spheres.test(simd, range, &planes[..1]),
                    _ => self.spheres.test(simd, range, &planes[..count]),
                };
                if block.meeting != 0 {
                    blocks.push(block);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use glam::{Affine3A, vec3};
    use kineo_core::Rng;

    use super::*;

    #[test]
    fn the_octree_keeps_exactly_what_a_plain_loop_keeps() {
        let mut rng = Rng::new(8);
        let mut point = |size: f32| {
            vec3(rng.range(-size..size), rng.range(-size..size), rng.range(-size..size))
        };
        let mut total = 0;
        for round in 0..60 {
            // Even, flat, and heaped in one place with strays far off.
            let shape = [Vec3::ONE, vec3(1.0, 0.0, 1.0), Vec3::ZERO][round % 3];
            let boxes: Vec<_> = (0..round * round)
                .map(|at| {
                    let center = if at % 97 == 0 { point(1e6) } else { point(50.0) * shape };
                    let half = point(if at % 50 == 0 { 40.0 } else { 2.0 }).abs();
                    Bounds { min: center - half, max: center + half }
                })
                .collect();
            let (tree, order) = Octree::new(&boxes, [48, 256][round % 2]);
            for _ in 0..if boxes.is_empty() { 0 } else { 10 } {
                let volume = Volume {
                    planes: [(); 6].map(|()| point(1.0).normalize().extend(point(20.0).x + 15.0)),
                };
                let meets = |index: u32| {
                    let bounds = boxes[index as usize];
                    volume.meets_box(&Affine3A::IDENTITY, bounds.center(), bounds.size() * 0.5)
                };
                let (mut kept, mut search) = (Vec::new(), Search::default());
                dispatch!(Level::new(), simd => tree.search(simd, 0, &volume, &mut search));
                for Block { first, meeting, across } in search.blocks {
                    let index = |bit: u32| order[(first + bit) as usize];
                    let seen =
                        bits(meeting).filter(|bit| across >> bit & 1 == 0 || meets(index(*bit)));
                    kept.extend(seen.map(index));
                }
                kept.sort_unstable();
                assert_eq!(
                    kept,
                    (0..boxes.len() as u32).filter(|index| meets(*index)).collect::<Vec<_>>()
                );
                total += kept.len();
            }
        }
        assert!(total > 50_000);
    }
}
