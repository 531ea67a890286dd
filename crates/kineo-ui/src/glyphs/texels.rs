//! Glyphs that are cut from an image: those of bitmap fonts, and icons.

use glam::{UVec2, Vec2, uvec2};
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};
use kineo_assets::{Bitmaps, Encoding, Texture};
use kineo_core::Region;

use crate::glyphs::atlas::MAX_IMAGE_SIDE;
use crate::glyphs::faces::icon_size;
use crate::glyphs::raster::{GlyphError, GlyphImage, with_straight_alpha};

/// What stands for an image that is not loaded.
const MAGENTA: [u8; 4] = [255, 0, 255, 255];

/// An icon that is `height` pixels high, with its origin at its top left corner.
pub fn icon(
    texture: Option<&Texture>,
    region: Region,
    height: f32,
) -> Result<Option<GlyphImage>, GlyphError> {
    let image = scaled(texture, region, icon_size(region, height))?;
    Ok(Some(GlyphImage { has_color: true, ..image }))
}

/// A glyph of a bitmap font. It goes to the pixel that is nearest to `shift`.
pub fn letter(
    font: &Bitmaps,
    id: u16,
    size: f32,
    shift: f32,
) -> Result<Option<GlyphImage>, GlyphError> {
    let glyph = font.glyphs.get(usize::from(id)).filter(|it| it.region.size().min_element() > 0.0);
    let Some(glyph) = glyph else { return Ok(None) };
    let (scale, page) = (size / font.size, &font.pages[glyph.page]);
    let image =
        scaled(Some(page), glyph.region, (glyph.region.size() * scale).round().max(Vec2::ONE))?;
    let offset = (glyph.offset * scale).round() + Vec2::X * shift.round();
    Ok(Some(GlyphImage { offset, ..image }))
}

/// Texels stay sharp squares as they grow: only the pixels that two of them share are mixed.
fn scaled(texture: Option<&Texture>, region: Region, size: Vec2) -> Result<GlyphImage, GlyphError> {
    if size.max_element() > MAX_IMAGE_SIDE as f32 {
        return Err(GlyphError::TooLarge);
    }
    let (size, [left, top, width, height]) = (size.as_uvec2(), region.to_array());
    let mut texels = uvec2(width, height).max(UVec2::ONE);
    let levels = texture.filter(|texture| texture.encoding != Encoding::Half);
    let levels = levels.map_or(&[][..], |texture| &texture.levels);
    // A mipmap spares reading all of a large image. Only the last steps are kept to the region.
    let mut level = 0;
    while level + 1 < levels.len() && texels.cmpge(size * 8).all() {
        (level, texels) = (level + 1, texels / 2);
    }
    let texels = texels.min(UVec2::splat(2 * MAX_IMAGE_SIDE));
    let whole =
        texture.map_or(UVec2::ONE, |it| (UVec2::from(it.size) >> level as u32).max(UVec2::ONE));
    let times = (size + texels - 1) / texels;
    let large = RgbaImage::from_fn(texels.x * times.x, texels.y * times.y, |x, y| {
        let at = ((uvec2(left, top) >> level as u32) + uvec2(x, y) / times).min(whole - 1);
        let texel = |level: &Vec<u8>| level.as_chunks().0[(at.y * whole.x + at.x) as usize];
        Rgba(levels.get(level).map_or(MAGENTA, texel))
    });
    let pixels = match large.dimensions() == size.into() {
        true => large.pixels().map(|pixel| pixel.0).collect(),
        false => shrunk(large, size),
    };
    Ok(GlyphImage { offset: Vec2::ZERO, size: size.into(), pixels, has_color: false })
}

fn shrunk(mut image: RgbaImage, size: UVec2) -> Vec<[u8; 4]> {
    image.pixels_mut().for_each(|pixel| pixel.0 = super::raster::premultiplied(pixel.0));
    let image = resize(&image, size.x, size.y, FilterType::Triangle);
    image.pixels().map(|pixel| with_straight_alpha(pixel.0)).collect()
}
