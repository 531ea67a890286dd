//! Which glyphs are in the atlas, and when it grows or starts afresh.

pub(crate) mod atlas;
pub(crate) mod bitmap;
pub(crate) mod colr;
pub(crate) mod pixel_font;
pub(crate) mod raster;

use foldhash::HashMap;
use glam::Vec2;
use kineo_core::Warnings;
use kineo_core::scene::id::hash_name;
use swash::scale::ScaleContext;

use crate::glyphs::atlas::{Atlas, MAX_SIDE};
use crate::glyphs::raster::{Face, Fault, GlyphKey, Picture, rasterize};
use crate::layout::rect::Rect;
use crate::text::Glyph;

/// Up to this side the atlas is cheap to upload, so it grows rather than forget anything.
const CHEAP_SIDE: u32 = 1024;

/// How many unused glyphs are remembered. Blank ones never fill the atlas, so it alone is no bound.
const MOST_UNUSED: usize = 1 << 16;

/// A glyph's picture in the atlas.
#[derive(Clone, Copy)]
pub struct Stamp {
    /// From the glyph's origin to the picture's top left corner.
    pub offset: Vec2,
    pub texels: Rect,
    pub has_color: bool,
}

#[derive(Clone, Copy)]
enum State {
    Held(Stamp),
    /// It is blank, or too large for any atlas.
    Unseen,
    /// Other glyphs of the same paint had filled the atlas.
    CrowdedOut,
}

struct Known {
    state: State,
    /// The last paint that needed it.
    paint: u64,
}

/// The atlas has to be cleared before this paint's glyphs can go in.
struct Full;

/// The glyphs that have been rasterised.
#[derive(Default)]
pub struct Glyphs {
    known: HashMap<GlyphKey, Known>,
    paint: u64,
    /// Set up for the first glyph.
    context: Option<Box<ScaleContext>>,
}

impl Glyphs {
    /// The picture of a glyph that was prepared, if it has one.
    pub fn stamp(&self, key: GlyphKey) -> Option<Stamp> {
        match self.known.get(&key)?.state {
            State::Held(stamp) => Some(stamp),
            State::Unseen | State::CrowdedOut => None,
        }
    }

    pub fn clear(&mut self, atlas: &mut Atlas) {
        self.known.clear();
        atlas.clear();
    }

    /// Puts all of one paint's glyphs into the atlas, or as many as fit.
    pub fn prepare(
        &mut self,
        needed: &[Glyph],
        faces: &[Face],
        atlas: &mut Atlas,
        warnings: &mut Warnings,
    ) {
        self.paint += 1;
        if self.known.len() > needed.len() + MOST_UNUSED {
            self.clear(atlas);
        }
        // A second try starts from an empty atlas, and so is never told to clear it.
        while let Err(Full) = self.add_missing(needed, faces, atlas, warnings) {
            self.clear(atlas);
        }
    }

    fn add_missing(
        &mut self,
        needed: &[Glyph],
        faces: &[Face],
        atlas: &mut Atlas,
        warnings: &mut Warnings,
    ) -> Result<(), Full> {
        let (mut missing, mut crowded) = (Vec::new(), false);
        for glyph in needed {
            match self.known.get_mut(&glyph.key) {
                Some(known) => {
                    known.paint = self.paint;
                    crowded |= matches!(known.state, State::CrowdedOut);
                }
                None => missing.push(glyph.key),
            }
        }
        if crowded && self.unused_share() > 0.125 {
            return Err(Full);
        }
        // The smallest go first, so that a giant text cannot crowd out the rest.
        missing.sort_unstable();
        missing.dedup();
        let is_fresh = self.known.is_empty();
        let mut is_full = false;
        for key in missing {
            let context = self.context.get_or_insert_default();
            let face = &faces[key.face()];
            let report = |fault| warn(fault, face, key, warnings);
            let state = match (!is_full).then(|| rasterize(context, face, key, report)) {
                None => State::CrowdedOut,
                Some(Some(picture)) => self.insert(&picture, atlas, is_fresh)?,
                Some(None) => State::Unseen,
            };
            if matches!(state, State::CrowdedOut) && !is_full {
                warn_too_large(key, warnings);
                is_full = true;
            }
            self.known.insert(key, Known { state, paint: self.paint });
        }
        Ok(())
    }

    /// `is_fresh` says that the atlas was empty when this paint began to fill it.
    fn insert(&self, picture: &Picture, atlas: &mut Atlas, is_fresh: bool) -> Result<State, Full> {
        loop {
            if let Some(texels) = atlas.insert(picture) {
                let (offset, has_color) = (picture.offset, picture.has_color);
                return Ok(State::Held(Stamp { offset, texels, has_color }));
            }
            if atlas.side >= MAX_SIDE {
                return if is_fresh { Ok(State::CrowdedOut) } else { Err(Full) };
            }
            if atlas.side >= CHEAP_SIDE && self.unused_share() > 0.5 {
                return Err(Full);
            }
            atlas.grow();
        }
    }

    /// How much of the pictures' area belongs to glyphs that this paint does not need.
    fn unused_share(&self) -> f64 {
        let (mut unused, mut all) = (0.0, 0.0);
        for known in self.known.values() {
            if let State::Held(stamp) = known.state {
                // Sums of whole numbers are exact, so the map's order does not show.
                let area = f64::from(stamp.texels.size().element_product());
                all += area;
                unused += if known.paint == self.paint { 0.0 } else { area };
            }
        }
        unused / f64::max(all, 1.0)
    }
}

#[cold]
fn warn(fault: Fault, face: &Face, key: GlyphKey, warnings: &mut Warnings) {
    let (what, way_out) = match fault {
        Fault::TooLarge => return warn_too_large(key, warnings),
        Fault::Damaged(format) => (format!("damaged {format} glyphs"), "an undamaged file"),
        Fault::Graphic(kind) => (
            format!("sbix glyphs of the kind {:?}, which are not drawn", kind.to_string().trim()),
            "a font whose glyphs are PNG or COLR",
        ),
    };
    warnings.warn("bad-glyph", hash_name(&face.name), || {
        format!(
            "The font {:?} has {what}. Their outlines stand in, if they have any. Replace it with \
             {way_out}.",
            face.name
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
