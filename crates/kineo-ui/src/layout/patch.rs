//! A part of an image that an item shows, looked up and in physical pixels.

use std::sync::Arc;

use glam::{Vec2, vec2};
use kineo_assets::{Library, Texture};
use kineo_core::Skin;

use crate::layout::rect::{Rect, Sides};

pub struct Patch {
    pub texture: Arc<Texture>,
    pub region: Rect,
    /// Its own size: a logical pixel for each texel of the `region`.
    pub size: Vec2,
    /// The outer `texels` of the `region` are drawn `edges` pixels wide.
    pub texels: Sides,
    pub edges: Sides,
}

impl Patch {
    pub fn of(skin: &Skin, scale: f32, library: &Library) -> Patch {
        let loaded = library.image(skin.image);
        let texture = Arc::clone(loaded.unwrap_or_else(|| library.fallback_image()));
        let whole = vec2(texture.size.0 as f32, texture.size.1 as f32);
        // The placeholder is shown whole, at the region's size.
        let size = skin.region.map_or(whole, |region| region.size().max(Vec2::ONE));
        let region = match skin.region.filter(|_| loaded.is_some()) {
            None => Rect::new(Vec2::ZERO, whole),
            Some(region) => {
                let [left, top, ..] = region.to_array();
                Rect::new(vec2(left as f32, top as f32), size)
            }
        };
        let texels = Sides::from(skin.borders).map(|it| it.clamp(Vec2::ZERO, size)).fitted(size);
        let edges =
            texels.map(|texels| (texels * scale).min(Vec2::splat(super::item::MAX_LENGTH)).round());
        Patch { texture, region, size: size * scale, texels, edges }
    }
}
