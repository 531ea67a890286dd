//! Makes the quads of the tiles in view.

use glam::{IVec2, Vec2};
use kineo_core::TileMap;
use kineo_core::scene2d::tilemap::{parallax_shift, sort_point, visit_cell_shapes, visit_quads};

use super::{SpriteBatcher, SpriteJob, UnknownTile, depth, texels};
use crate::sprites::draw_list::Style;
use crate::sprites::interpolate::Parent;
use crate::sprites::quad::{Extra, Quad2d};
use crate::sprites::view::{Pose2d, Rect};

impl SpriteBatcher {
    #[inline(never)]
    pub(super) fn tile_map(
        &mut self,
        job: &SpriteJob,
        map: &TileMap,
        Parent { place, anchor }: Parent,
    ) {
        let (view_2d, library) = (job.view_2d, job.context.library);
        if view_2d.layers & map.camera_layers() == 0 {
            return;
        }
        let shift = place.right.rotate(parallax_shift(map, place.local(view_2d.eye)));
        let parent = view_2d.offset(Pose2d { pos: place.pos + shift, ..place }, anchor + shift);
        let whole = sort_point(map);
        let Rect { min, max } = view_2d.rect.local_to(parent);
        let lit = (job.lit && !map.unlit()).then_some(map.light_layers());
        let smooth = map.smooth().unwrap_or(view_2d.smooth);
        let stray = visit_quads(map, min, max, job.context.time.into(), |tile| {
            if self.is_full() {
                return;
            }
            for image in [tile.normal_map, Some(tile.image)].into_iter().flatten() {
                if !self.sized_image(library, image).2 && !self.missing.contains(&image) {
                    self.missing.push(image);
                }
            }
            let (corner, right, up) = (tile.corner, tile.right, tile.up);
            let corners = [corner, corner + right, corner + up, corner + (right + up)];
            let region = texels(Some(tile.region), self.sized_image(library, tile.image));
            let normal_map = lit.and(tile.normal_map);
            let style = Style { lit, normal_map, smooth, ..Style::plain(tile.image) };
            let mut quad = Quad2d::new(corners.map(|at| parent.point(at)), region, map.tint);
            let stands_at = tile.sort_point.or(whole);
            if let Some(point) = stands_at.filter(|_| job.shadowed && lit.is_some()) {
                let foot = parent.point(foot(map, tile.cell, point));
                quad.extra = self.add_extra(Extra::PLAIN.standing_on(foot));
            }
            let y = stands_at.map(|point| place.point(point).y + shift.y);
            self.add(depth(map.layer(), y), &style, quad);
        });
        if let Some((cell, tile)) = stray {
            self.unknown_tiles.push(UnknownTile {
                cell,
                index: tile.index(),
                count: map.tileset().len(),
            });
        }
    }
}

/// A point in the shape that a cell's tile stands in: that of the cell in which it is sorted, as a
/// treetop is with its trunk, or else its own.
fn foot(map: &TileMap, cell: IVec2, sort_point: Vec2) -> Vec2 {
    let mut found = None;
    for cell in [map.cell_at(sort_point + Vec2::Y * 0.5 * map.scale()), cell] {
        if found.is_none() {
            visit_cell_shapes(map, cell, |shape| {
                found.get_or_insert(shape.points.iter().sum::<Vec2>() / shape.points.len() as f32);
            });
        }
    }
    found.unwrap_or(sort_point)
}
