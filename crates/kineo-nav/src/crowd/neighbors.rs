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

const MIDDLE: f64 = (1_u32 << 31) as f64;

/// An agent as the others see it.
#[derive(Clone, Copy)]
pub struct Disc {
    pub index: u32,
    pub pos: Vec2,
    pub height: f32,
    pub velocity: Vec2,
    pub radius: f32,
    pub speed: f32,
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
        // Past the middle of its range a cast rounds down, and it is quicker than `floor`.
        let sortable = |at: f32| u64::from((f64::from(at * self.cells_per_unit) + MIDDLE) as u32);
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

    /// The nearest others, each with the gap between the two, the nearest first. It is quickest when
    /// the discs are asked about in their order.
    pub fn nearest<'a, 's>(
        &'a self,
        own: &Disc,
        Search { near, hints }: &'s mut Search<'a>,
    ) -> &'s [(f32, &'a Disc)] {
        near.clear();
        let mut widest = own.radius * SIGHT;
        for layer in &self.layers {
            let (cells, discs) =
                (&self.cells[layer.range.clone()], &self.discs[layer.range.clone()]);
            let reach = own.radius * (1.0 + SIGHT) + layer.largest;
            let ((mut row, left), (top, right)) =
                (layer.cell(own.pos - reach), layer.cell(own.pos + reach));
            while row <= top {
                let first = seek(cells, row << 32 | left, &mut hints[row as usize % 4]);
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
                    near.push((gap, other));
                    for at in (1..near.len()).rev() {
                        let (one, other) = (near[at - 1], near[at]);
                        (near[at - 1], near[at]) = std::hint::select_unpredictable(
                            one.0 <= other.0,
                            (one, other),
                            (other, one),
                        );
                    }
                    near.truncate(MOST_NEIGHBORS);
                    widest = near.get(MOST_NEIGHBORS - 1).map_or(widest, |(gap, _)| *gap);
                }
                // Rows without an agent are skipped.
                row = cells.get(first).map_or(u64::MAX, |cell| (cell >> 32).max(row + 1));
            }
        }
        near
    }
}

/// What one search for neighbours leaves for the next. No result depends on it.
#[derive(Default)]
pub struct Search<'a> {
    near: Vec<(f32, &'a Disc)>,
    /// Where the last search began in each of four rows.
    hints: [usize; 4],
}

/// The place of the first cell that is not before `key`, which is most often just after the hint.
#[inline]
fn seek(cells: &[u64], key: u64, hint: &mut usize) -> usize {
    let from = hint.saturating_sub(1);
    *hint = match cells.get(from..).and_then(<[u64]>::first_chunk::<8>) {
        Some(window) if window[0] < key && key <= window[7] => {
            from + window.iter().filter(|cell| **cell < key).count()
        }
        _ => cells.partition_point(|cell| *cell < key),
    };
    *hint
}
