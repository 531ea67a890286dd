//! The Node that shows a grid of tiles.
//!
//! [`visit_quads`] tells the stage what to draw of one, and [`visit_shapes`] tells collisions what
//! it blocks. Both work in the space of the map's parent: its `pos` and scale are already applied.
//! `terrain` has the rules by which `autotile` picks tiles, and `sorting` puts tiles among Sprites.

mod autotile;
mod cells;
pub mod convex;
mod grid;
pub mod shape;
mod sorting;
mod surface;
pub mod terrain;
#[cfg(test)]
mod tests;
pub mod tile;
pub mod tileset;
mod visit;

use std::fmt;
use std::sync::Arc;

use glam::{IVec2, Vec2, vec2};
use serde::{Deserialize, Serialize};

use self::cells::Cells;
use self::grid::Lattice;
pub use self::grid::{Grid, Stagger};
pub use self::shape::TileShape;
pub use self::sorting::sort_point;
pub(crate) use self::sorting::sorted_at;
use self::surface::Surface;
pub use self::terrain::Terrain;
pub use self::tile::Tile;
pub use self::tileset::Tileset;
pub use self::visit::{CellShape, TileQuad, visit_cell_shapes, visit_quads, visit_shapes};
use crate::scene2d::properties;
use crate::serial::digest::Hashed;
use crate::serial::is_default;
use crate::{Color, Image, Node, Properties};

/// A grid of tiles with no edges: any cell, at any whole x and y, may hold a [`Tile`].
///
/// Keep it in the Model and give a clone to each Scene. A clone shares the tiles, and an edit
/// copies only the 32 × 32 cells around it. A frame pays only for the tiles in view.
///
/// It has no id and is not interpolated. To move or turn one smoothly, put it in a Group.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TileMap {
    /// Where its origin is. Default: the origin.
    pub pos: Vec2,
    /// Multiplies the colours of its tiles; an alpha below 1 fades them. Default: white.
    pub tint: Color,
    layer: i32,
    tileset: Tileset,
    cells: Arc<Hashed<Cells>>,
    layout: Arc<Layout>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Layout {
    lattice: Lattice,
    scale: f32,
    parallax: Vec2,
    parallax_origin: Vec2,
    repeat: (bool, bool),
    leftwards: bool,
    upwards: bool,
    surface: Surface,
    /// The point, in texels from the origin, by which it is sorted as a whole among Sprites.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sort_point: Option<Vec2>,
    #[serde(default, skip_serializing_if = "is_default")]
    y_sort: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    sort_offset: f32,
}

impl TileMap {
    /// An empty map with rectangular cells of `cell_size` texels.
    pub fn new(tileset: Tileset, cell_size: Vec2) -> TileMap {
        let layout = Layout {
            lattice: Lattice { grid: Grid::Orthogonal, size: cell_size },
            scale: 1.0,
            parallax: Vec2::ONE,
            parallax_origin: Vec2::ZERO,
            repeat: (false, false),
            leftwards: false,
            upwards: false,
            surface: Surface::default(),
            sort_point: None,
            y_sort: false,
            sort_offset: 0.0,
        };
        let (cells, layout) = (Arc::default(), Arc::new(layout));
        TileMap { pos: Vec2::ZERO, tint: Color::WHITE, layer: 0, tileset, cells, layout }
    }

    /// One cell that shows a whole image of `size` texels: a backdrop, once it is given
    /// [parallax](TileMap::with_parallax) and made to [repeat](TileMap::with_repeat).
    pub fn image(image: Image, size: (u32, u32)) -> TileMap {
        TileMap::new(Tileset::image(image, size), vec2(size.0 as f32, size.1 as f32))
            .with_tiles([(IVec2::ZERO, Tile::new(0))])
    }

    /// Sets cells.
    pub fn with_tiles(mut self, tiles: impl IntoIterator<Item = (IVec2, impl Into<Tile>)>) -> Self {
        let cells = Arc::make_mut(&mut self.cells);
        tiles.into_iter().for_each(|(cell, tile)| cells.set(cell, Some(tile.into())));
        self
    }

