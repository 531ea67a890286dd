//! Where a TileMap's tiles stand among the Sprites that are sorted by y.

use glam::{IVec2, Vec2, vec2};

use super::{Grid, Tile, TileMap};

impl TileMap {
    /// Sorts each tile by y among the Sprites of its layer that have
    /// [`y_sort`](crate::Sprite::with_y_sort), so that they pass behind and in front of it. However
    /// tall its picture, a tile stands at the bottom of its cell; a diamond or a hexagon, at its
    /// middle. Default: false.
    pub fn with_y_sort(self, y_sort: bool) -> Self {
        self.with_layout(|layout| layout.y_sort = y_sort)
    }

    /// Sorts all its tiles as if they stood this many texels higher. It adds to a
    /// [tile's own offset](crate::Tileset::with_sort_offset). Default: 0.
    pub fn with_sort_offset(self, offset: f32) -> Self {
        self.with_layout(|layout| layout.sort_offset = offset)
    }

    /// Whether its tiles are sorted by y.
    pub fn y_sort(&self) -> bool {
        self.layout.y_sort
    }

    /// How many texels higher its tiles are sorted.
    pub fn sort_offset(&self) -> f32 {
        self.layout.sort_offset
    }
}

/// Where a cell's tile stands, in the space of the map's parent.
pub(super) fn tile_sort_point(map: &TileMap, cell: IVec2, tile: Tile) -> Vec2 {
    let lattice = map.layout.lattice;
    let within = vec2(0.5, if lattice.grid == Grid::Orthogonal { 0.0 } else { 0.5 });
    let offset = map.layout.sort_offset + map.tileset.sort_offset(tile.index());
    map.to_parent(lattice.corner(cell) + lattice.size * within + Vec2::Y * offset)
}

/// The map, painted as a Sprite with `y_sort` would be whose origin is at `point`.
pub(crate) fn sorted_at(map: TileMap, point: Vec2) -> TileMap {
    let point = map.to_texels(point);
    map.with_layout(|layout| layout.sort_point = Some(point))
}

/// The point by whose y it is sorted among Sprites, if it is, in the space of the map's parent.
#[inline]
pub fn sort_point(map: &TileMap) -> Option<Vec2> {
    map.layout.sort_point.map(|point| map.to_parent(point))
}
