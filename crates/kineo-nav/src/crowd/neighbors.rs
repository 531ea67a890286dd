//! Finds the agents that are nearest to each.
//!
//! Agents are sorted by the square cells that they are in. Those of about one size have cells of their
//! own, so that one giant does not put all the rest into a single cell.

use std::ops::Range;

use glam::Vec2;

/// An agent minds this many others.
pub const MOST_NEIGHBORS: usize = 6;

/// It minds those that are within this many of its own radii of touching it.
pub const SIGHT: f32 = 3.0;

/// It looks at no more than this many in a row of cells, so that a heap on one spot is not quadratic.
const MOST_LOOKED_AT: usize = 96;

/// An agent as the others see it.
#[derive(Clone, Copy)]
pub struct Disc {
    pub index: u32,
    pub pos: Vec2,
    pub height: f32,
    pub velocity: Vec2,
    pub radius: f32,
    pub yields: bool,
    pub has_arrived: bool,
}

/// The agents whose radii are within a factor of 4.
struct Layer {
    range: Range<usize>,
    largest: f32,
    cells_per_unit: f32,
}

pub struct Neighbors {
    /// By layer, row and column.
    discs: Vec<Disc>,
    /// The row and column of each.
    cells: Vec<u64>,
    layers: Vec<Layer>,
}

impl Layer {
    #[inline]
    fn cell(&self, pos: Vec2) -> (u64, u64) {
        let sortable = |at: f32| {
            u64::from((libm::floorf(at * self.cells_per_unit) as i32).cast_unsigned() ^ 1 << 31)
        };
        (sortable(pos.y), sortable(pos.x))
    }
}

impl Neighbors {
    pub fn new(discs: impl Iterator<Item = Disc>) -> Neighbors {
        let size_class = |disc: &Disc| disc.radius.to_bits() >> 24;
        let mut unsorted = Vec::from_iter(discs);
        unsorted.sort_by_key(size_class);
        let mut all = Neighbors {
            discs: Vec::with_capacity(unsorted.len()),
            cells: Vec::new(),
            layers: Vec::new(),
        };
        for discs in unsorted.chunk_by(|a, b| size_class(a) == size_class(b)) {
            let largest = discs.iter().map(|disc| disc.radius).fold(0.0, f32::max);
            let range = all.discs.len()..all.discs.len() + discs.len();
            let layer = Layer { range, largest, cells_per_unit: 1.0 / (largest * (2.0 + SIGHT)) };
            let cells = discs
                .iter()
                .map(|disc| layer.cell(disc.pos))
                .map(|(row, column)| row << 32 | column);
            let mut order = Vec::from_iter(cells.zip(0_u32..));
            order.sort_unstable();
            all.discs.extend(order.iter().map(|(_, at)| discs[*at as usize]));
            all.cells.extend(order.iter().map(|(cell, _)| cell));
            all.layers.push(layer);
        }
        all
    }

    pub fn discs(&self) -> &[Disc] {
        &self.discs
    }

    /// Lists the nearest others, each with the gap between the two, the nearest first.
    pub fn nearest<'a>(&'a self, own: &Disc, near: &mut Vec<(f32, &'a Disc)>) {
        near.clear();
        let mut widest = own.radius * SIGHT;
        for layer in &self.layers {
            let (cells, discs) =
                (&self.cells[layer.range.clone()], &self.discs[layer.range.clone()]);
            let reach = own.radius * (1.0 + SIGHT) + layer.largest;
            let ((mut row, left), (top, right)) =
                (layer.cell(own.pos - reach), layer.cell(own.pos + reach));
            while row <= top {
                let first = cells.partition_point(|cell| *cell < row << 32 | left);
                let in_row = cells[first..].iter().zip(&discs[first..]).take(MOST_LOOKED_AT);
                for (_, other) in in_row.take_while(|(cell, _)| **cell <= row << 32 | right) {
                    let (both, apart) =
                        (own.radius + other.radius, own.pos.distance_squared(other.pos));
                    let most = (both + widest).max(0.0);
                    if apart >= most * most
                        || other.index == own.index
                        || (own.height - other.height).abs() > both * 2.0
                    {
                        continue;
                    }
                    let gap = apart.sqrt() - both;
                    near.insert(near.partition_point(|(nearer, _)| *nearer <= gap), (gap, other));
                    near.truncate(MOST_NEIGHBORS);
                    widest = near.get(MOST_NEIGHBORS - 1).map_or(widest, |(gap, _)| *gap);
                }
                // Rows without an agent are skipped.
                row = cells.get(first).map_or(u64::MAX, |cell| (cell >> 32).max(row + 1));
            }
        }
    }
}