    /// Sets cells from a picture in text, a letter a cell. The last row has y = 0. Letters that
    /// are not in the `legend` leave their cells as they are.
    pub fn with_rows(self, rows: &[&str], legend: &[(char, u32)]) -> Self {
        let letters = rows.iter().rev().zip(0..).flat_map(|(row, y)| {
            row.chars().zip(0..).map(move |(letter, x)| (IVec2::new(x, y), letter))
        });
        let index_of = |letter| legend.iter().find(|entry| entry.0 == letter).map(|entry| entry.1);
        self.with_tiles(letters.filter_map(|(cell, letter)| Some((cell, index_of(letter)?))))
    }

    /// Sets `pos`.
    pub fn with_pos(self, pos: Vec2) -> Self {
        TileMap { pos, ..self }
    }

    /// Sets `tint`.
    pub fn with_tint(self, tint: Color) -> Self {
        TileMap { tint, ..self }
    }

    /// Puts it in a layer, as for a Sprite: higher layers are drawn over lower ones. Default: 0.
    pub fn with_layer(self, layer: i32) -> Self {
        TileMap { layer, ..self }
    }

    /// Swaps its Tileset for another with the same numbering.
    pub fn with_tileset(self, tileset: Tileset) -> Self {
        TileMap { tileset, ..self }
    }

    /// Sets the shape of its cells. Default: rectangles.
    pub fn with_grid(self, grid: Grid) -> Self {
        self.with_layout(|layout| layout.lattice.grid = grid)
    }

    /// Sets how many units one texel takes up. Default: 1.
    pub fn with_scale(self, scale: f32) -> Self {
        self.with_layout(|layout| layout.scale = scale)
    }

    /// Sets how fast it scrolls past the camera, along x and y: 0 sticks to the screen, and 0.5
    /// seems twice as far away. It changes only the picture. Default: 1.
    pub fn with_parallax(self, parallax: Vec2) -> Self {
        self.with_layout(|layout| layout.parallax = parallax)
    }

    /// Sets where the camera's centre is when parallax does not move it. Default: the origin.
    pub fn with_parallax_origin(self, origin: Vec2) -> Self {
        self.with_layout(|layout| layout.parallax_origin = origin)
    }

    /// Repeats the picture of its [bounds](TileMap::bounds) for ever along x, and along y. The
    /// copies block nothing. Default: neither.
    pub fn with_repeat(self, x: bool, y: bool) -> Self {
        self.with_layout(|layout| layout.repeat = (x, y))
    }

    /// Sets which of two overlapping tiles is on top. By default rows are drawn from the top down,
    /// each from left to right.
    pub fn with_draw_order(self, leftwards: bool, upwards: bool) -> Self {
        self.with_layout(|layout| (layout.leftwards, layout.upwards) = (leftwards, upwards))
    }

    fn with_layout(mut self, change: impl FnOnce(&mut Layout)) -> Self {
        change(Arc::make_mut(&mut self.layout));
        self
    }

    /// The tile in a cell.
    pub fn get(&self, cell: IVec2) -> Option<Tile> {
        self.cells.get(cell)
    }

    /// Puts a tile in a cell.
    pub fn set(&mut self, cell: IVec2, tile: impl Into<Tile>) {
        let tile = Some(tile.into());
        if self.get(cell) != tile {
            Arc::make_mut(&mut self.cells).set(cell, tile);
        }
    }

    /// Empties a cell, and gives the tile that it held.
    pub fn remove(&mut self, cell: IVec2) -> Option<Tile> {
        let tile = self.get(cell)?;
        Arc::make_mut(&mut self.cells).set(cell, None);
        Some(tile)
    }

    /// Puts a tile in every cell between two opposite corners, both included.
    pub fn fill(&mut self, from: IVec2, to: IVec2, tile: impl Into<Tile>) {
        Arc::make_mut(&mut self.cells).fill(from.min(to), from.max(to), tile.into());
    }

