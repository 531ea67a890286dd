//! Shaped texts, kept from one paint to the next, and their lines at a given width.
//!
//! `fonts` holds the fonts and falls back through them. `world_text` sets the texts of Sprites.

pub(crate) mod fonts;
pub(crate) mod world_text;

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use glam::{Vec2, vec2};
use kineo_assets::Library;
use kineo_core::Warnings;
use parley::{Affinity, Cursor, PositionedLayoutItem};

use crate::text::fonts::{Fonts, TextFormat};

use crate::glyphs::raster::{Face, GlyphKey, SUBPIXELS};
use crate::layout::Widths;

/// What a text costs to keep, besides its length, in bytes of text.
const WEIGHT_OF_A_TEXT: usize = 16;

/// The weight of unused texts that is kept in any case, so that a page shown again is quick.
const SPARE_WEIGHT: usize = 16 << 10;

/// Layout's sums may leave a box this much narrower than the text that it was sized for.
const ROUNDING: f32 = 1.0 / 16.0;

/// The width at which a text stays on one line.
pub const ONE_LINE: f32 = f32::INFINITY;

/// A shaped text, until the next [`Texts::start_paint`].
#[derive(Clone, Copy)]
pub struct TextId(usize);

/// A glyph at its place.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub key: GlyphKey,
    /// Its origin on the baseline, in whole pixels; the key holds the fraction.
    pub pen: Vec2,
}

struct Shaped {
    text: Box<str>,
    format: TextFormat,
    hash: u64,
    /// The last paint that used it.
    paint: u64,
    layout: parley::Layout<()>,
    widths: Widths,
    /// The width at which `layout` is broken into lines.
    broken_at: Option<f32>,
    /// The width that `glyphs` are placed for.
    placed_at: Option<f32>,
    glyphs: Vec<Glyph>,
}

impl Shaped {
    fn weight(&self) -> usize {
        self.text.len() + WEIGHT_OF_A_TEXT
    }

    fn break_lines(&mut self, width: f32) {
        if self.broken_at != Some(width) {
            self.layout.break_all_lines((width != ONE_LINE).then_some(width + ROUNDING));
            self.broken_at = Some(width);
        }
    }

    fn place_glyphs(&mut self, faces: &mut Vec<Face>, fonts: &Fonts) {
        self.glyphs.clear();
        for item in self.layout.lines().flat_map(|line| line.items()) {
            let PositionedLayoutItem::GlyphRun(run) = item else { continue };
            let face = Face::find_or_add(faces, run.run(), fonts);
            self.glyphs.extend(run.positioned_glyphs().map(|glyph| {
                let x = (glyph.x * SUBPIXELS).round() / SUBPIXELS;
                let key = GlyphKey::new(face, glyph.id as u16, self.format.size, x - x.floor());
                Glyph { key, pen: vec2(x.floor(), glyph.y.round()) }
            }));
        }
    }
}

/// The texts of this paint and of some before it.
#[derive(Default)]
pub struct Texts {
    /// Set up for the first text.
    fonts: Option<Box<Fonts>>,
    faces: Vec<Face>,
    shaped: Vec<Shaped>,
    by_hash: HashMap<u64, usize>,
    paint: u64,
    /// The weight of the texts that this paint has used, and of all.
    used: usize,
    kept: usize,
    /// The place in `shaped` from which the next text to drop is looked for.
    hand: usize,
}

impl Texts {
    /// Whether the Library's fonts are no longer those that these texts were shaped with.
    pub fn are_outdated(&self, library: &Library) -> bool {
        self.fonts.as_ref().is_some_and(|fonts| !fonts.are_those_of(library))
    }

    /// Drops texts that the last paint did not use, while they outweigh those that it did. A timer
    /// then frees one at each paint, rather than hundreds at once.
    pub fn start_paint(&mut self) {
        while self.kept - self.used > self.used.max(SPARE_WEIGHT) {
            self.hand = (self.hand + 1) % self.shaped.len();
            if self.shaped[self.hand].paint != self.paint {
                self.remove(self.hand);
            }
        }
        (self.paint, self.used) = (self.paint + 1, 0);
    }

    fn remove(&mut self, index: usize) {
        let removed = self.shaped.swap_remove(index);
        self.kept -= removed.weight();
        // Of two texts with one hash, the map has only one.
        if self.by_hash.get(&removed.hash) == Some(&index) {
            self.by_hash.remove(&removed.hash);
        }
        if let Some(moved) = self.shaped.get(index) {
            self.by_hash.insert(moved.hash, index);
        }
    }

