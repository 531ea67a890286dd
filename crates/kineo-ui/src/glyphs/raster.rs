//! Turns one glyph of a font into pixels.

use glam::{Vec2, vec2};
use skrifa::Tag;
use swash::scale::image::{Content, Image};
use swash::scale::{Render, ScaleContext, Source};
use swash::zeno::Vector;

use crate::glyphs::atlas::MAX_IMAGE_SIDE;
use crate::glyphs::faces::{self, Face};
use crate::glyphs::{bitmap, colr, pixel_font, silhouette, texels};

/// How many places a glyph can have within a pixel, from left to right. With fewer the spacing of
/// small text is uneven; each one more is another copy in the atlas.
pub const SUBPIXELS: f32 = 4.0;

/// Above this size, in pixels, a fraction of a pixel does not show: glyphs get one image each,
/// and no hinting.
const LARGE: f32 = 96.0;

/// The widest outline, in pixels. The time to make one grows with the square of it.
const WIDEST_SPREAD: f32 = 63.0;

/// All that a glyph's image depends on. Keys sort by size first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GlyphKey {
    /// The bits of a positive `f32`, which sort as it does.
    size: u32,
    face: u32,
    id: u16,
    subpixel: u8,
    /// 0 for the glyph itself. Else its silhouette, grown by one less than this in quarters of a pixel.
    spread: u8,
}

impl GlyphKey {
    /// `fraction` is how far into its pixel the glyph starts.
    pub fn new(face: u32, id: u16, size: f32, fraction: f32) -> GlyphKey {
        let subpixel = if size > LARGE { 0 } else { (fraction * SUBPIXELS) as u8 };
        GlyphKey { size: size.to_bits(), face, id, subpixel, spread: 0 }
    }

    /// The key of its shape in white, grown by so many pixels.
    pub fn silhouette(self, spread: f32) -> GlyphKey {
        GlyphKey { spread: 1 + (spread.min(WIDEST_SPREAD) * 4.0).round() as u8, ..self }
    }

    /// Its place among the faces.
    pub fn face(self) -> usize {
        self.face as usize
    }

    /// The font size, in physical pixels.
    pub fn size(self) -> f32 {
        f32::from_bits(self.size)
    }
}

/// A glyph's pixels.
pub struct GlyphImage {
    /// From the glyph's origin to the image's top left corner.
    pub offset: Vec2,
    pub size: (u32, u32),
    /// Rows from the top, in sRGB with straight alpha. They are multiplied by the text's colour unless
    /// `has_color`.
    pub pixels: Vec<[u8; 4]>,
    pub has_color: bool,
}

