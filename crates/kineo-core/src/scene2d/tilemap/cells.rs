//! The tiles of a TileMap, in chunks that clones share until one of them is edited.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{IVec2, ivec2};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Tile;
use crate::serial::digest;
use crate::serial::digest::{Digest, Hashed, Large, Version, large};

const SHIFT: i32 = 5;
const SIDE: usize = 1 << SHIFT;
const WITHIN: i32 = SIDE as i32 - 1;

/// Never empty. Cells that are not filled hold tile 0, so that equal chunks compare equal.
#[derive(Clone, PartialEq, Eq, Serialize)]
struct Chunk {
    /// A bit for each cell that has a tile.
    filled: [u32; SIDE],
    tiles: [[Tile; SIDE]; SIDE],
}

/// The chunks of one height, by their x.
type Band = BTreeMap<i32, Arc<Hashed<Chunk>>>;

large!(Chunk);
large!(Band);

/// The index has two levels, so the first edit of a clone copies one list of bands, one band and
/// one chunk: about 8 KB for 4,096 × 4,096 cells. Only those are then hashed again.
#[derive(Clone, Default)]
pub(super) struct Cells {
    bands: BTreeMap<i32, Arc<Hashed<Band>>>,
    extent: OnceLock<Option<(IVec2, IVec2)>>,
}

fn place_in_chunk(cell: IVec2) -> (usize, usize) {
    ((cell.x & WITHIN) as usize, (cell.y & WITHIN) as usize)
}

impl Cells {
    pub fn get(&self, cell: IVec2) -> Option<Tile> {
        let chunk = self.bands.get(&(cell.y >> SHIFT))?.get(&(cell.x >> SHIFT))?;
        let (x, y) = place_in_chunk(cell);
        (chunk.filled[y] >> x & 1 == 1).then_some(chunk.tiles[y][x])
    }

    pub fn set(&mut self, cell: IVec2, tile: Option<Tile>) {
        self.follow_extent(cell, tile.is_some());
        let (key, (x, y)) = (cell >> SHIFT, place_in_chunk(cell));
        let band = self.band_mut(key.y);
        let blank = || Arc::new(Chunk::BLANK.into());
        let chunk: &mut Chunk = Arc::<Hashed<_>>::make_mut(band.entry(key.x).or_insert_with(blank));
        chunk.set((x, y), tile);
        if tile.is_none() && chunk.filled == [0; SIDE] {
            band.remove(&key.x);
            if band.is_empty() {
                self.bands.remove(&key.y);
            }
        }
    }

    fn band_mut(&mut self, y: i32) -> &mut Band {
        Arc::<Hashed<_>>::make_mut(self.bands.entry(y).or_default())
    }

    /// Keeps the extent through an edit, unless that empties a cell on its edge.
    fn follow_extent(&mut self, cell: IVec2, is_filled: bool) {
        match self.extent.get_mut() {
            Some(Some((min, max))) if is_filled => (*min, *max) = (min.min(cell), max.max(cell)),
            Some(Some((min, max))) if !(cell.cmpeq(*min) | cell.cmpeq(*max)).any() => {}
            _ => self.extent = OnceLock::new(),
        }
    }

    /// Puts one tile in every cell from `min` to `max`. Chunks that are wholly covered share one
    /// allocation.
    pub fn fill(&mut self, min: IVec2, max: IVec2, tile: Tile) {
        let whole = Chunk { filled: [u32::MAX; SIDE], tiles: [[tile; SIDE]; SIDE] };
        let whole = Arc::new(Hashed::from(whole));
        for band in min.y >> SHIFT..=max.y >> SHIFT {
            for column in min.x >> SHIFT..=max.x >> SHIFT {
                let first = ivec2(column, band) << SHIFT;
                let (from, to) = (first.max(min), (first + WITHIN).min(max));
                if (from, to) == (first, first + WITHIN) {
                    [from, to].into_iter().for_each(|corner| self.follow_extent(corner, true));
                    self.band_mut(band).insert(column, whole.clone());
                    continue;
                }
                for y in from.y..=to.y {
                    (from.x..=to.x).for_each(|x| self.set(ivec2(x, y), Some(tile)));
                }
            }
        }
    }

    /// Visits the tiles from `min` to `max`, row by row.
    pub fn visit(
        &self,
        (min, max): (IVec2, IVec2),
        (leftwards, upwards): (bool, bool),
        mut visit: impl FnMut(IVec2, Tile),
    ) {
        if min.cmpgt(max).any() {
            return;
        }
        let mut bands = self.bands.range(min.y >> SHIFT..=max.y >> SHIFT);
        while let Some((&key, band)) = next(&mut bands, upwards) {
            let chunks = band.range(min.x >> SHIFT..=max.x >> SHIFT);
            let mut rows = min.y.max(key << SHIFT)..=max.y.min(key << SHIFT | WITHIN);
            while let Some(y) = next(&mut rows, upwards) {
                let (mut chunks, row) = (chunks.clone(), (y & WITHIN) as usize);
                while let Some((&key, chunk)) = next(&mut chunks, !leftwards) {
                    let left = key << SHIFT;
                    let (first, last) = (min.x.max(left) - left, max.x.min(left | WITHIN) - left);
                    let mut bits =
                        chunk.filled[row] & u32::MAX << first & u32::MAX >> (WITHIN - last);
                    while bits != 0 {
                        let x = if leftwards { bits.ilog2() } else { bits.trailing_zeros() };
                        bits ^= 1 << x;
                        visit(ivec2(left + x as i32, y), chunk.tiles[row][x as usize]);
                    }
                }
            }
        }
    }

