//! What one cell of a TileMap holds.

use std::fmt;

use glam::{Mat2, Vec2, vec2};
use serde::{Deserialize, Serialize};

const INDEX_BITS: u32 = 26;
const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;
const FLIP_X: u32 = 1 << INDEX_BITS;
const FLIP_Y: u32 = 2 << INDEX_BITS;
const TURN_SHIFT: u32 = INDEX_BITS + 2;

/// How many tiles a Tileset can have.
pub const MOST_TILES: u32 = INDEX_MASK;

/// One tile of a [`Tileset`](crate::Tileset), as a cell shows it: first mirrored, then turned.
/// Its collision shapes are mirrored and turned with its picture.
///
/// A plain `u32` converts to the tile of that index.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tile(u32);

impl Tile {
    /// The tile at this place in the Tileset, from 0. One that the Tileset lacks shows nothing.
    pub const fn new(index: u32) -> Tile {
        Tile(if index < INDEX_MASK { index } else { INDEX_MASK })
    }

    /// Mirrors it left to right, and top to bottom. Default: neither.
    pub const fn with_flip(self, x: bool, y: bool) -> Tile {
        Tile(self.0 & !(FLIP_X | FLIP_Y) | (x as u32 * FLIP_X) | (y as u32 * FLIP_Y))
    }

    /// Turns it clockwise, to the nearest 30 degrees: by 90s on a square grid, by 60s on a
    /// hexagonal one. Default: 0.
    pub fn with_rotation(self, degrees: f32) -> Tile {
        let twelfths = ((degrees / 30.0).round() as i64).rem_euclid(12) as u32;
        Tile(self.0 & ((1 << TURN_SHIFT) - 1) | twelfths << TURN_SHIFT)
    }

    /// The tile that is `count` places further on, mirrored and turned as this one is.
    pub(super) fn renumbered(self, count: u32) -> Tile {
        Tile(self.0 & !INDEX_MASK | Tile::new(self.index().saturating_add(count)).0)
    }

    /// Its place in the Tileset.
    #[inline]
    pub const fn index(self) -> u32 {
        self.0 & INDEX_MASK
    }

    /// Whether it is mirrored left to right, and top to bottom.
    pub const fn flip(self) -> (bool, bool) {
        (self.0 & FLIP_X != 0, self.0 & FLIP_Y != 0)
    }

    /// How far it is turned clockwise, in degrees from 0 to 330.
    pub fn rotation(self) -> f32 {
        self.twelfths() as f32 * 30.0
    }

    fn twelfths(self) -> usize {
        (self.0 >> TURN_SHIFT) as usize % 12
    }

    /// Its mirroring and turn. Quarter turns are exact, so neighbours still meet.
    #[inline]
    pub(super) fn matrix(self) -> Mat2 {
        const HIGH: f32 = 0.866_025_4;
        const SINES: [f32; 12] =
            [0.0, 0.5, HIGH, 1.0, HIGH, 0.5, 0.0, -0.5, -HIGH, -1.0, -HIGH, -0.5];
        let (sin, cos) = (SINES[self.twelfths()], SINES[(self.twelfths() + 3) % 12]);
        let sign = |flipped| if flipped { -1.0 } else { 1.0 };
        let (x, y) = self.flip();
        Mat2::from_cols(vec2(cos, -sin) * sign(x), vec2(sin, cos) * sign(y))
    }

    /// The width and height that a picture of `size` takes up once it lies on its side.
    #[inline]
    pub(super) fn footprint(self, size: Vec2) -> Vec2 {
        if self.twelfths() % 6 == 3 { vec2(size.y, size.x) } else { size }
    }
}

impl From<u32> for Tile {
    fn from(index: u32) -> Tile {
        Tile::new(index)
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tile({}", self.index())?;
        if self.flip() != (false, false) {
            write!(f, ", flip {:?}", self.flip())?;
        }
        if self.twelfths() != 0 {
            write!(f, ", {}°", self.rotation())?;
        }
        write!(f, ")")
    }
}
