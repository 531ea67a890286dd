//! Where a grid's cells are, and which are neighbours.
//!
//! Shifted rows and columns are searched in axial coordinates, in which every cell has its neighbours
//! at the same offsets.

use std::f32::consts::SQRT_2;

use glam::{DVec2, IVec2, Vec2Swizzles, ivec2};
use kineo_core::{Grid, Stagger, TileMap, Tileset};
use serde::{Deserialize, Serialize};

const MOST_CELLS: f64 = (1 << 28) as f64;

/// Further from the origin, axial coordinates would overflow.
const FURTHEST_CELL: f64 = (1 << 29) as f64;

/// The four steps across a side, the two more that a hexagon has, and the last two diagonals. Each is
/// followed or preceded by its opposite.
pub const STEPS: [IVec2; 8] = [
    ivec2(1, 0),
    ivec2(-1, 0),
    ivec2(0, 1),
    ivec2(0, -1),
    ivec2(1, 1),
    ivec2(-1, -1),
    ivec2(1, -1),
    ivec2(-1, 1),
];

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    min: IVec2,
    size: IVec2,
    pub diagonals: bool,
    /// It has no tiles, and only places the cells.
    pub map: TileMap,
}

impl Layout {
    pub fn new(min: IVec2, size: DVec2, placed_as: &TileMap) -> Layout {
        let reach = (min.as_dvec2().abs() + size).max_element();
        let fits =
            size.min_element() > 0.0 && size.x * size.y <= MOST_CELLS && reach <= FURTHEST_CELL;
        let map = TileMap::new(Tileset::default(), placed_as.cell_size())
            .with_grid(placed_as.grid())
            .with_scale(placed_as.scale())
            .with_pos(placed_as.pos);
        Layout { min, size: if fits { size.as_ivec2() } else { IVec2::ZERO }, diagonals: true, map }
    }

    pub fn len(&self) -> usize {
        self.size.x as usize * self.size.y as usize
    }

    #[inline]
    pub fn index(&self, cell: IVec2) -> Option<usize> {
        let (at, size) = (cell.wrapping_sub(self.min).as_uvec2(), self.size.as_uvec2());
        (at.x < size.x && at.y < size.y).then(|| at.y as usize * size.x as usize + at.x as usize)
    }

    #[inline]
    pub fn cell(&self, index: usize) -> IVec2 {
        self.min + ivec2(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    fn is_hexagonal(&self) -> bool {
        matches!(self.map.grid(), Grid::Hexagonal { .. })
    }

    /// Whether columns are shifted rather than rows, and 1 if the even ones are.
    #[inline]
    fn stagger(&self) -> Option<(bool, i32)> {
        let (Grid::Staggered(stagger) | Grid::Hexagonal { stagger, .. }) = self.map.grid() else {
            return None;
        };
        let is_columns = matches!(stagger, Stagger::OddColumns | Stagger::EvenColumns);
        Some((is_columns, matches!(stagger, Stagger::EvenRows | Stagger::EvenColumns).into()))
    }

    /// Whether a cell's neighbours are at the eight [`STEPS`] in its own coordinates.
    pub fn is_octile(&self) -> bool {
        self.diagonals && self.stagger().is_none()
    }

    /// How many of the [`STEPS`] there are.
    #[inline]
    pub fn steps(&self) -> usize {
        match self.diagonals {
            _ if self.is_hexagonal() => 6,
            true => 8,
            false => 4,
        }
    }

    /// For a diagonal step, the two that must be open for it to cut no corner.
    #[inline]
    pub fn steps_beside(&self, step: usize) -> Option<[usize; 2]> {
        let is_diagonal = step >= 4 && !self.is_hexagonal();
        is_diagonal.then(|| [usize::from(STEPS[step].x < 0), 2 + usize::from(STEPS[step].y < 0)])
    }

    #[inline]
    pub fn step_length(&self, step: usize) -> f32 {
        if self.steps_beside(step).is_some() { SQRT_2 } else { 1.0 }
    }

    #[inline]
    fn axial(&self, cell: IVec2) -> IVec2 {
        let Some((is_columns, even)) = self.stagger() else { return cell };
        let IVec2 { x, y: row } = if is_columns { cell.yx() } else { cell };
        let first = x + ((row + 1 - even) >> 1);
        ivec2(first, first - row)
    }

    #[inline]
    pub fn neighbor(&self, cell: IVec2, step: usize) -> IVec2 {
        let at = self.axial(cell) + STEPS[step];
        let Some((is_columns, even)) = self.stagger() else { return at };
        let row = at.x - at.y;
        let cell = ivec2(at.x - ((row + 1 - even) >> 1), row);
        if is_columns { cell.yx() } else { cell }
    }

    /// The length of the shortest way between two cells, if none were blocked.
    #[inline]
    pub fn distance(&self, from: IVec2, to: IVec2) -> f32 {
        let way = (self.axial(to) - self.axial(from)).as_vec2();
        let (long, short) = (way.abs().max_element(), way.abs().min_element());
        match self.steps() {
            8 => long + short * (SQRT_2 - 1.0),
            6 if way.x * way.y > 0.0 => long,
            _ => long + short,
        }
    }
}
