//! The values of an LDtk IntGrid layer.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::{Color, Image, Node, Properties, TileMap, Tileset};

/// The values of an LDtk IntGrid layer: one for each cell of its level, with 0 for an empty cell.
/// LDtk's column and row (c, r) are the cell (c, −1 − r).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IntGrid(TileMap);

/// A grid whose values are the tiles' indices. The Tileset has the properties of each value.
pub fn int_grid(tiles: TileMap) -> IntGrid {
    IntGrid(tiles)
}

/// The properties that an IntGrid's Tileset has for a value.
pub fn int_grid_value(name: Option<&str>, group: Option<&str>, color: Color) -> Properties {
    Properties::default().with("name", name).with("group", group).with("color", color)
}

impl IntGrid {
    /// The value of a cell; 0 outside the level.
    pub fn get(&self, cell: IVec2) -> u32 {
        self.0.get(cell).map_or(0, |tile| tile.index())
    }

    /// The value of the cell that a point lies in.
    pub fn value_at(&self, point: Vec2) -> u32 {
        self.get(self.0.cell_at(point))
    }

    /// The name of that value, if it has one.
    pub fn name_at(&self, point: Vec2) -> Option<&str> {
        self.name(self.value_at(point))
    }

    /// The name of a value, if it has one.
    pub fn name(&self, value: u32) -> Option<&str> {
        self.0.tileset().properties(value).text("name")
    }

    /// The value with this name.
    pub fn value(&self, name: &str) -> Option<u32> {
        self.values().find(|&value| self.name(value) == Some(name))
    }

    /// Its [tiles](IntGrid::tiles), where the values with these names, or in groups with these
    /// names, block their cells: for `Shape2d::tiles` and `NavGrid::from_tiles`. It is `None` if the
    /// layer lacks one of the names.
    pub fn solid<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Option<TileMap> {
        let mut solid = Vec::new();
        for name in names {
            let group = |value| self.0.tileset().properties(value).text("group");
            let is_meant = |&value: &u32| [self.name(value), group(value)].contains(&Some(name));
            solid.push(self.values().find(is_meant)?);
            solid.extend(self.values().filter(is_meant));
        }
        Some(self.solid_where(|value| solid.contains(&value)))
    }

    /// The same, where the values that `is_solid` picks block their cells. It is asked of 0 too.
    pub fn solid_where(&self, mut is_solid: impl FnMut(u32) -> bool) -> TileMap {
        let solid = self.values().filter(|&value| is_solid(value));
        self.0.clone().with_tileset(self.0.tileset().clone().with_solid(solid))
    }

    /// A TileMap that shows and blocks nothing, with each cell's value as its tile's index. A tile's
    /// properties are the value's `name`, `group` and `color`.
    pub fn tiles(&self) -> &TileMap {
        &self.0
    }

    /// Its cells in the colours of their values, for a level that has no art yet. This visits every
    /// cell, so keep the result.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        let (grid, mut maps) = (&self.0, BTreeMap::new());
        let square = Tileset::image(Image::WHITE, (1, 1)).with_size(grid.cell_size());
        let blank = TileMap::new(square, grid.cell_size()).with_pos(grid.pos);
        for (cell, tile) in grid.tiles().filter(|(_, tile)| tile.index() != 0) {
            maps.entry(tile.index()).or_insert_with(|| blank.clone()).set(cell, 0);
        }
        maps.into_iter().map(move |(value, map)| {
            let color = grid.tileset().properties(value).get("color").unwrap_or(Color::WHITE);
            map.with_tint(color.with_alpha(grid.tint.a)).with_layer(grid.layer()).into()
        })
    }

    fn values(&self) -> impl Iterator<Item = u32> {
        self.0.tileset().indices_with_properties()
    }
}
