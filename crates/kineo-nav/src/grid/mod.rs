//! Paths among cells.
//!
//! A `layout` says where the cells are and which are neighbours. `search` has A*, which `jump` speeds
//! up where all cells cost the same, and `flow_field` has Dijkstra's search.

pub mod flow_field;
mod jump;
mod layout;
mod search;

use std::fmt;
use std::sync::Arc;

use glam::{IVec2, Vec2};
use kineo_core::serial::digest::Hashed;
use kineo_core::{TileMap, Tileset};
use serde::{Deserialize, Serialize};

use self::flow_field::FlowField;
pub(crate) use self::layout::Layout;
use crate::NavPath;

/// The cells that are copied and hashed together.
const CHUNK: usize = 4096;

/// The costs of some cells, row by row; 0 for a blocked one.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Chunk(Vec<f32>);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Chunks(Vec<Arc<Hashed<Chunk>>>);

crate::large!(Chunk);
crate::large!(Chunks);

/// Cells that are blocked, or open at a cost. Keep it in the Model: a clone shares the cells, and an
/// edit copies only 4,096 of them. The default has none.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct NavGrid {
    pub(crate) layout: Layout,
    chunks: Arc<Hashed<Chunks>>,
    /// No open cell costs less than the first, or more than the second.
    costs: (f32, f32),
}

/// A cost as it is kept. The greatest keeps the sum along any path finite.
fn kept(cost: f32) -> f32 {
    if cost > 0.0 && cost.is_finite() { cost.min(1e20) } else { 0.0 }
}

impl NavGrid {
    /// The cells from (0, 0) up to `size`, of which those that `is_open` picks cost 1. They are squares
    /// of side 1, until [`NavGrid::with_placement`]. A grid of more than 2²⁸ cells gets none.
    pub fn new(size: IVec2, mut is_open: impl FnMut(IVec2) -> bool) -> NavGrid {
        let layout = Layout::new(IVec2::ZERO, size.as_dvec2(), &squares(Vec2::ZERO, Vec2::ONE));
        NavGrid::fill(layout, &mut |cell| is_open(cell).into())
    }

    /// The cells of a map's [extent](TileMap::extent), numbered and placed as the map's are, on any
    /// kind of Grid. A cell whose tile has a collision shape is blocked, and the rest cost 1.
    pub fn from_tiles(map: &TileMap) -> NavGrid {
        let (min, max) = map.extent().unwrap_or((IVec2::ZERO, IVec2::NEG_ONE));
        let layout = Layout::new(min, max.as_dvec2() - min.as_dvec2() + 1.0, map);
        NavGrid::fill(layout, &mut |cell| {
            map.get(cell).is_none_or(|tile| map.tileset().shapes(tile.index()).is_empty()).into()
        })
    }

    fn fill(layout: Layout, cost: &mut dyn FnMut(IVec2) -> f32) -> NavGrid {
        let (count, mut costs) = (layout.len(), (f32::MAX, 0.0_f32));
        let chunks = (0..count).step_by(CHUNK).map(|first| {
            let cells = (first..count.min(first + CHUNK)).map(|index| layout.cell(index));
            let chunk: Vec<f32> = cells.map(|cell| kept(cost(cell))).collect();
            for &cost in chunk.iter().filter(|cost| **cost > 0.0) {
                costs = (costs.0.min(cost), costs.1.max(cost));
            }
            Arc::new(Chunk(chunk).into())
        });
        let chunks = Arc::new(Chunks(chunks.collect()).into());
        NavGrid { layout, chunks, costs }
    }

    /// Gives each open cell a cost: crossing it counts as that many cells of cost 1. A cost that is
    /// not a finite number above 0 blocks the cell.
    pub fn with_costs(self, mut cost: impl FnMut(IVec2) -> f32) -> Self {
        let layout = self.layout.clone();
        NavGrid::fill(layout, &mut |cell| if self.is_open(cell) { cost(cell) } else { 0.0 })
    }

