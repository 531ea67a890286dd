//! A map's grid, from Tiled's rows, which count down, to our cells, which count up.

use glam::{IVec2, Vec2, ivec2, vec2};
use kineo_core::scene2d::tilemap::block_bounds;
use kineo_core::{Grid, Stagger, TileMap, Tileset};

use super::element::Element;
use super::outline::Projection;
use crate::fault::{Fault, Result};

pub(super) struct MapGrid {
    /// An empty layer, placed so that a point (x, y) of Tiled's picture is at (x, −y).
    pub blank: TileMap,
    pub tile_size: Vec2,
    pub projection: Projection,
    /// Columns and rows, unless the map is infinite.
    pub size: Option<IVec2>,
}

/// The cell at a column and row of Tiled's, or the other way round.
pub(super) fn flipped(cell: IVec2) -> IVec2 {
    ivec2(cell.x, !cell.y)
}

impl MapGrid {
    pub fn read(map: &Element) -> Result<MapGrid> {
        let tile_size = vec2(map.size("tilewidth")? as f32, map.size("tileheight")? as f32);
        let (columns, rows) = (map.count("width")?.unwrap_or(0), map.count("height")?.unwrap_or(0));
        let plain = TileMap::new(Tileset::default(), tile_size);
        let mut projection = Projection::Plain;
        let blank = match map.get("orientation").unwrap_or("orthogonal") {
            "orthogonal" => {
                let orders = [
                    ("right-down", (false, false)),
                    ("right-up", (false, true)),
                    ("left-down", (true, false)),
                    ("left-up", (true, true)),
                ];
                let (leftwards, upwards) = map.choice("renderorder", &orders)?.unwrap_or_default();
                plain.with_draw_order(leftwards, upwards)
            }
            "isometric" => {
                projection = Projection::Isometric { cell: tile_size, rows };
                plain.with_grid(Grid::Isometric).with_pos(projection.apply(Vec2::ZERO))
            }
            "staggered" => shifted(map, tile_size, None)?,
            "hexagonal" => shifted(map, tile_size, Some(map.count("hexsidelength")?.unwrap_or(0)))?,
            other => {
                return Err(Fault::unsupported(format!(
                    "orientation: kineo reads orthogonal, isometric, staggered and hexagonal maps, \
                     not {other:?}; choose one of those in the map's properties"
                )));
            }
        };
        let [columns, rows] = [columns, rows].map(|count| count.min(i32::MAX as u32) as i32);
        let size = (map.flag("infinite")? != Some(true)).then_some(ivec2(columns, rows));
        Ok(MapGrid { blank, tile_size, projection, size })
    }

    /// The box around the map. An infinite one ends at the blocks of `block` × `block` cells that
    /// hold its `filled` cells.
    pub fn bounds(&self, filled: Option<(IVec2, IVec2)>, block: i32) -> (Vec2, Vec2) {
        if let Some(size) = self.size {
            let last = size.max(IVec2::ONE) - 1;
            let (min, max) = block_bounds(&self.blank, ivec2(0, !last.y), ivec2(last.x, -1));
            return (vec2(0.0, min.y - max.y), vec2(max.x - min.x, 0.0));
        }
        let (min, max) = filled.unwrap_or((IVec2::NEG_Y, IVec2::NEG_Y));
        block_bounds(&self.blank, min & -block, max | (block - 1))
    }
}

/// Whether the Tiled that saved a map, before 1.10.1, rounded the size of its cells down to even
/// numbers before it took a hexagon's side from it. Its objects were placed on that grid.
fn rounds_to_even(map: &Element) -> bool {
    let numbers = |version: &str| -> Vec<u32> {
        version.split(['.', '-']).map_while(|number| number.parse().ok()).collect()
    };
    let before = |field, first: &[u32]| {
        map.get(field).map(numbers).filter(|it| !it.is_empty()).map(|it| it[..] < *first)
    };
    before("tiledversion", &[1, 10, 1]).or(before("version", &[1, 10])).unwrap_or(false)
}

/// Tiled puts cells on whole texels: the tips of a hexagon or a diamond lose any half.
fn shifted(map: &Element, tile_size: Vec2, side: Option<u32>) -> Result<TileMap> {
    let columns = map.choice("staggeraxis", &[("x", true), ("y", false)])?.unwrap_or(false);
    let odd = map.choice("staggerindex", &[("odd", true), ("even", false)])?.unwrap_or(true);
    let even = (tile_size * 0.5).floor().max(Vec2::ONE) * 2.0;
    let (along, length) = (usize::from(!columns), side.unwrap_or(0) as f32);
    let whole = if rounds_to_even(map) { even } else { tile_size.max(even) };
    let pitch = ((whole[along] - length) * 0.5).trunc() + length;
    let mut size = even;
    size[along] = pitch * 2.0 - length;
    // How far below the top of its cell Tiled stands a picture.
    let height = if rounds_to_even(map) { even.y } else { size.y };
    // Its odd rows are our even ones, and where it shifts odd columns down we shift even ones up.
    let (stagger, drop) = match (columns, odd) {
        (false, true) => (Stagger::EvenRows, height - pitch),
        (false, false) => (Stagger::OddRows, height - pitch),
        (true, true) => (Stagger::EvenColumns, even.y * 0.5),
        (true, false) => (Stagger::OddColumns, even.y * 0.5),
    };
    let grid = side.map_or(Grid::Staggered(stagger), |_| Grid::Hexagonal { stagger, side: length });
    Ok(TileMap::new(Tileset::default(), size).with_grid(grid).with_pos(vec2(0.0, -drop)))
}
