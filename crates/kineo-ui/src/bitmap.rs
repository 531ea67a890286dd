//! Glyphs that a font holds as PNG files, as most emoji fonts do.
//!
//! swash can draw these too, but it allocates whatever a damaged PNG declares, and that aborts.

use std::io::Cursor;

use glam::vec2;
use image::codecs::png::PngDecoder;
use image::imageops::{FilterType, resize};
use image::{DynamicImage, Limits, RgbaImage};
use parley::FontData;
use skrifa::bitmap::{BitmapData, BitmapStrikes, Origin};
use skrifa::instance::Size;
use skrifa::{FontRef, GlyphId};

use crate::atlas::MAX_PICTURE;
use crate::raster::{Picture, TooLarge, with_straight_alpha};

/// The longest side of a PNG in a font. Those of emoji fonts have about 160 pixels.
const MAX_PNG_SIDE: u32 = 1024;

/// A glyph's picture at a font size in physical pixels, if the font has a sound PNG for it.
pub fn picture(font: &FontData, id: u16, size: f32) -> Result<Option<Picture>, TooLarge> {
    let glyph = FontRef::from_index(font.data.data(), font.index).ok().and_then(|font| {
        BitmapStrikes::new(&font).glyph_for_size(Size::new(size), GlyphId::from(id))
    });
    let Some(glyph) = glyph.filter(|glyph| glyph.ppem_y > 0.0) else { return Ok(None) };
    let BitmapData::Png(png) = glyph.data else { return Ok(None) };
    let Some(mut image) = decode(png) else { return Ok(None) };

    let scale = size / glyph.ppem_y;
    let [width, height] =
        [image.width(), image.height()].map(|side| (side as f32 * scale).round().max(1.0) as u32);
    if width.max(height) > MAX_PICTURE {
        return Err(TooLarge);
    }
    // Filtering with straight alpha would let the colour of clear pixels into the edges.
    for pixel in image.pixels_mut() {
        let [r, g, b, a] = pixel.0;
        let multiply = |channel| (u32::from(channel) * u32::from(a) / 255) as u8;
        pixel.0 = [multiply(r), multiply(g), multiply(b), a];
    }
    let image = resize(&image, width, height, FilterType::Triangle);

    let corner = (vec2(glyph.inner_bearing_x, -glyph.inner_bearing_y) * scale).round();
    let offset = match glyph.placement_origin {
        Origin::TopLeft => corner,
        Origin::BottomLeft => corner - vec2(0.0, height as f32),
    };
    let pixels = image.pixels().map(|pixel| with_straight_alpha(pixel.0)).collect();
    Ok(Some(Picture { offset, size: (width, height), pixels, has_color: true }))
}

fn decode(png: &[u8]) -> Option<RgbaImage> {
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_PNG_SIDE);
    limits.max_image_height = Some(MAX_PNG_SIDE);
    let decoder = PngDecoder::with_limits(Cursor::new(png), limits).ok()?;
    Some(DynamicImage::from_decoder(decoder).ok()?.into_rgba8())
}