    /// Whether a path may go diagonally, where that cuts no corner. Hexagons have their six
    /// neighbours either way. Default: true.
    pub fn with_diagonals(mut self, diagonals: bool) -> Self {
        self.layout.diagonals = diagonals;
        self
    }

    /// Makes its cells rectangles of `cell_size`, with the lower left corner of cell (0, 0) at `pos`.
    pub fn with_placement(mut self, pos: Vec2, cell_size: Vec2) -> Self {
        self.layout.map = squares(pos, cell_size);
        self
    }

    /// The least and greatest x and y of its cells, if it has any. All others are blocked.
    pub fn extent(&self) -> Option<(IVec2, IVec2)> {
        let last = self.layout.len().checked_sub(1)?;
        Some((self.layout.cell(0), self.layout.cell(last)))
    }

    /// The cell that a point lies in.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        self.layout.map.cell_at(point)
    }

    /// The middle of a cell.
    pub fn cell_center(&self, cell: IVec2) -> Vec2 {
        self.layout.map.cell_center(cell)
    }

    /// Whether a cell can be walked on.
    #[inline]
    pub fn is_open(&self, cell: IVec2) -> bool {
        self.cost(cell).is_some()
    }

    /// A cell's cost, unless it is blocked.
    #[inline]
    pub fn cost(&self, cell: IVec2) -> Option<f32> {
        let index = self.layout.index(cell)?;
        self.chunks.0.get(index / CHUNK)?.0.get(index % CHUNK).copied().filter(|cost| *cost > 0.0)
    }

    /// Opens a cell at a cost, or with `None` blocks it. A cell outside the grid stays blocked.
    pub fn set_cost(&mut self, cell: IVec2, cost: impl Into<Option<f32>>) {
        let cost = cost.into().map_or(0.0, kept);
        let is_new = self.cost(cell).unwrap_or(0.0) != cost;
        let Some(index) = self.layout.index(cell).filter(|_| is_new) else { return };
        let chunk = Arc::make_mut(&mut self.chunks).0.get_mut(index / CHUNK);
        if let Some(own) = chunk.and_then(|chunk| Arc::make_mut(chunk).0.get_mut(index % CHUNK)) {
            *own = cost;
        }
        if cost > 0.0 {
            self.costs = (self.costs.0.min(cost), self.costs.1.max(cost));
        }
    }

    /// The cheapest path between two cells. There is none if either is blocked, or if no way joins them.
    pub fn path(&self, from: IVec2, to: IVec2) -> Option<NavPath<IVec2>> {
        search::path(self, from, to)
    }

    /// The cheapest way from every cell to the nearest of some goals. Blocked goals are left out.
    pub fn flow_field(&self, goals: impl IntoIterator<Item = IVec2>) -> FlowField {
        FlowField::new(self, &mut goals.into_iter())
    }

    /// Visits the neighbours that an open cell can be left for, each with the number of the step to it
    /// and that step's cost.
    #[inline]
    fn for_neighbors(&self, cell: IVec2, mut visit: impl FnMut(IVec2, usize, f32)) {
        let (layout, own) = (&self.layout, self.cost(cell).unwrap_or(0.0));
        let mut is_open = [false; 4];
        for step in 0..layout.steps() {
            let neighbor = layout.neighbor(cell, step);
            let Some(cost) = self.cost(neighbor) else { continue };
            match layout.steps_beside(step) {
                Some([one, other]) if !(is_open[one] && is_open[other]) => continue,
                None if step < 4 => is_open[step] = true,
                _ => {}
            }
            visit(neighbor, step, (own + cost) * 0.5 * layout.step_length(step));
        }
    }
}

fn squares(pos: Vec2, cell_size: Vec2) -> TileMap {
    TileMap::new(Tileset::default(), cell_size).with_pos(pos)
}

impl fmt::Debug for NavGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavGrid").field("extent", &self.extent()).finish_non_exhaustive()
    }
}