    /// Finds or shapes a text.
    pub fn shape(
        &mut self,
        text: &str,
        format: TextFormat,
        library: &Library,
        warnings: &mut Warnings,
    ) -> TextId {
        let TextFormat { font, size, align } = format;
        if let Some(font) = font.filter(|&font| library.font(font).is_none()) {
            library.warn_unknown("unknown-font", font.into(), &|| "a text".into(), warnings);
        }
        let hash = FixedState::default().hash_one((text, font, size.to_bits(), align as u8));
        if let Some(&index) = self.by_hash.get(&hash) {
            let known = &mut self.shaped[index];
            if *known.text == *text && known.format == format {
                if std::mem::replace(&mut known.paint, self.paint) != self.paint {
                    self.used += known.weight();
                }
                return TextId(index);
            }
        }

        let fonts = self.fonts.get_or_insert_with(|| Box::new(Fonts::new(library, warnings)));
        let layout = fonts.shape(text, format);
        let content = layout.calculate_content_widths();
        let full = content.max.ceil().max(0.0);
        let wrapped = content.min.ceil().clamp(0.0, full);
        self.by_hash.insert(hash, self.shaped.len());
        let shaped = self.shaped.push_mut(Shaped {
            text: text.into(),
            format,
            hash,
            paint: self.paint,
            layout,
            widths: Widths { least: wrapped.min(size), wrapped, full },
            broken_at: None,
            placed_at: None,
            glyphs: Vec::new(),
        });
        (self.used, self.kept) = (self.used + shaped.weight(), self.kept + shaped.weight());
        TextId(self.shaped.len() - 1)
    }

    pub fn widths(&self, id: TextId) -> Widths {
        self.shaped[id.0].widths
    }

    /// The height of a text's lines when they are at most `width` long.
    pub fn height(&mut self, id: TextId, width: f32) -> f32 {
        let text = &mut self.shaped[id.0];
        text.break_lines(width);
        text.layout.height()
    }

    /// A text's glyphs in a box of this width, from the box's top left corner.
    pub fn glyphs(&mut self, id: TextId, width: f32) -> &[Glyph] {
        let text = &mut self.shaped[id.0];
        if let Some(fonts) = self.fonts.as_ref().filter(|_| text.placed_at != Some(width)) {
            text.break_lines(width);
            text.place_glyphs(&mut self.faces, fonts);
            text.placed_at = Some(width);
        }
        &text.glyphs
    }

    /// How far along a text on one line the caret stands when it is before this byte.
    pub fn caret_x(&mut self, id: TextId, byte: usize) -> f32 {
        let text = &mut self.shaped[id.0];
        text.break_lines(ONE_LINE);
        let cursor = Cursor::from_byte_index(&text.layout, byte, Affinity::Downstream);
        cursor.geometry(&text.layout, 0.0).x0 as f32
    }

    /// The byte that the caret stands before after a click this far along a text on one line.
    pub fn byte_at(&mut self, id: TextId, x: f32) -> usize {
        let text = &mut self.shaped[id.0];
        text.break_lines(ONE_LINE);
        Cursor::from_point(&text.layout, x, text.layout.height() / 2.0).index()
    }

    /// The faces that the keys of glyphs refer to.
    pub fn faces(&self) -> &[Face] {
        &self.faces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(texts: &mut Texts, text: &str) -> TextId {
        let format = TextFormat { font: None, size: 20.0, align: kineo_core::Align::Start };
        static LIBRARY: std::sync::LazyLock<Library> = std::sync::LazyLock::new(Library::default);
        texts.shape(text, format, &LIBRARY, &mut Warnings::default())
    }

    #[test]
    fn a_running_timer_neither_fills_the_cache_nor_evicts_its_label() {
        let mut texts = Texts::default();
        for step in 0..5000 {
            let kept = texts.shaped.len();
            texts.start_paint();
            assert!(kept - texts.shaped.len() <= 1, "many dropped at step {step}");
            shape(&mut texts, &format!("{step:08}"));
            let before = texts.shaped.len();
            shape(&mut texts, "Time");
            assert!(step == 0 || texts.shaped.len() == before, "shaped again at step {step}");
            assert!(texts.shaped.len() < 1000 && texts.by_hash.len() < 1000);
        }
    }
}
