//! Turns a classic material, which has an image for each setting, into a Surface.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, vec2};
use kineo_core::{AlphaMode, Color};

use super::import::Import;
use crate::fault::Result;
use crate::mesh::{Map, Sampler, Surface, Wrap};
use crate::texture::mipmap::with_mipmaps;
use crate::texture::{Encoding, Texture};

/// What an image is for.
#[derive(Clone, Copy)]
pub enum Slot {
    Color,
    Opacity,
    Normal,
    Emissive,
    Roughness,
    Metallic,
    Occlusion,
}

impl Slot {
    pub fn encoding(self) -> Encoding {
        if matches!(self, Slot::Color | Slot::Emissive) { Encoding::Srgb } else { Encoding::Linear }
    }
}

/// An image takes the place of its setting's value.
#[derive(Clone)]
pub struct Material {
    pub color: Vec3,
    pub opacity: f32,
    pub emissive: Vec3,
    pub roughness: f32,
    pub metallic: f32,
    pub normal_scale: f32,
    /// By Slot.
    pub maps: [Option<Map>; 7],
}

/// Light grey and matte, as a modeller shows a mesh that has no material.
impl Default for Material {
    fn default() -> Self {
        let (color, emissive, maps) = (Vec3::splat(0.8), Vec3::ZERO, Default::default());
        Material {
            color,
            opacity: 1.0,
            emissive,
            roughness: 1.0,
            metallic: 0.0,
            normal_scale: 1.0,
            maps,
        }
    }
}

/// `scale` and `offset` act on coordinates whose v runs up.
pub fn map(texture: Arc<Texture>, scale: Vec2, offset: Vec2, is_clamped: [bool; 2]) -> Map {
    let flip = Affine2::from_scale_angle_translation(vec2(1.0, -1.0), 0.0, Vec2::Y);
    let uv_transform = flip * Affine2::from_scale_angle_translation(scale, 0.0, offset) * flip;
    let uv_transform = if uv_transform.is_finite() { uv_transform } else { Affine2::IDENTITY };
    let wrap = is_clamped.map(|is_clamped| if is_clamped { Wrap::Clamp } else { Wrap::Repeat });
    Map { texture, sampler: Sampler { wrap, ..Sampler::default() }, uv_set: 0, uv_transform }
}

fn texels(texture: &Texture) -> &[[u8; 4]] {
    texture.levels[0].as_chunks().0
}

/// An image of the first's size, each texel of which is made of those of two in its place.
fn joined(
    import: &mut Import,
    first: &Map,
    second: &Map,
    join: impl Fn([u8; 4], [u8; 4]) -> [u8; 4],
) -> Result<Map> {
    let (one, other) = (&first.texture, &second.texture);
    import.spend(texels(one).len(), 4)?;
    let ((width, height), (columns, rows)) = (one.size, other.size);
    let texels = (0..).zip(texels(one)).flat_map(|(at, own): (u32, _)| {
        let (x, y) = (at % width * columns / width, at / width * rows / height);
        join(*own, texels(other)[(y * columns + x) as usize])
    });
    let texture = Arc::new(with_mipmaps(&one.name, one.size, one.encoding, texels.collect()));
    Ok(Map { texture, ..first.clone() })
}

impl Material {
    pub fn into_surface(self, import: &mut Import, place: &str) -> Result<Surface> {
        let [color, opacity, normal, emissive, roughness, metallic, occlusion] = self.maps;
        let in_bytes = |map: &Map| map.texture.encoding != Encoding::Half;
        let [opacity, normal, roughness, metallic] =
            [opacity, normal, roughness, metallic].map(|it| it.filter(in_bytes));
        let unless = |map: &Option<Map>, value: f32| {
            if map.is_some() || value.is_nan() { 1.0 } else { value.clamp(0.0, 1.0) }
        };
        let shade = |map: &Option<Map>, value: Vec3| {
            if map.is_some() { Vec3::ONE } else { value.max(Vec3::ZERO).min(Vec3::MAX) }
        };
        let (tone, glow) = (shade(&color, self.color), shade(&emissive, self.emissive));
        // Exporters write 0 by mistake, and nobody makes a material in order not to see it.
        let alpha = Some(unless(&opacity, self.opacity)).filter(|it| *it > 0.0).unwrap_or(1.0);
        let mut surface = Surface {
            base_color: Color::rgba(tone.x, tone.y, tone.z, alpha),
            metallic: unless(&metallic, self.metallic),
            roughness: unless(&roughness, self.roughness),
            emissive: Color::rgb(glow.x, glow.y, glow.z),
            normal_scale: if self.normal_scale.is_finite() { self.normal_scale } else { 1.0 },
            alpha_mode: if alpha < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            ..Surface::default()
        };

        let color = match &opacity {
            Some(opacity) => {
                let has_alpha = texels(&opacity.texture).iter().any(|texel| texel[3] < 255);
                let alpha = |texel: [u8; 4]| texel[if has_alpha { 3 } else { 1 }];
                let map = match color.filter(in_bytes) {
                    Some(color) => {
                        joined(import, &color, opacity, |[r, g, b, _], it| [r, g, b, alpha(it)])?
                    }
                    None => joined(import, opacity, opacity, |it, _| [255, 255, 255, alpha(it)])?,
                };
                surface.alpha_mode = alpha_mode(texels(&map.texture));
                Some(map)
            }
            None => color,
        };
        let finish = match (&roughness, &metallic) {
            (Some(rough), Some(metal)) => {
                Some(joined(import, rough, metal, |a, b| [255, a[1], b[1], 255])?)
            }
            (Some(rough), None) => {
                Some(joined(import, rough, rough, |it, _| [255, it[1], 255, 255])?)
            }
            (None, Some(metal)) => {
                Some(joined(import, metal, metal, |it, _| [255, 255, it[1], 255])?)
            }
            (None, None) => None,
        };
        // Both formats have one slot for normal maps, which are blue, and for heights, which are grey.
        let is_blue = |map: &Map| {
            map.texture.levels.last().is_some_and(|mean| mean[2] > mean[0].saturating_add(16))
        };
        if normal.as_ref().is_some_and(|map| !is_blue(map)) {
            import.mend(
                place,
                "its bump map holds heights, and is left out; bake it to a normal map",
            );
        }
        surface.maps = [color, finish, normal.filter(is_blue), occlusion, emissive];
        Ok(surface)
    }
}

/// Leaves and fences are cut out; glass and smoke are blended.
fn alpha_mode(texels: &[[u8; 4]]) -> AlphaMode {
    let count = |alphas: std::ops::Range<u8>| {
        texels.iter().filter(|texel| alphas.contains(&texel[3])).count()
    };
    let (clear, partial) = (count(0..16), count(16..240));
    match (clear, partial) {
        (0, 0) => AlphaMode::Opaque,
        _ if clear > 0 && partial * 3 < texels.len() - clear => AlphaMode::Mask(0.5),
        _ => AlphaMode::Blend,
    }
}
