//! A level's background image, as a layer behind the others.

use std::ops::RangeInclusive;

use glam::{IVec2, Vec2, ivec2, vec2};
use kineo_core::scene2d::tiled::LayerFacts;
use kineo_core::{Bounds2d, Image, Region, Tile, TileMap, Tileset};

use super::schema::{BackgroundPlace, Level};
use super::tileset::lone;
use super::{Reader, UP, layer, top_left};
use crate::fault::Result;
use crate::formats::map_files::{CHUNK_BYTES, ImageSource};

/// So the other layers have the same numbers in every level.
const LAYER: i32 = -1;

impl Reader<'_> {
    pub(super) fn background(
        &mut self,
        level: &Level,
        bounds: Bounds2d,
        place: &str,
    ) -> Result<Option<LayerFacts>> {
        let Some(source) = level.bg_rel_path.as_deref() else { return Ok(None) };
        let (image, size) =
            self.files.load_image((self.file, ImageSource::Path(source)), None, place)?;
        let size = size.map(|(width, height)| vec2(width as f32, height as f32));
        let mut map = match (size, &level.background_place) {
            (Some(size), _) if level.bg_pos.as_deref() == Some("Repeat") => {
                let chunks = (bounds.size() / size / 32.0)
                    .to_array()
                    .map(|it| (it as u64).saturating_add(2));
                self.files.spend(chunks.into_iter().fold(CHUNK_BYTES, u64::saturating_mul))?;
                let pivot = vec2(level.bg_pivot_x.0, level.bg_pivot_y.0);
                repeated(image, size, bounds.size(), pivot.clamp(Vec2::ZERO, Vec2::ONE))
            }
            (_, Some(place)) => placed(image, size, place),
            (_, None) => return Ok(None),
        };
        map.pos += top_left(bounds);
        Ok(Some(layer::facts(
            String::new(),
            "Background".into(),
            LAYER,
            vec![map.with_layer(LAYER)],
        )))
    }
}

/// The image cropped and scaled, from the level's top left. It is cropped to whole texels.
fn placed(image: Image, size: Option<Vec2>, place: &BackgroundPlace) -> TileMap {
    let [x, y, width, height] = place.crop_rect.map(|it| it.0);
    let whole = size.unwrap_or(Vec2::splat(u16::MAX.into()));
    let first = vec2(x, y).round().clamp(Vec2::ZERO, whole - 1.0);
    let last = vec2(x + width, y + height).round().clamp(first + 1.0, whole);
    let (first, texels) = (first.as_uvec2(), (last - first).as_uvec2());
    let shown = (vec2(width, height) * place.scale.get()).max(Vec2::ONE);
    let tileset = lone(image, Region::new(first.x, first.y, texels.x, texels.y)).with_size(shown);
    let map = TileMap::new(tileset, shown).with_tiles([(IVec2::NEG_Y, Tile::new(0))]);
    map.with_pos(place.top_left_px.get() * UP)
}

/// The image side by side, cut off at the edges of a level of size `room`.
fn repeated(image: Image, size: Vec2, room: Vec2, pivot: Vec2) -> TileMap {
    let skipped = ((size - room) * pivot).round().rem_euclid(size);
    let (mut tileset, mut map) = (Tileset::default(), TileMap::new(Tileset::default(), size));
    for (columns, left, right) in spans(skipped.x, room.x, size.x) {
        for (rows, top, bottom) in spans(skipped.y, room.y, size.y) {
            let (first, last) =
                (ivec2(*columns.start(), !rows.start()), ivec2(*columns.end(), !rows.end()));
            map.fill(first, last, tileset.len());
            let part = lone(image, Region::new(left, top, right - left, bottom - top));
            tileset = tileset.with(part.with_offset(vec2(left as f32, size.y - bottom as f32)));
        }
    }
    map.with_tileset(tileset).with_pos(-skipped * UP)
}

/// Along one axis: the first copy, the whole ones and the last, each with the texels that it shows.
fn spans(skipped: f32, room: f32, side: f32) -> Vec<(RangeInclusive<i32>, u32, u32)> {
    let (skipped, side) = (skipped as u32, side as u32);
    let end = skipped + (room as u32).max(1);
    let (last, rest) = (((end - 1) / side) as i32, (end - 1) % side + 1);
    let mut spans = vec![(0..=0, skipped, end.min(side))];
    spans.extend((last > 1).then(|| (1..=last - 1, 0, side)));
    spans.extend((last > 0).then_some((last..=last, 0, rest)));
    spans
}
