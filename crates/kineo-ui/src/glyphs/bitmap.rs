//! Glyphs that a font holds as images: in colour, as most emoji fonts do, or as masks.
//!
//! swash can draw these too, but it allocates whatever a damaged PNG declares, and that aborts.

use std::io::Cursor;

use glam::vec2;
use image::codecs::png::PngDecoder;
use image::imageops::{FilterType, resize};
use image::{DynamicImage, Limits, RgbaImage};
use skrifa::bitmap::{BitmapData, BitmapGlyph, BitmapStrikes, Origin};
use skrifa::instance::Size;
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, Tag};

use crate::glyphs::atlas::MAX_IMAGE_SIDE;
use crate::glyphs::raster::{GlyphError, GlyphImage, with_straight_alpha};

/// The longest side of a PNG in a font. Those of emoji fonts have about 160 pixels.
const MAX_PNG_SIDE: u32 = 1024;

/// The bitmap of a glyph that suits a font size best, if the font has any.
pub fn find<'a>(
    font: &FontRef<'a>,
    id: GlyphId,
    size: f32,
) -> Result<Option<BitmapGlyph<'a>>, GlyphError> {
    let of = |id| BitmapStrikes::new(font).glyph_for_size(Size::new(size), id);
    if let Some(glyph) = of(id) {
        return Ok(Some(glyph).filter(|glyph| glyph.ppem_y > 0.0));
    }
    // skrifa passes over an `sbix` table's other kinds of graphic.
    let Ok(sbix) = font.sbix() else { return Ok(None) };
    let graphic = sbix.strikes().iter().find_map(|strike| strike.ok()?.glyph_data(id).ok()?);
    match graphic.map(|it| (it.graphic_type(), it.data())) {
        None => Ok(None),
        Some((kind, &[high, low])) if kind == Tag::new(b"dupe") => {
            let twin = of(u16::from_be_bytes([high, low]).into()).filter(|it| it.ppem_y > 0.0);
            twin.map(Some).ok_or(GlyphError::Damaged("sbix"))
        }
        Some((kind, _)) if kind == Tag::new(b"png ") => Err(GlyphError::Damaged("PNG")),
        Some((kind, _)) => Err(GlyphError::Graphic(kind)),
    }
}

/// Whether it has only a shape, for which an outline is better at most sizes.
pub fn is_mask(glyph: &BitmapGlyph) -> bool {
    matches!(glyph.data, BitmapData::Mask(_))
}

/// A bitmap's image at a font size in physical pixels.
pub fn glyph_image(
    font: &FontRef,
    glyph: &BitmapGlyph,
    size: f32,
) -> Result<Option<GlyphImage>, GlyphError> {
    if glyph.width == 0 || glyph.height == 0 {
        return Ok(None);
    }
    let image = premultiplied(glyph)?;
    let scale = size / glyph.ppem_y;
    let [width, height] =
        [image.width(), image.height()].map(|side| (side as f32 * scale).round().max(1.0) as u32);
    if width.max(height) > MAX_IMAGE_SIDE {
        return Err(GlyphError::TooLarge);
    }
    let is_sharp = is_mask(glyph) && scale.fract() == 0.0;
    let filter = if is_sharp { FilterType::Nearest } else { FilterType::Triangle };
    let image = resize(&image, width, height, filter);

    // The outer bearings are in font units, and the inner ones in the bitmap's pixels.
    let unit = font.head().map_or(0.0, |head| size / f32::from(head.units_per_em()));
    let outer = vec2(glyph.bearing_x, -glyph.bearing_y) * unit;
    let corner = (outer + vec2(glyph.inner_bearing_x, -glyph.inner_bearing_y) * scale).round();
    let offset = match glyph.placement_origin {
        Origin::TopLeft => corner,
        Origin::BottomLeft => corner - vec2(0.0, height as f32),
    };
    let has_color = !is_mask(glyph);
    let straight =
        |it: [u8; 4]| if has_color { with_straight_alpha(it) } else { [255, 255, 255, it[3]] };
    let pixels = image.pixels().map(|pixel| straight(pixel.0)).collect();
    Ok(Some(GlyphImage { offset, size: (width, height), pixels, has_color }))
}

fn premultiplied(glyph: &BitmapGlyph) -> Result<RgbaImage, GlyphError> {
    let (width, height) = (glyph.width, glyph.height);
    let bytes: Vec<u8> = match &glyph.data {
        BitmapData::Png(png) => {
            let mut image = decode(png).ok_or(GlyphError::Damaged("PNG"))?;
            image.pixels_mut().for_each(|pixel| pixel.0 = super::raster::premultiplied(pixel.0));
            return Ok(image);
        }
        BitmapData::Bgra(bytes) => {
            bytes.as_chunks().0.iter().flat_map(|&[b, g, r, a]| [r, g, b, a]).collect()
        }
        BitmapData::Mask(mask) => {
            // The decoder takes all the rows that it is given.
            let mut mask = mask.clone();
            let length = (width * u32::from(mask.bpp)).div_ceil(8) * height;
            mask.data = mask.data.get(..length as usize).unwrap_or(mask.data);
            let shares = mask.decode(width, height).unwrap_or_default();
            shares.into_iter().flat_map(|share| [share; 4]).collect()
        }
    };
    RgbaImage::from_raw(width, height, bytes).ok_or(GlyphError::Damaged("bitmap"))
}

fn decode(png: &[u8]) -> Option<RgbaImage> {
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_PNG_SIDE);
    limits.max_image_height = Some(MAX_PNG_SIDE);
    let decoder = PngDecoder::with_limits(Cursor::new(png), limits).ok()?;
    Some(DynamicImage::from_decoder(decoder).ok()?.into_rgba8())
}
