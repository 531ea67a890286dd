//! Reads an entity as a map's object.

use glam::{Vec2, vec2};
use kineo_core::scene2d::tiled::{ObjectFacts, Paint, Stamp};
use kineo_core::{ObjectShape, Region, Tile, Tileset};

use super::field::Lattice;
use super::schema::Entity;
use super::tileset::lone;
use super::{Reader, UP, undefined};
use crate::fault::Result;

impl Reader<'_> {
    pub(super) fn entity(
        &mut self,
        entity: Entity,
        lattice: Lattice,
        paint: Paint,
    ) -> Result<ObjectFacts> {
        let uid = entity.def_uid;
        let own = *self.entities.get(&uid).ok_or_else(|| undefined("entity", uid))?;
        let pos = lattice.corner + entity.px.get() * UP;
        let size = vec2(entity.width.0, entity.height.0).max(Vec2::ZERO);
        let pivot = entity.pivot.get();
        let center_of = |size: Vec2| pos + (0.5 - pivot) * size * UP;

        let picture = entity.tile.map(|tile| self.tilesets.picture(&mut self.files, tile));
        let stamp = picture.transpose()?.flatten().map(|(image, region)| {
            let (region, size) = fit(&own.tile_render_mode, region, size.max(Vec2::ONE), pivot);
            let tile = Tile::new(self.stamps.len());
            self.stamps = std::mem::take(&mut self.stamps).with(lone(image, region));
            Stamp { tile, tileset: Tileset::default(), center: center_of(size), size }
        });
        let corners = [vec2(-0.5, 0.5), vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5)];
        let (shape, edge) = match own.render_mode.as_str() {
            "Ellipse" => (ObjectShape::Ellipse, (0..24).map(around).collect()),
            _ if stamp.is_some() => (ObjectShape::Tile, Vec::from(corners)),
            _ => (ObjectShape::Rectangle, corners.into()),
        };
        Ok(ObjectFacts {
            id: self.ids.of(&entity.iid),
            name: entity.identifier.clone(),
            class: entity.identifier,
            visible: true,
            shape,
            pos,
            size,
            rotation: 0.0,
            outline: edge.into_iter().map(|point| center_of(size) + point * size).collect(),
            properties: self.fields(entity.field_instances, lattice)?,
            stamp,
            label: None,
            paint,
            in_order: false,
            tags: entity.tags,
        })
    }
}

/// One of 24 points around a circle of diameter 1.
fn around(index: u8) -> Vec2 {
    let (sin, cos) = libm::sincosf(f32::from(index) * std::f32::consts::TAU / 24.0);
    vec2(cos, sin) * 0.5
}

/// The part of a tile that an entity of size `room` shows, and the size at which it does.
fn fit(mode: &str, region: Region, room: Vec2, pivot: Vec2) -> (Region, Vec2) {
    let (texels, [x, y, ..]) = (region.size(), region.to_array());
    let cropped = |size: Vec2| {
        let size = size.round().clamp(Vec2::ONE, texels);
        let skip = ((texels - size) * pivot.clamp(Vec2::ZERO, Vec2::ONE)).as_uvec2();
        Region::new(x + skip.x, y + skip.y, size.x as u32, size.y as u32)
    };
    match mode {
        "FitInside" => (region, texels * (room / texels).min_element()),
        "Cover" => (cropped(room / (room / texels).max_element()), room),
        "FullSizeCropped" => (cropped(room), room.min(texels)),
        "FullSizeUncropped" => (region, texels),
        _ => (region, room),
    }
}
