//! Tile maps, cut into blocks so that only those near a body are built.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, ivec2};
use kineo_core::scene2d::tilemap::visit_shapes;
use kineo_core::{Bounds, Bounds2d, Pose, TileMap};

use crate::geometry::{Geometry, Tiles};

/// The side of a block, in cells.
const SIDE: f32 = 16.0;

fn side(map: &TileMap) -> f32 {
    map.cell_size().max_element() * map.scale() * SIDE
}

fn block_at(map: &TileMap, point: Vec2) -> IVec2 {
    (point / side(map)).floor().as_ivec2()
}

/// The blocks that some boxes of the world touch, of a map whose parent has this Pose.
pub fn blocks(map: &TileMap, pose: Pose, boxes: &[Bounds]) -> BTreeSet<[i32; 2]> {
    let (mut blocks, mut whole) = (BTreeSet::new(), None);
    for Bounds { min, max } in boxes {
        let corners = [(min.x, min.y), (min.x, max.y), (max.x, min.y), (max.x, max.y)];
        let corners = corners
            .map(|it| pose.rot.conjugate() * (Vec2::from(it).extend(0.0) - pose.pos.with_z(0.0)));
        let Some(local) = Bounds::around(corners) else { continue };
        let (mut min, mut max) = (local.min.truncate(), local.max.truncate());
        if (max - min).max_element() > side(map) * 8.0 {
            let Some(Bounds2d { min: low, max: high }) = *whole.get_or_insert_with(|| map.bounds())
            else {
                break;
            };
            (min, max) = (min.max(low - side(map)), max.min(high + side(map)));
        }
        let (first, last) = (block_at(map, min), block_at(map, max));
        blocks.extend((first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| [x, y])));
    }
    blocks
}

/// The solid pieces and the one-way pieces whose middles are in a block, of those kinds that it has.
pub fn block(map: &TileMap, [x, y]: [i32; 2]) -> Vec<(Geometry, bool)> {
    let (at, side) = (ivec2(x, y), side(map));
    let (min, margin) = (at.as_vec2() * side, side / SIDE * 0.25);
    let (mut kinds, mut neighbors) = <([Tiles; 2], [Vec<Vec<Vec2>>; 2])>::default();
    // Cells need not line up with blocks, so an own piece may stick out by half a cell.
    visit_shapes(map, min - margin * 3.0, min + side + margin * 3.0, |shape| {
        let middle = shape.points.iter().sum::<Vec2>() / shape.points.len() as f32;
        match (block_at(map, middle) == at, usize::from(shape.one_way)) {
            (true, kind) => kinds[kind].push(&shape),
            (false, kind) => neighbors[kind].push(shape.points.to_vec()),
        }
    });
    let kinds = kinds.into_iter().zip(neighbors).zip([false, true]);
    let held = kinds.filter(|((tiles, _), _)| !tiles.cells.is_empty());
    let whole = held.map(|((mut tiles, neighbors), one_way)| {
        tiles.pieces.extend(neighbors);
        (Geometry::of_tiles(tiles), one_way)
    });
    whole.collect()
}
