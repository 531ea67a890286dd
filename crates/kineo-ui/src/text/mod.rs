//! Shaped texts, kept from one paint to the next.
//!
//! `fonts` holds the fonts and falls back through them, and `shaped` breaks one text into lines. `ink`
//! gives its glyphs their colours, outlines and shadows. `world_text` sets the texts of Sprites, and
//! `ruler` measures them for `step`.

pub(crate) mod fonts;
pub(crate) mod ink;
pub(crate) mod ruler;
pub(crate) mod shaped;
pub(crate) mod world_text;

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use kineo_assets::{FontFile, Library, Texture};
use kineo_core::text::Styled;
use kineo_core::{Font, Image, Warnings};

use self::fonts::{Fonts, TextFormat};
use self::shaped::{Glyph, Shaped, shaping_runs};
use crate::glyphs::faces::Faces;
use crate::layout::Widths;
use crate::layout::validation::check_image;

/// What a text costs to keep, besides its length, in bytes of text.
const WEIGHT_OF_A_TEXT: usize = 16;

/// The weight of unused texts that is kept in any case, so that a page shown again is quick.
const SPARE_WEIGHT: usize = 16 << 10;

/// What texts are shaped with.
pub trait TextAssets {
    fn font_files(&self) -> Vec<(Font, Arc<FontFile>)>;
    /// `None` for one that is not loaded.
    fn texture(&self, image: Image) -> Option<&Arc<Texture>>;
}

impl TextAssets for Library {
    fn font_files(&self) -> Vec<(Font, Arc<FontFile>)> {
        self.fonts().map(|(font, file)| (font, Arc::clone(file))).collect()
    }

    fn texture(&self, image: Image) -> Option<&Arc<Texture>> {
        self.image(image)
    }
}

/// Warns of the fonts and icons of a text's runs that are not loaded.
pub fn check_runs(
    text: Styled,
    user: &dyn Fn() -> String,
    library: &Library,
    warnings: &mut Warnings,
) {
    for (_, style) in text.spans().filter(|_| !text.runs.is_empty()) {
        check_font(style.font, user, library, warnings);
        if let Some(icon) = style.icon {
            check_image(icon.image, icon.region, user, library, warnings);
        }
    }
}

pub fn check_font(
    font: Option<Font>,
    user: &dyn Fn() -> String,
    library: &Library,
    warnings: &mut Warnings,
) {
    if let Some(font) = font.filter(|&font| library.font(font).is_none()) {
        library.warn_unknown("unknown-font", font.into(), user, warnings);
    }
}

/// A shaped text. It holds until it is released or a paint starts, and [`Texts::trim`] follows.
#[derive(Clone, Copy)]
pub struct TextId(u32);

struct Kept {
    shaped: Shaped,
    hash: u64,
    /// The last paint that used it, and how many of that paint's items still do.
    paint: u64,
    users: u32,
}

impl Kept {
    fn weight(&self) -> usize {
        self.shaped.words.len() + WEIGHT_OF_A_TEXT
    }
}

/// The texts of this paint and of some before it.
#[derive(Default)]
pub struct Texts {
    /// Set up for the first text.
    fonts: Option<Box<Fonts>>,
    faces: Faces,
    slots: Vec<Option<Box<Kept>>>,
    free: Vec<usize>,
    by_hash: HashMap<u64, usize>,
    paint: u64,
    /// The weight of the texts that this paint uses, and of all.
    used: usize,
    kept: usize,
    /// The place in `slots` from which the next text to drop is looked for.
    hand: usize,
}

impl Texts {
    /// Forgets all if the Library's fonts or icons are no longer those that it shaped with, and tells
    /// whether so. The keys of its glyphs then mean others.
    pub fn follow(&mut self, library: &Library) -> bool {
        let has_fonts = self.fonts.as_ref().is_none_or(|fonts| fonts.are_those_of(library));
        let is_outdated = !has_fonts || !self.faces.has_icons_of(library);
        if is_outdated {
            *self = Texts::default();
        }
        is_outdated
    }

    /// Releases every text.
    pub fn start_paint(&mut self) {
        self.trim();
        (self.paint, self.used) = (self.paint + 1, 0);
    }

    /// Drops unused texts while they outweigh the used. A timer then frees one at each paint, rather
    /// than hundreds at once.
    pub fn trim(&mut self) {
        while self.kept - self.used > self.used.max(SPARE_WEIGHT) {
            self.hand = (self.hand + 1) % self.slots.len();
            let is_unused = |kept: &mut Box<Kept>| kept.paint != self.paint || kept.users == 0;
            let Some(removed) = self.slots[self.hand].take_if(is_unused) else { continue };
            self.kept -= removed.weight();
            self.free.push(self.hand);
            // Of two texts with one hash, the map has only one.
            if self.by_hash.get(&removed.hash) == Some(&self.hand) {
                self.by_hash.remove(&removed.hash);
            }
        }
    }

