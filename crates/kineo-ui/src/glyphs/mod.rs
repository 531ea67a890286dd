//! The glyph cache: which glyphs are in the `atlas`, and when that grows or is cleared.
//!
//! `raster` turns a glyph of one of the `faces` into pixels, with `bitmap`, `colr`, `pixel_font` and
//! `texels` for those that need them, and `silhouette` for outlines. A new glyph format gets a file here, which `raster` calls.

pub(crate) mod atlas;
mod bitmap;
mod colr;
pub(crate) mod faces;
mod pixel_font;
pub(crate) mod raster;
mod silhouette;
mod texels;

use foldhash::HashMap;
use glam::Vec2;
use kineo_core::Warnings;
use kineo_core::scene::id::hash_name;
use swash::scale::ScaleContext;

use crate::glyphs::atlas::{Atlas, MAX_SIDE};
use crate::glyphs::faces::Faces;
use crate::glyphs::raster::{GlyphError, GlyphImage, GlyphKey, rasterize};
use crate::layout::rect::Rect;
use crate::text::ink::Mark;

/// Up to this side the atlas is cheap to upload, so it grows rather than forget anything.
const CHEAP_SIDE: u32 = 1024;

/// How many unused glyphs are remembered. Blank ones never fill the atlas, so it alone is no bound.
const MOST_UNUSED: usize = 1 << 16;

/// A glyph's image in the atlas.
#[derive(Clone, Copy)]
pub struct AtlasEntry {
    /// From the glyph's origin to the image's top left corner.
    pub offset: Vec2,
    pub texels: Rect,
    pub has_color: bool,
}

#[derive(Clone, Copy)]
enum Residency {
    Resident(AtlasEntry),
    /// It is blank, or too large for any atlas.
    NoImage,
    /// Other glyphs of the same paint had filled the atlas.
    CrowdedOut,
}

struct CachedGlyph {
    residency: Residency,
    /// The last paint that needed it.
    paint: u64,
}

/// The atlas has to be cleared before this paint's glyphs can go in.
struct AtlasFull;

/// The glyphs that have been rasterised.
#[derive(Default)]
pub struct Glyphs {
    cached: HashMap<GlyphKey, CachedGlyph>,
    paint: u64,
    /// How many may be cached before the next whole paint.
    room: usize,
    /// Set up for the first glyph.
    context: Option<Box<ScaleContext>>,
}

impl Glyphs {
    /// The image of a glyph that was prepared, if it has one.
    pub fn atlas_entry(&self, key: GlyphKey) -> Option<AtlasEntry> {
        match self.cached.get(&key)?.residency {
            Residency::Resident(atlas_entry) => Some(atlas_entry),
            Residency::NoImage | Residency::CrowdedOut => None,
        }
    }

    pub fn clear(&mut self, atlas: &mut Atlas) {
        self.cached.clear();
        atlas.clear();
    }

    /// Puts all of one paint's glyphs into the atlas, or as many as fit.
    pub fn prepare(
        &mut self,
        needed: &[Mark],
        faces: &Faces,
        atlas: &mut Atlas,
        warnings: &mut Warnings,
    ) {
        self.paint += 1;
        self.room = needed.len() + MOST_UNUSED;
        if self.cached.len() > self.room {
            self.clear(atlas);
        }
        // A second try starts from an empty atlas, and so is never told to clear it.
        while let Err(AtlasFull) = self.add_missing(needed, faces, atlas, warnings) {
            self.clear(atlas);
        }
    }

    /// Adds some glyphs to those of the last paint, and tells whether there was room beside them.
    pub fn extend(
        &mut self,
        needed: &[Mark],
        faces: &Faces,
        atlas: &mut Atlas,
        warnings: &mut Warnings,
    ) -> bool {
        self.cached.len() <= self.room && self.add_missing(needed, faces, atlas, warnings).is_ok()
    }