    fn chunks(&self) -> impl Iterator<Item = (IVec2, &Chunk)> {
        let bands = self.bands.iter();
        bands.flat_map(|(&y, band)| band.iter().map(move |(&x, it)| (ivec2(x, y) << SHIFT, &***it)))
    }

    pub fn iter(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        self.chunks().flat_map(|(first, chunk)| {
            chunk.cells().filter_map(move |(within, tile)| Some((first + within, tile?)))
        })
    }

    /// The least and greatest x and y that have a tile.
    pub fn extent(&self) -> Option<(IVec2, IVec2)> {
        *self.extent.get_or_init(|| {
            let extents = self.chunks().filter_map(|(first, chunk)| {
                let columns = chunk.filled.iter().fold(0, |all, row| all | row);
                let low = chunk.filled.iter().position(|&row| row != 0)? as i32;
                let high = chunk.filled.iter().rposition(|&row| row != 0)? as i32;
                let (left, right) = (columns.trailing_zeros() as i32, columns.ilog2() as i32);
                Some((first + ivec2(left, low), first + ivec2(right, high)))
            });
            extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        })
    }

    /// How many chunks are not the same allocation as in `other`.
    #[cfg(test)]
    pub fn chunks_apart_from(&self, other: &Cells) -> usize {
        self.chunks().zip(other.chunks()).filter(|(a, b)| !std::ptr::eq(a.1, b.1)).count()
    }
}

impl Chunk {
    const BLANK: Chunk = Chunk { filled: [0; SIDE], tiles: [[Tile::new(0); SIDE]; SIDE] };

    fn set(&mut self, (x, y): (usize, usize), tile: Option<Tile>) {
        self.tiles[y][x] = tile.unwrap_or(Tile::new(0));
        self.filled[y] = self.filled[y] & !(1 << x) | u32::from(tile.is_some()) << x;
    }

    fn cells(&self) -> impl Iterator<Item = (IVec2, Option<Tile>)> {
        (0..SIDE * SIDE).map(|at| {
            let (x, y) = (at % SIDE, at / SIDE);
            (ivec2(x as i32, y as i32), (self.filled[y] >> x & 1 == 1).then_some(self.tiles[y][x]))
        })
    }
}

fn next<I: DoubleEndedIterator>(items: &mut I, forwards: bool) -> Option<I::Item> {
    if forwards { items.next() } else { items.next_back() }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        self.bands == other.bands
    }
}

impl Eq for Cells {}

impl Large for Cells {
    fn fresh_digest(&self) -> Result<Digest, String> {
        match digest::version() {
            Version::One => digest::digest(self),
            Version::Two => digest::digest(&self.bands),
        }
    }
}

const VERSION: u32 = 1;

/// Each chunk is its first cell, and runs of equal cells, row by row.
#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    chunks: Vec<(IVec2, Vec<Run>)>,
}

type Run = (u16, Option<Tile>);

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let chunks = self.chunks().map(|(first, chunk)| {
            let mut runs: Vec<Run> = Vec::new();
            for (_, tile) in chunk.cells() {
                match runs.last_mut() {
                    Some((length, last)) if *last == tile => *length += 1,
                    _ => runs.push((1, tile)),
                }
            }
            (first, runs)
        });
        Stored { version: VERSION, chunks: chunks.collect() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { version, chunks } = Stored::deserialize(deserializer)?;
        if version != VERSION {
            let cause = format!("the tiles are stored in version {version}; update kineo");
            return Err(D::Error::custom(cause));
        }
        let mut cells = Cells::default();
        // Equal chunks in a row share one allocation, as they do after `fill`.
        let mut last: (Vec<Run>, Option<Arc<Hashed<Chunk>>>) = Default::default();
        for (first, runs) in chunks {
            let length: usize = runs.iter().map(|run| usize::from(run.0)).sum();
            if length != SIDE * SIDE || first & WITHIN != IVec2::ZERO {
                let cause =
                    format!("the chunk at {first} is not {SIDE} × {SIDE} cells of the grid");
                return Err(D::Error::custom(cause));
            }
            if runs != last.0 {
                let mut chunk = Chunk::BLANK;
                let tiles = runs.iter().flat_map(|run| std::iter::repeat_n(run.1, run.0.into()));
                tiles.enumerate().for_each(|(at, tile)| chunk.set((at % SIDE, at / SIDE), tile));
                last = (runs, (chunk != Chunk::BLANK).then(|| Arc::new(chunk.into())));
            }
            if let Some(chunk) = last.1.clone() {
                cells.band_mut(first.y >> SHIFT).insert(first.x >> SHIFT, chunk);
            }
        }
        Ok(cells)
    }
}