    /// Undoes one [`Texts::shape`].
    pub fn release(&mut self, id: TextId) {
        let kept = self.slots[id.0 as usize].as_mut().expect("a text that is used is kept");
        kept.users -= 1;
        self.used -= if kept.users == 0 { kept.weight() } else { 0 };
    }

    /// Finds or shapes a text.
    pub fn shape(
        &mut self,
        text: Styled,
        format: TextFormat,
        assets: &dyn TextAssets,
        warnings: &mut Warnings,
    ) -> TextId {
        let hash = hash_of(text, format);
        let known = self.by_hash.get(&hash).copied().filter(|&index| {
            let Shaped { words, runs, format: own, .. } = self.get(TextId(index as u32));
            **words == *text.words && *own == format && shaping_runs(text).eq(runs.iter().cloned())
        });
        let index = known.unwrap_or_else(|| {
            let fonts = || Box::new(Fonts::new(assets.font_files(), warnings));
            let fonts = self.fonts.get_or_insert_with(fonts);
            let shaped = Shaped::new(text, format, fonts, &mut self.faces, assets);
            let index = self.free.pop().unwrap_or(self.slots.len());
            self.slots.resize_with(self.slots.len().max(index + 1), || None);
            let kept =
                self.slots[index].insert(Box::new(Kept { shaped, hash, paint: 0, users: 0 }));
            self.kept += kept.weight();
            self.by_hash.insert(hash, index);
            index
        });
        let kept = self.slots[index].as_mut().expect("it was just found or made");
        let is_of_this_paint = std::mem::replace(&mut kept.paint, self.paint) == self.paint;
        kept.users = if is_of_this_paint { kept.users + 1 } else { 1 };
        self.used += if kept.users == 1 { kept.weight() } else { 0 };
        TextId(index as u32)
    }

    pub fn get(&self, id: TextId) -> &Shaped {
        &self.slots[id.0 as usize].as_ref().expect("a text that is used is kept").shaped
    }

    pub fn get_mut(&mut self, id: TextId) -> &mut Shaped {
        &mut self.slots[id.0 as usize].as_mut().expect("a text that is used is kept").shaped
    }

    pub fn widths(&self, id: TextId) -> Widths {
        self.get(id).widths
    }

    /// A text's glyphs in a box of this width, from the box's top left corner.
    pub fn glyphs(&mut self, id: TextId, width: f32) -> &[Glyph] {
        match (&mut self.slots[id.0 as usize], &self.fonts) {
            (Some(kept), Some(fonts)) => kept.shaped.glyphs(width, &mut self.faces, fonts),
            _ => &[],
        }
    }

    /// The faces that the keys of glyphs refer to.
    pub fn faces(&self) -> &Faces {
        &self.faces
    }
}

fn hash_of(text: Styled, TextFormat { font, size, align, line_height }: TextFormat) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    (text.words, font, size.to_bits(), align as u8, line_height.to_bits()).hash(&mut hasher);
    for (bytes, style) in shaping_runs(text) {
        (bytes, style.font, style.scale.map(f32::to_bits), style.icon).hash(&mut hasher);
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(texts: &mut Texts, text: &str) -> TextId {
        let format =
            TextFormat { font: None, size: 20.0, align: Default::default(), line_height: 1.2 };
        static LIBRARY: std::sync::LazyLock<Library> = std::sync::LazyLock::new(Library::default);
        texts.shape(Styled::plain(text), format, &*LIBRARY, &mut Warnings::default())
    }

    #[test]
    fn a_running_timer_neither_fills_the_cache_nor_evicts_its_label() {
        for releases in [false, true] {
            let mut texts = Texts::default();
            for step in 0..5000 {
                let kept = texts.by_hash.len();
                if releases {
                    texts.trim()
                } else {
                    texts.start_paint()
                }
                assert!(kept - texts.by_hash.len() <= 1, "many dropped at step {step}");
                let time = shape(&mut texts, &format!("{step:08}"));
                let before = texts.by_hash.len();
                shape(&mut texts, "Time");
                assert!(step == 0 || texts.by_hash.len() == before, "shaped again at step {step}");
                assert!(texts.slots.len() < 1000);
                if releases {
                    texts.release(time);
                }
            }
        }
    }
}
