//! Sets texts that stand in the world rather than in a layout.

use std::ops::Range;

use glam::{Vec2, vec2};
use kineo_assets::Library;
use kineo_core::{Align, Font, Warnings};

use crate::Atlas;
use crate::glyphs::Glyphs;
use crate::text::fonts::TextFormat;
use crate::text::{Glyph, Texts};

/// A text to set. Its lengths are in pixels of the atlas.
pub struct Passage<'a> {
    /// What it says.
    pub words: &'a str,
    /// Its font, if not the built-in one.
    pub font: Option<Font>,
    /// Its font size, which is positive.
    pub size: f32,
    /// How its lines stand to one another.
    pub align: Align,
    /// The most that a line may be long.
    pub wrap: Option<f32>,
}

/// One glyph of a Passage.
pub struct Letter {
    /// Its image's top left corner, from that of the Passage's box; y runs down.
    pub corner: Vec2,
    /// Its left, top, width and height in the atlas.
    pub texels: [u32; 4],
    /// Whether it has colours of its own. If not, it is white.
    pub has_color: bool,
}

/// Shapes texts, and keeps their glyphs in an atlas of its own.
#[derive(Default)]
pub struct Lettering {
    texts: Texts,
    glyphs: Glyphs,
    atlas: Atlas,
    placed: Vec<Glyph>,
    /// For each Passage, the size of its box and its places in `placed`.
    passages: Vec<(Vec2, Range<usize>)>,
}

impl Lettering {
    /// Sets one frame's texts, in place of the last one's.
    pub fn set<'a>(
        &mut self,
        passages: impl Iterator<Item = Passage<'a>>,
        library: &Library,
        warnings: &mut Warnings,
    ) {
        if self.texts.are_outdated(library) {
            self.texts = Texts::default();
            self.glyphs.clear(&mut self.atlas);
        }
        self.texts.start_paint();
        self.placed.clear();
        self.passages.clear();
        for Passage { words, font, size, align, wrap } in passages {
            let id = self.texts.shape(words, TextFormat { font, size, align }, library, warnings);
            let width = self.texts.widths(id).full.min(wrap.unwrap_or(f32::MAX)).max(0.0);
            let (size, start) = (vec2(width, self.texts.height(id, width)), self.placed.len());
            self.placed.extend(self.texts.glyphs(id, width));
            self.passages.push((size, start..self.placed.len()));
        }
        self.glyphs.prepare(&self.placed, self.texts.faces(), &mut self.atlas, warnings);
    }

    /// The width and height of a Passage's box.
    pub fn size(&self, passage: usize) -> Vec2 {
        self.passages[passage].0
    }

    /// Those of a Passage's glyphs that have a image.
    pub fn letters(&self, passage: usize) -> impl Iterator<Item = Letter> {
        self.placed[self.passages[passage].1.clone()].iter().filter_map(|glyph| {
            let atlas_entry = self.glyphs.atlas_entry(glyph.key)?;
            let (corner, size) =
                (atlas_entry.texels.min.as_uvec2(), atlas_entry.texels.size().as_uvec2());
            let texels = [corner.x, corner.y, size.x, size.y];
            Some(Letter {
                corner: glyph.pen + atlas_entry.offset,
                texels,
                has_color: atlas_entry.has_color,
            })
        })
    }

    /// The glyphs' images.
    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }
}
