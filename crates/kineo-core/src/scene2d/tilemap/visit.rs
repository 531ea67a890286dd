//! What a TileMap shows, and what it blocks, within a rectangle.

use glam::{IVec2, Vec2, vec2};

use super::shape::pieces;
use super::sorting::tile_sort_point;
use super::tileset::{TilePicture, picture, picture_at};
use super::{Grid, Tile, TileMap, TileShape, is_sound};
use crate::Image;
use crate::memory::sort::CompactSort;

/// How many copies of a repeating map are drawn each way from the middle of the view.
const MOST_COPIES: f32 = 256.0;

/// The picture of one cell: the parallelogram `corner + s·right + t·up`, for s and t from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileQuad {
    /// The cell that shows it.
    pub cell: IVec2,
    /// The image that holds it.
    pub image: Image,
    /// An image of normals with the same layout.
    pub normal_map: Option<Image>,
    /// Its left, top, width and height in the image, in texels from the top left.
    pub region: [u32; 4],
    /// Where the region's lower left corner goes.
    pub corner: Vec2,
    /// From there to the region's lower right corner.
    pub right: Vec2,
    /// From there to the region's upper left corner.
    pub up: Vec2,
    /// The point by whose y it is sorted among Sprites, if its map sorts each tile.
    pub sort_point: Option<Vec2>,
}

/// One convex piece of what a cell blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellShape<'a> {
    /// The cell that it belongs to.
    pub cell: IVec2,
    /// Its corners, anticlockwise; or the two ends of a line.
    pub points: &'a [Vec2],
    /// Whether it only stops what comes down on it, against the map's +y.
    pub one_way: bool,
    /// Whether it is a rectangle that fills its cell exactly.
    pub fills_cell: bool,
    /// Whether it casts shadows.
    pub shadow: bool,
}

/// Visits, in drawing order, the quads that touch the rectangle from `min` to `max`, `time`
/// seconds into the run. It takes time for the tiles near the rectangle only.
///
/// Rectangle and quads are in the space of the map's parent, before any
/// [`parallax_shift`](super::parallax_shift).
///
/// Returns the first cell on the way whose tile the Tileset knows nothing of, with that tile.
pub fn visit_quads(
    map: &TileMap,
    min: Vec2,
    max: Vec2,
    time: f64,
    mut visit: impl FnMut(TileQuad),
) -> Option<(IVec2, Tile)> {
    if !is_sound(map) || !min.cmple(max).all() {
        return None;
    }
    let (x, y) = map.layout.repeat;
    let Some(crate::Bounds2d { min: first, max: last }) = (x || y).then(|| map.bounds()).flatten()
    else {
        return visit_copy(map, Vec2::ZERO, (min, max), time, &mut visit);
    };
    let period = period(map, last - first);
    let reach = map.tileset.picture_reach() * map.layout.scale;
    let (low, high) = ((min - last - reach) / period, (max - first + reach) / period);
    let middle = ((min + max) * 0.5 - first) / period;
    let middle = if middle.is_finite() { middle } else { Vec2::ZERO };
    let low = low.max(middle - MOST_COPIES).ceil().as_ivec2();
    let high = high.min(middle + MOST_COPIES).floor().as_ivec2();
    let mut stray = None;
    for row in (if y { low.y..=high.y } else { 0..=0 }).rev() {
        for column in if x { low.x..=high.x } else { 0..=0 } {
            let shift = vec2(column as f32, row as f32) * period;
            stray = stray.or(visit_copy(map, shift, (min, max), time, &mut visit));
        }
    }
    stray
}

/// How far apart the copies of a repeating map are. Shifted rows and columns interlock.
fn period(map: &TileMap, size: Vec2) -> Vec2 {
    match (map.grid(), map.extent()) {
        (Grid::Staggered(_) | Grid::Hexagonal { .. }, Some((min, max))) => {
            let pitch = (map.cell_center(IVec2::splat(2)) - map.cell_center(IVec2::ZERO)) * 0.5;
            (max.as_vec2() - min.as_vec2() + 1.0) * pitch
        }
        _ => size,
    }
}

