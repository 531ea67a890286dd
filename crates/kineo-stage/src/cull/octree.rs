//! An octree over boxes that do not move.
//!
//! Each box goes to the cell that its centre is in, and each cell's bounds are fitted to what it
//! holds. So nothing is stored twice, and the items of any cell are one range of the sorted list.

use std::ops::Range;

use fearless_simd::Level;
use glam::Vec3;
use kineo_core::Bounds;
use kineo_core::memory::prefetch::fetch;

use crate::cull::spheres::Spheres;
use crate::cull::volume::{Containment, Volume};

/// A cell with more items than this is split.
const LEAF: usize = 48;

/// Deeper than this, the items are as good as in one place.
const MOST_DEPTH: u32 = 40;

#[derive(Clone)]
pub struct Cell {
    pub bounds: Bounds,
    pub items: Range<u32>,
    /// Its places in [`Octree::cells`]; empty for a leaf.
    pub children: Range<u32>,
}

/// Runs of items, with `true` for those that surely meet a volume.
pub type ItemRanges = Vec<(Range<u32>, bool)>;

/// The buffers that a search takes.
#[derive(Default)]
pub struct SearchBuffers {
    cells: ItemRanges,
    items: Vec<(u32, bool)>,
}

#[derive(Default)]
pub struct Octree {
    /// The root comes first, if there are any items.
    pub cells: Vec<Cell>,
    spheres: Spheres,
}

impl Octree {
    /// Also gives the order of the items: for each of its places, the index of a box.
    pub fn new(boxes: &[Bounds]) -> (Octree, Vec<u32>) {
        let mut order: Vec<(Vec3, u32)> =
            boxes.iter().map(|bounds| bounds.center()).zip(0..).collect();
        let mut tree = Octree::default();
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
        if items.len() > LEAF && depth < MOST_DEPTH {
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

    /// Visits the cells under `cell` that decide what `volume` holds: those wholly inside it, with
    /// `true`, and the leaves across its edge.
    pub fn cells_in(&self, cell: u32, volume: &Volume, visit: &mut impl FnMut(&Cell, bool)) {
        let cell = &self.cells[cell as usize];
        match volume.classify(cell.bounds) {
            Containment::Outside => {}
            Containment::Inside => visit(cell, true),
            Containment::Intersecting if cell.children.is_empty() => visit(cell, false),
            Containment::Intersecting => {
                let children =
                    &self.cells[cell.children.start as usize..cell.children.end as usize];
                fetch(children);
                cell.children.clone().for_each(|child| self.cells_in(child, volume, visit))
            }
        }
    }

    /// Lists the items under `cell` that may meet `volume`. `prefetch_cell` is told early of each
    /// cell that they will come from.
    #[inline]
    pub fn items_in(
        &self,
        cell: u32,
        volume: &Volume,
        simd: Level,
        SearchBuffers { cells, items }: &mut SearchBuffers,
        runs: &mut ItemRanges,
        prefetch_cell: impl Fn(Range<usize>),
    ) {
        let places = |run: &Range<u32>| run.start as usize..run.end as usize;
        runs.clear();
        // All cells are found first, and by then their spheres have arrived.
        self.cells_in(cell, volume, &mut |cell, inside| {
            if !inside {
                self.spheres.fetch(places(&cell.items));
            }
            prefetch_cell(places(&cell.items));
            cells.push((cell.items.clone(), inside));
        });
        let mut add = |next: Range<u32>, inside: bool| match runs.last_mut() {
            Some((run, true)) if inside && run.end == next.start => run.end = next.end,
            _ => runs.push((next, inside)),
        };
        for (cell, inside) in cells.drain(..) {
            if inside {
                add(cell, true);
            } else {
                self.spheres.cull(simd, places(&cell), volume, items);
                items.drain(..).for_each(|(item, inside)| add(item..item + 1, inside));
            }
        }
    }
}

#[cfg(test)]
mod tests {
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
            let (tree, order) = Octree::new(&boxes);
            for _ in 0..if boxes.is_empty() { 0 } else { 10 } {
                let volume = Volume {
                    planes: [(); 6].map(|()| point(1.0).normalize().extend(point(20.0).x + 15.0)),
                };
                let meets = |index: u32| {
                    let bounds = boxes[index as usize];
                    volume.meets_box(&Affine3A::IDENTITY, bounds.center(), bounds.size() * 0.5)
                };
                let (mut kept, mut runs) = (Vec::new(), Vec::new());
                tree.items_in(
                    0,
                    &volume,
                    Level::new(),
                    &mut SearchBuffers::default(),
                    &mut runs,
                    drop,
                );
                for (items, sure) in runs {
                    kept.extend(
                        items
                            .map(|item| order[item as usize])
                            .filter(|index| sure || meets(*index)),
                    );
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
