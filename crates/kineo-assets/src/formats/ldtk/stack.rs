//! Deals a layer's tiles into as few TileMaps as show them in LDtk's order.
//!
//! LDtk may put many tiles on a cell, move each off the grid and fade it. A TileMap has one tile in
//! a cell, one position and one tint, and draws its rows from the top.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use glam::{IVec2, Vec2, ivec2};
use kineo_core::{Tile, TileMap};

use super::UP;
use crate::fault::Result;
use crate::formats::map_files::{CHUNK_BYTES, MapFiles};

/// When a tile is drawn: its TileMap, its row and its column.
type Turn = (usize, i32, i32);

pub(super) struct Stack {
    blank: TileMap,
    /// The sides of a cell and of a tile's picture, in texels.
    cell: i32,
    picture: i32,
    /// From the bottom up. The first is on the grid and opaque.
    maps: Vec<TileMap>,
    /// The maps for each shift from the grid and each alpha.
    kinds: BTreeMap<([i32; 2], u32), Vec<usize>>,
    /// The last tile to be drawn in each square of a grid that no picture is larger than.
    tops: HashMap<IVec2, Turn>,
    /// Tiles wait here until all their chunks have been counted against the limit.
    placed: Vec<(usize, IVec2, Tile)>,
    chunks: HashSet<(usize, IVec2)>,
}

impl Stack {
    pub fn new(blank: TileMap, cell: u32, picture: u32) -> Stack {
        let kinds = [(([0, 0], 1_f32.to_bits()), vec![0])].into();
        let (maps, (tops, placed, chunks)) = (vec![blank.clone()], Default::default());
        Stack {
            blank,
            cell: cell as i32,
            picture: picture as i32,
            maps,
            kinds,
            tops,
            placed,
            chunks,
        }
    }

    /// Puts a tile over all earlier ones. `pos` is its cell's top left corner, with +y down.
    pub fn push(&mut self, files: &mut MapFiles, pos: Vec2, tile: Tile, alpha: f32) -> Result<()> {
        let (pos, side) = (pos.round().as_ivec2(), IVec2::splat(self.cell));
        let (at, shift) = (pos.div_euclid(side), pos.rem_euclid(side));
        let square = side.max(IVec2::splat(self.picture));
        let (first, last) = (pos.div_euclid(square), (pos + self.picture - 1).div_euclid(square));
        let squares = [first, ivec2(last.x, first.y), ivec2(first.x, last.y), last];
        let top = squares.iter().filter_map(|square| self.tops.get(square)).max();
        let lowest = top.map_or(0, |&top| top.0 + usize::from((top.0, at.y, at.x) <= top));

        let fitting = self.kinds.entry((shift.into(), alpha.to_bits())).or_default();
        let index = fitting.get(fitting.partition_point(|&index| index < lowest)).copied();
        let index = index.unwrap_or_else(|| {
            let mut map = self.blank.clone();
            map.pos += shift.as_vec2() * UP * map.scale();
            map.tint.a *= alpha;
            self.maps.push(map);
            fitting.push(self.maps.len() - 1);
            self.maps.len() - 1
        });
        let cell = ivec2(at.x, !at.y);
        if self.chunks.insert((index, cell >> 5)) {
            files.spend(CHUNK_BYTES)?;
        }
        self.placed.push((index, cell, tile));
        self.tops.extend(squares.map(|square| (square, (index, at.y, at.x))));
        Ok(())
    }

    pub fn finish(mut self) -> Vec<TileMap> {
        self.placed.into_iter().for_each(|(index, cell, tile)| self.maps[index].set(cell, tile));
        self.maps
    }
}
