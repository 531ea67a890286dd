//! Where the cells of a TileMap lie.

use glam::{IVec2, Vec2, Vec2Swizzles, ivec2, vec2};
use serde::{Deserialize, Serialize};

/// The shape of a [`TileMap`](crate::TileMap)'s cells, and how they fit together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Grid {
    /// Rectangles. A cell's x counts right and its y counts up, and the lower left corner of cell
    /// (0, 0) is the map's origin.
    #[default]
    Orthogonal,
    /// Diamonds. A cell's x counts down to the right and its y up to the right, and the left
    /// corner of cell (0, 0) is the map's origin.
    Isometric,
    /// Diamonds in rows and columns, of which every other is shifted.
    Staggered(Stagger),
    /// Hexagons, of which every other row or column is shifted.
    Hexagonal {
        /// Which are shifted.
        stagger: Stagger,
        /// The length in texels of the two sides that are upright (in shifted rows) or level (in
        /// shifted columns).
        side: f32,
    },
}

/// Which cells of a staggered or hexagonal [`Grid`] are shifted by half a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stagger {
    /// Those with an odd y, to the right.
    OddRows,
    /// Those with an even y, to the right.
    EvenRows,
    /// Those with an odd x, upwards.
    OddColumns,
    /// Those with an even x, upwards.
    EvenColumns,
}

/// A grid with cells of some size, in texels from the map's origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lattice {
    pub grid: Grid,
    pub size: Vec2,
}

/// Shifted rows. Shifted columns are the same with x and y swapped.
struct Courses {
    swapped: bool,
    shifted_parity: i32,
    size: Vec2,
    side: f32,
}

impl Courses {
    fn swap<T: Vec2Swizzles>(&self, value: T) -> T {
        if self.swapped { value.yx() } else { value }
    }

    fn pitch(&self) -> f32 {
        (self.size.y + self.side) * 0.5
    }

    fn is_shifted(&self, row: i32) -> bool {
        row & 1 == self.shifted_parity
    }

    fn corner(&self, cell: IVec2) -> Vec2 {
        let shift = if self.is_shifted(cell.y) { 0.5 } else { 0.0 };
        vec2((cell.x as f32 + shift) * self.size.x, cell.y as f32 * self.pitch())
    }

    fn cell_at(&self, point: Vec2) -> IVec2 {
        let in_row = |row| {
            let left = self.corner(ivec2(0, row)).x;
            ivec2(((point.x - left) / self.size.x).floor() as i32, row)
        };
        // A row's lower tips reach down between the upper tips of the row below.
        let upper = in_row((point.y / self.pitch()).floor() as i32);
        let inside = point - self.corner(upper);
        let edge = (inside.x / self.size.x * 2.0 - 1.0).abs() * (self.size.y - self.side) * 0.5;
        if inside.y >= edge { upper } else { in_row(upper.y.saturating_sub(1)) }
    }
}

/// `floor` is a call into libm where the processor's own instruction cannot be counted on.
#[inline]
fn floor(at: Vec2) -> IVec2 {
    let whole = at.as_ivec2();
    whole.saturating_sub(whole.as_vec2().cmpgt(at).into())
}

impl Lattice {
    #[inline]
    fn courses(self) -> Option<Courses> {
        let (stagger, side) = match self.grid {
            Grid::Staggered(stagger) => (stagger, 0.0),
            Grid::Hexagonal { stagger, side } => (stagger, side),
            Grid::Orthogonal | Grid::Isometric => return None,
        };
        let swapped = matches!(stagger, Stagger::OddColumns | Stagger::EvenColumns);
        let shifted_parity = i32::from(matches!(stagger, Stagger::OddRows | Stagger::OddColumns));
        let size = if swapped { self.size.yx() } else { self.size };
        Some(Courses { swapped, shifted_parity, size, side })
    }

    pub fn is_sound(self) -> bool {
        self.size.is_finite()
            && self.size.min_element() > 0.0
            && self.courses().is_none_or(|it| it.side.is_finite() && it.side >= 0.0)
    }

    /// The lower left corner of the box around a cell.
    #[inline]
    pub fn corner(self, cell: IVec2) -> Vec2 {
        let at = cell.as_vec2();
        match self.grid {
            Grid::Orthogonal => at * self.size,
            _ => match self.courses() {
                Some(courses) => courses.swap(courses.corner(courses.swap(cell))),
                None => vec2(at.x + at.y, at.y - at.x - 1.0) * self.size * 0.5,
            },
        }
    }

    #[inline]
    pub fn cell_at(self, point: Vec2) -> IVec2 {
        let at = point / self.size;
        match self.courses() {
            Some(courses) => courses.swap(courses.cell_at(courses.swap(point))),
            None if self.grid == Grid::Isometric => floor(vec2(at.x - at.y, at.x + at.y)),
            None => floor(at),
        }
    }

    /// The least and greatest cell of a block that holds every cell which touches a box.
    pub fn cells_over(self, min: Vec2, max: Vec2) -> (IVec2, IVec2) {
        let cells = [vec2(min.x, max.y), vec2(max.x, min.y), min, max].map(|it| self.cell_at(it));
        let least = cells.into_iter().fold(IVec2::MAX, IVec2::min);
        let greatest = cells.into_iter().fold(IVec2::MIN, IVec2::max);
        (least.saturating_sub(IVec2::ONE), greatest.saturating_add(IVec2::ONE))
    }

    /// A cell's edge, anticlockwise, from [`Lattice::corner`].
    pub fn outline(self, points: &mut Vec<Vec2>) {
        let Vec2 { x: width, y: height } = self.size;
        if self.grid == Grid::Orthogonal {
            return points.extend([Vec2::ZERO, vec2(width, 0.0), self.size, vec2(0.0, height)]);
        }
        let diamond = Courses { swapped: false, shifted_parity: 0, size: self.size, side: 0.0 };
        let courses = self.courses().unwrap_or(diamond);
        let Vec2 { x: width, y: height } = courses.size;
        let (low, high) = (height - courses.pitch(), courses.pitch());
        let mut corners = [
            vec2(width * 0.5, 0.0),
            vec2(width, low),
            vec2(width, high),
            vec2(width * 0.5, height),
            vec2(0.0, high),
            vec2(0.0, low),
        ];
        if courses.swapped {
            corners = corners.map(|corner| corner.yx());
            corners.reverse();
        }
        points.extend(corners);
        points.dedup();
    }

    /// Whether the cells of one y stand side by side, so that drawing can go row by row.
    pub fn has_level_rows(self) -> bool {
        self.grid != Grid::Isometric && self.courses().is_none_or(|it| !it.swapped)
    }
}