fn visit_copy(
    map: &TileMap,
    shift: Vec2,
    (min, max): (Vec2, Vec2),
    time: f64,
    visit: &mut impl FnMut(TileQuad),
) -> Option<(IVec2, Tile)> {
    let layout = &*map.layout;
    let (lattice, order) = (layout.lattice, (layout.leftwards, layout.upwards));
    let block = cells_near(map, min - shift, max - shift, map.tileset.picture_reach());
    // Neighbours are often the same tile.
    let mut last: (u32, Option<TilePicture>) = (u32::MAX, None);
    let mut stray = None;
    let mut show = |cell: IVec2, tile: Tile| {
        if last.0 != tile.index() {
            last = (tile.index(), picture_at(&map.tileset, tile.index(), time));
            if last.1.is_none() && !map.tileset.describes(tile.index()) {
                stray = stray.or(Some((cell, tile)));
            }
        }
        let Some(picture) = &last.1 else { return };
        let (axes, size) = (picture.axes(tile), picture.size * layout.scale);
        let (right, up) = (axes.x_axis * size.x, axes.y_axis * size.y);
        let center = map.to_parent(lattice.corner(cell) + picture.center(tile)) + shift;
        let half = (right.abs() + up.abs()) * 0.5;
        if (center - half).cmple(max).all() && (center + half).cmpge(min).all() {
            let TilePicture { image, normal_map, region, .. } = *picture;
            let corner = center - (right + up) * 0.5;
            let sort_point = layout.y_sort.then(|| tile_sort_point(map, cell, tile) + shift);
            visit(TileQuad { cell, image, normal_map, region, corner, right, up, sort_point });
        }
    };
    if lattice.has_level_rows() {
        map.cells.visit(block, order, show);
        return stray;
    }
    let mut tiles = Vec::new();
    let way = vec2(if order.0 { -1.0 } else { 1.0 }, if order.1 { 1.0 } else { -1.0 });
    map.cells
        .visit(block, order, |cell, tile| tiles.push((lattice.corner(cell) * way, cell, tile)));
    // Adding 0 makes −0 equal to 0.
    tiles.compact_sort_by(|(a, ..), (b, ..)| {
        (a.y + 0.0).total_cmp(&(b.y + 0.0)).then(a.x.total_cmp(&b.x))
    });
    tiles.into_iter().for_each(|(_, cell, tile)| show(cell, tile));
    stray
}

/// A block that holds every cell whose tile, which reaches so far, may touch a rectangle.
fn cells_near(map: &TileMap, min: Vec2, max: Vec2, reach: f32) -> (IVec2, IVec2) {
    // Infinite corners would make NaNs on a slanted grid.
    let texels = |point| map.to_texels(point).clamp(Vec2::splat(-1e30), Vec2::splat(1e30));
    map.layout.lattice.cells_over(texels(min) - reach, texels(max) + reach)
}

/// Visits the collision shapes whose boxes touch the rectangle from `min` to `max`, by rising y
/// and then x of their cells. Rectangle and shapes are in the space of the map's parent.
pub fn visit_shapes(map: &TileMap, min: Vec2, max: Vec2, mut visit: impl FnMut(CellShape<'_>)) {
    let Some(reach) = map.tileset.shape_reach() else { return };
    if !is_sound(map) || !min.cmple(max).all() {
        return;
    }
    let mut points = Vec::new();
    map.cells.visit(cells_near(map, min, max, reach), (false, true), |cell, tile| {
        shapes_of(map, cell, tile, &mut points, |shape| {
            let (least, greatest) = corners(shape.points);
            if least.cmple(max).all() && greatest.cmpge(min).all() {
                visit(shape);
            }
        });
    });
}

/// Visits the collision shapes of one cell, in the space of the map's parent.
pub fn visit_cell_shapes(map: &TileMap, cell: IVec2, visit: impl FnMut(CellShape<'_>)) {
    if let Some(tile) = map.get(cell).filter(|_| is_sound(map)) {
        shapes_of(map, cell, tile, &mut Vec::new(), visit);
    }
}

fn corners(points: &[Vec2]) -> (Vec2, Vec2) {
    let none = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    points.iter().fold(none, |(least, greatest), &it| (least.min(it), greatest.max(it)))
}

fn shapes_of(
    map: &TileMap,
    cell: IVec2,
    tile: Tile,
    points: &mut Vec<Vec2>,
    mut visit: impl FnMut(CellShape<'_>),
) {
    let lattice = map.layout.lattice;
    let mut place = |points: &mut Vec<Vec2>, shape: &TileShape| {
        let is_corner = |it: &Vec2| (it.cmpeq(Vec2::ZERO) | it.cmpeq(lattice.size)).all();
        let fills_cell =
            lattice.grid == Grid::Orthogonal && points.len() == 4 && points.iter().all(is_corner);
        points.iter_mut().for_each(|it| *it = map.to_parent(lattice.corner(cell) + *it));
        visit(CellShape {
            cell,
            points,
            one_way: shape.one_way(),
            fills_cell,
            shadow: shape.shadow(),
        });
    };
    for shape in map.tileset.shapes(tile.index()) {
        let Some(pieces) = pieces(shape) else {
            points.clear();
            lattice.outline(points);
            place(points, shape);
            continue;
        };
        let Some(picture) = picture(&map.tileset, tile.index()) else { continue };
        let (axes, stretch) = (picture.axes(tile), picture.size / picture.texels());
        for piece in pieces.iter().filter(|piece| piece.len() >= 2) {
            points.clear();
            let from_center = piece.iter().map(|&point| point * stretch - picture.size * 0.5);
            points.extend(from_center.map(|point| picture.center(tile) + axes * point));
            if axes.determinant() * stretch.element_product() < 0.0 {
                points.reverse();
            }
            place(points, shape);
        }
    }
}