/// Why a glyph cannot be drawn as its font means it to be.
pub enum GlyphError {
    /// No atlas could hold it.
    TooLarge,
    /// Its data in this format makes no sense.
    Damaged(&'static str),
    /// It is a graphic of this kind in an `sbix` table.
    Graphic(Tag),
}

/// Draws a glyph. It gives `None` for one with nothing to show, such as a space. After a fault,
/// which `report` is told of, its plain outline stands in if that fits.
pub fn rasterize(
    context: &mut ScaleContext,
    source: &faces::Source,
    key: GlyphKey,
    mut report: impl FnMut(GlyphError),
) -> Option<GlyphImage> {
    let shift = f32::from(key.subpixel) / SUBPIXELS;
    let image = match source {
        faces::Source::Icon(texture, region) => {
            texels::icon(texture.as_deref(), *region, key.size())
        }
        faces::Source::Font(face) => match face.file.as_ref().and_then(|it| it.bitmaps.as_ref()) {
            Some(bitmaps) => texels::letter(bitmaps, key.id, key.size(), shift),
            None => of_font(context, face, key, shift, &mut report),
        },
    };
    let grown = |image| match key.spread.checked_sub(1) {
        Some(quarters) => silhouette::of(&image, f32::from(quarters) / 4.0),
        None => Ok(image),
    };
    image.transpose()?.and_then(grown).map_err(report).ok()
}

fn of_font(
    context: &mut ScaleContext,
    face: &Face,
    key: GlyphKey,
    shift: f32,
    mut report: impl FnMut(GlyphError),
) -> Result<Option<GlyphImage>, GlyphError> {
    let Ok(font) = skrifa::FontRef::from_index(face.font.data.data(), face.font.index) else {
        return Ok(None);
    };
    let (id, size) = (key.id.into(), key.size());
    let bitmap = bitmap::find(&font, id, size).map_err(&mut report).ok().flatten();
    let colored = match &bitmap {
        Some(glyph) if !bitmap::is_mask(glyph) => bitmap::glyph_image(&font, glyph, size),
        _ => colr::glyph_image(&font, &face.variations, id, size, shift),
    };
    match colored {
        Ok(Some(_)) | Err(GlyphError::TooLarge) => colored,
        rest => {
            rest.err().into_iter().for_each(&mut report);
            match (outlined(context, face, key, shift), bitmap.filter(bitmap::is_mask)) {
                (Ok(None), Some(mask)) => bitmap::glyph_image(&font, &mask, size),
                (outlined, _) => outlined,
            }
        }
    }
}

/// Draws a glyph's outline, or its layers of COLR version 0.
fn outlined(
    context: &mut ScaleContext,
    face: &Face,
    key: GlyphKey,
    shift: f32,
) -> Result<Option<GlyphImage>, GlyphError> {
    let (Some(font), size) = (face.font(), key.size()) else { return Ok(None) };
    if *face.is_pixel_font.get_or_init(|| pixel_font::is_pixel_font(context, font)) {
        let builder = context.builder(font).size(size).normalized_coords(&face.variations);
        let mut scaler = builder.build();
        if scaler.scale_color_outline(key.id).is_none()
            && let Some(outline) = scaler.scale_outline(key.id)
            && let Some(glyph_image) = pixel_font::glyph_image(outline, size, shift)
        {
            return Ok(Some(glyph_image));
        }
    }
    let builder = context.builder(font).size(size).normalized_coords(&face.variations);
    let mut scaler = builder.hint(size <= LARGE).build();

    // Rendering allocates whatever the font asks for, so that is looked at first.
    let outline = scaler.scale_color_outline(key.id).or_else(|| scaler.scale_outline(key.id));
    let bounds = outline.map(|outline| outline.bounds()).unwrap_or_default();
    if bounds.width().max(bounds.height()) > MAX_IMAGE_SIDE as f32 {
        return Err(GlyphError::TooLarge);
    }

    let image = Render::new(&[Source::ColorOutline(0), Source::Outline])
        .offset(Vector::new(shift, 0.0))
        .default_color([255; 4])
        .render(&mut scaler, key.id);
    match image.and_then(glyph_image) {
        Some(glyph_image) if glyph_image.size.0.max(glyph_image.size.1) > MAX_IMAGE_SIDE => {
            Err(GlyphError::TooLarge)
        }
        glyph_image => Ok(glyph_image),
    }
}

fn glyph_image(image: Image) -> Option<GlyphImage> {
    let has_color = image.content == Content::Color;
    let pixels: Vec<[u8; 4]> = if has_color {
        // Layers are blended onto nothing, which leaves them multiplied by their alpha.
        image.data.as_chunks().0.iter().copied().map(with_straight_alpha).collect()
    } else {
        image.data.iter().map(|&coverage| [255, 255, 255, coverage]).collect()
    };
    let place = image.placement;
    let is_whole = pixels.len() as u64 == u64::from(place.width) * u64::from(place.height);
    (is_whole && pixels.iter().any(|pixel| pixel[3] > 0)).then(|| GlyphImage {
        offset: vec2(place.left as f32, -(place.top as f32)),
        size: (place.width, place.height),
        pixels,
        has_color,
    })
}

pub fn with_straight_alpha([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let divide = |channel| (u32::from(channel) * 255 / u32::from(a.max(1))).min(255) as u8;
    [divide(r), divide(g), divide(b), a]
}

/// Filtering with straight alpha would let the colour of clear pixels into the edges.
pub fn premultiplied([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let multiply = |channel| (u32::from(channel) * u32::from(a) / 255) as u8;
    [multiply(r), multiply(g), multiply(b), a]
}
