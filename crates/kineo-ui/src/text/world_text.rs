//! Sets texts that stand in the world rather than in a layout.

use std::ops::Range;

use glam::{Vec2, vec2};
use kineo_assets::Library;
use kineo_core::scene2d::sprite::Text;
use kineo_core::text::Styled;
use kineo_core::{Color, Warnings};

use crate::Atlas;
use crate::glyphs::Glyphs;
use crate::text::fonts::{TextFormat, usable_line_height};
use crate::text::ink::{Ink, Mark};
use crate::text::{TextAssets, TextId, Texts, check_font, check_runs};

/// A text to set.
pub struct Passage<'a> {
    /// What it says, and how.
    pub text: &'a Text,
    /// Its font size in pixels of the atlas, which is positive.
    pub size: f32,
}

impl Passage<'_> {
    /// The pixels to one of its own units.
    fn scale(&self) -> f32 {
        self.size / self.text.font_size
    }

    /// Also gives the size of its box.
    pub(super) fn shape(
        &self,
        texts: &mut Texts,
        assets: &dyn TextAssets,
        warnings: &mut Warnings,
    ) -> (TextId, Vec2) {
        let Passage { text, size } = *self;
        let words = if text.font_size > 0.0 { text.styled() } else { Styled::plain("") };
        let line_height = usable_line_height(text.effects().line_height);
        let format = TextFormat { font: text.font, size, align: text.align, line_height };
        let id = texts.shape(words, format, assets, warnings);
        let wrap = text.wrap.map_or(f32::MAX, |width| width * self.scale());
        let width = texts.widths(id).full.min(wrap).max(0.0);
        (id, vec2(width, texts.get_mut(id).height(width)))
    }
}

/// One glyph of a Passage, or its outline or its shadow.
pub struct Letter {
    /// Its image's top left corner, from that of the Passage's box; y runs down.
    pub corner: Vec2,
    /// Its left, top, width and height in the atlas.
    pub texels: [u32; 4],
    /// What its image is multiplied by, if not by the text's colour. The text's alpha still fades it.
    pub color: Option<Color>,
}

/// Shapes texts, and keeps their glyphs in an atlas of its own.
#[derive(Default)]
pub struct Lettering {
    texts: Texts,
    glyphs: Glyphs,
    atlas: Atlas,
    marks: Vec<Mark>,
    /// For each Passage, the size of its box and its places in `marks`.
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
        if self.texts.follow(library) {
            self.glyphs.clear(&mut self.atlas);
        }
        self.texts.start_paint();
        self.marks.clear();
        self.passages.clear();
        for passage in passages {
            let (text, user, start) = (passage.text, &|| "a text".into(), self.marks.len());
            check_font(text.font, user, library, warnings);
            check_runs(text.styled(), user, library, warnings);
            let (id, size) = passage.shape(&mut self.texts, library, warnings);
            let reveal = text.rich.as_ref().and_then(|rich| rich.reveal);
            let ink = Ink {
                text: text.styled(),
                effects: text.effects(),
                scale: passage.scale(),
                reveal,
            };
            ink.mark(self.texts.glyphs(id, size.x), Vec2::ZERO, None, &mut self.marks);
            self.passages.push((size, start..self.marks.len()));
        }
        self.glyphs.prepare(&self.marks, self.texts.faces(), &mut self.atlas, warnings);
    }

    /// The width and height of a Passage's box.
    pub fn size(&self, passage: usize) -> Vec2 {
        self.passages[passage].0
    }

    /// Those of a Passage's glyphs that have an image, in painting order.
    pub fn letters(&self, passage: usize) -> impl Iterator<Item = Letter> {
        self.marks[self.passages[passage].1.clone()].iter().filter_map(|mark| {
            let entry = self.glyphs.atlas_entry(mark.key)?;
            let (corner, size) = (entry.texels.min.as_uvec2(), entry.texels.size().as_uvec2());
            let own = || Color::WHITE.with_alpha(mark.color.map_or(1.0, |color| color.a));
            Some(Letter {
                corner: mark.pen + entry.offset,
                texels: [corner.x, corner.y, size.x, size.y],
                color: entry.has_color.then(own).or(mark.color),
            })
        })
    }

    /// The glyphs' images.
    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }
}