    fn add_missing(
        &mut self,
        needed: &[Mark],
        faces: &Faces,
        atlas: &mut Atlas,
        warnings: &mut Warnings,
    ) -> Result<(), AtlasFull> {
        let (mut missing, mut crowded) = (Vec::new(), false);
        for glyph in needed {
            match self.cached.get_mut(&glyph.key) {
                Some(cached) => {
                    cached.paint = self.paint;
                    crowded |= matches!(cached.residency, Residency::CrowdedOut);
                }
                None => missing.push(glyph.key),
            }
        }
        if crowded && self.unused_share() > 0.125 {
            return Err(AtlasFull);
        }
        // The smallest go first, so that a giant text cannot crowd out the rest.
        missing.sort_unstable();
        missing.dedup();
        let is_fresh = self.cached.is_empty();
        let mut is_full = false;
        for key in missing {
            let context = self.context.get_or_insert_default();
            let face = faces.source(key);
            let report = |fault| warn(fault, face.name(), key, warnings);
            let residency = match (!is_full).then(|| rasterize(context, face, key, report)) {
                None => Residency::CrowdedOut,
                Some(Some(glyph_image)) => self.insert(&glyph_image, atlas, is_fresh)?,
                Some(None) => Residency::NoImage,
            };
            if matches!(residency, Residency::CrowdedOut) && !is_full {
                warn_too_large(key, warnings);
                is_full = true;
            }
            self.cached.insert(key, CachedGlyph { residency, paint: self.paint });
        }
        Ok(())
    }

    /// `is_fresh` says that the atlas was empty when this paint began to fill it.
    fn insert(
        &self,
        glyph_image: &GlyphImage,
        atlas: &mut Atlas,
        is_fresh: bool,
    ) -> Result<Residency, AtlasFull> {
        loop {
            if let Some(texels) = atlas.insert(glyph_image) {
                let (offset, has_color) = (glyph_image.offset, glyph_image.has_color);
                return Ok(Residency::Resident(AtlasEntry { offset, texels, has_color }));
            }
            if atlas.side >= MAX_SIDE {
                return if is_fresh { Ok(Residency::CrowdedOut) } else { Err(AtlasFull) };
            }
            if atlas.side >= CHEAP_SIDE && self.unused_share() > 0.5 {
                return Err(AtlasFull);
            }
            atlas.grow();
        }
    }

    /// How much of the images' area belongs to glyphs that this paint does not need.
    fn unused_share(&self) -> f64 {
        let (mut unused, mut all) = (0.0, 0.0);
        for cached in self.cached.values() {
            if let Residency::Resident(atlas_entry) = cached.residency {
                // Sums of whole numbers are exact, so the map's order does not show.
                let area = f64::from(atlas_entry.texels.size().element_product());
                all += area;
                unused += if cached.paint == self.paint { 0.0 } else { area };
            }
        }
        unused / f64::max(all, 1.0)
    }
}

#[cold]
fn warn(fault: GlyphError, name: &str, key: GlyphKey, warnings: &mut Warnings) {
    let (what, way_out) = match fault {
        GlyphError::TooLarge => return warn_too_large(key, warnings),
        GlyphError::Damaged(format) => (format!("damaged {format} glyphs"), "an undamaged file"),
        GlyphError::Graphic(kind) => (
            format!("sbix glyphs of the kind {:?}, which are not drawn", kind.to_string().trim()),
            "a font whose glyphs are PNG or COLR",
        ),
    };
    warnings.warn("bad-glyph", hash_name(name), || {
        format!(
            "The font {name:?} has {what}. Their outlines stand in, if they have any. Replace it \
             with {way_out}."
        )
    });
}

#[cold]
fn warn_too_large(key: GlyphKey, warnings: &mut Warnings) {
    warnings.warn("text-too-large", 0, || {
        format!(
            "Text of {} physical pixels does not fit the glyph atlas of {MAX_SIDE}×{MAX_SIDE}, so \
             some of it is left out. Use a smaller font size, or an image.",
            key.size()
        )
    });
}