    /// The cells that hold a tile, in an order that depends only on which cells those are.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        self.cells.iter()
    }

    /// The properties of the tile in a cell; an empty cell has none.
    pub fn properties(&self, cell: IVec2) -> &Properties {
        self.get(cell).map_or(&properties::NONE, |tile| self.tileset.properties(tile.index()))
    }

    /// The cell that a point lies in. The point is in the same space as `pos`.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        self.layout.lattice.cell_at(self.to_texels(point))
    }

    /// The middle of a cell, in the same space as `pos`.
    pub fn cell_center(&self, cell: IVec2) -> Vec2 {
        let lattice = self.layout.lattice;
        self.to_parent(lattice.corner(cell) + lattice.size * 0.5)
    }

    /// The least and greatest x and y of the cells that hold a tile, if any does.
    pub fn extent(&self) -> Option<(IVec2, IVec2)> {
        self.cells.extent()
    }

    /// The box around the cells of its
    /// [extent](TileMap::extent), in the same space as `pos`.
    pub fn bounds(&self) -> Option<crate::Bounds2d> {
        self.extent().map(|(min, max)| block_bounds(self, min, max).into())
    }

    /// Its Tileset.
    pub fn tileset(&self) -> &Tileset {
        &self.tileset
    }

    /// The shape of its cells.
    pub fn grid(&self) -> Grid {
        self.layout.lattice.grid
    }

    /// The width and height of a cell, in texels.
    pub fn cell_size(&self) -> Vec2 {
        self.layout.lattice.size
    }

    /// How many units one texel takes up.
    pub fn scale(&self) -> f32 {
        self.layout.scale
    }

    /// Its layer.
    pub fn layer(&self) -> i32 {
        self.layer
    }

    /// How fast it scrolls past the camera.
    pub fn parallax(&self) -> Vec2 {
        self.layout.parallax
    }

    #[inline]
    fn to_texels(&self, point: Vec2) -> Vec2 {
        (point - self.pos) / self.layout.scale
    }

    #[inline]
    fn to_parent(&self, texels: Vec2) -> Vec2 {
        self.pos + texels * self.layout.scale
    }
}

/// The corners of the box around all the cells from `min` to `max`, in the map's parent's space.
pub fn block_bounds(map: &TileMap, min: IVec2, max: IVec2) -> (Vec2, Vec2) {
    // Shifted rows and columns stick out in turn, so the second from each end counts too.
    let (second, last_but_one) =
        (min.saturating_add(IVec2::ONE).min(max), max.saturating_sub(IVec2::ONE).max(min));
    let (ends, lattice) = ([min, second, last_but_one, max], map.layout.lattice);
    let corners = ends.map(|x| ends.map(|y| lattice.corner(IVec2::new(x.x, y.y))));
    let least = corners.into_iter().flatten().fold(Vec2::INFINITY, Vec2::min);
    let greatest = corners.into_iter().flatten().fold(Vec2::NEG_INFINITY, Vec2::max);
    (map.to_parent(least), map.to_parent(greatest + lattice.size))
}

/// The edge of any cell, anticlockwise, measured from its middle in the map's parent's space.
pub fn cell_outline(map: &TileMap) -> Vec<Vec2> {
    let (lattice, mut points) = (map.layout.lattice, Vec::new());
    lattice.outline(&mut points);
    points.into_iter().map(|point| (point - lattice.size * 0.5) * map.layout.scale).collect()
}

/// The map as it is under a parent that makes everything `factor` times as large.
pub fn scaled(map: &TileMap, factor: f32) -> TileMap {
    map.clone().with_pos(map.pos * factor).with_scale(map.scale() * factor)
}

/// How far parallax moves the map's picture when the camera's centre is at `center`. Both are in
/// the space of the map's parent.
pub fn parallax_shift(map: &TileMap, center: Vec2) -> Vec2 {
    (center - map.layout.parallax_origin) * (Vec2::ONE - map.layout.parallax)
}

/// Whether its numbers are finite and its cells have a size. One that is not has no quads and no
/// shapes.
pub fn is_sound(map: &TileMap) -> bool {
    let Layout { lattice, scale, parallax, parallax_origin, sort_offset, .. } = *map.layout;
    (map.pos + parallax + parallax_origin + scale + sort_offset).is_finite()
        && map.tint.is_finite()
        && scale > 0.0
        && lattice.is_sound()
}

impl From<TileMap> for Node {
    fn from(map: TileMap) -> Self {
        Node::TileMap(map)
    }
}

impl Default for TileMap {
    fn default() -> Self {
        TileMap::new(Tileset::default(), Vec2::splat(16.0))
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileMap")
            .field("pos", &self.pos)
            .field("tint", &self.tint)
            .field("layer", &self.layer)
            .field("layout", &self.layout)
            .field("extent", &self.extent())
            .finish_non_exhaustive()
    }
}
