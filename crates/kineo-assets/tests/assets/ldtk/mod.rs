//! LDtk's projects.

mod contents;
mod real;

use glam::Vec2;
use kineo_core::MapLayer;
use kineo_core::scene2d::tilemap::{TileQuad, visit_quads};

/// What a layer draws, in order, each with its alpha.
fn quads(layer: &MapLayer) -> Vec<(TileQuad, f32)> {
    let mut quads = Vec::new();
    for map in layer.tile_maps() {
        let (min, max) = (Vec2::splat(-1e5), Vec2::splat(1e5));
        assert_eq!(visit_quads(map, min, max, 0.0, |quad| quads.push((quad, map.tint.a))), None);
    }
    quads
}

/// The least and greatest corner of a quad.
fn corners(quad: &TileQuad) -> (Vec2, Vec2) {
    let opposite = quad.corner + quad.right + quad.up;
    (quad.corner.min(opposite), quad.corner.max(opposite))
}
