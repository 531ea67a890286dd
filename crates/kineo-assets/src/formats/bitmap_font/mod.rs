//! Fonts whose glyphs are parts of images: BMFont's files, and a `sheet` of equal cells.
//!
//! `bmfont` reads the three forms of those files. `sfnt` then writes the metrics as an OpenType font,
//! so that a bitmap font is shaped, wrapped and fallen back on like any other.

mod bmfont;
mod sfnt;
mod sheet;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use kineo_core::Region;

pub(crate) use self::bmfont::load;
pub(crate) use self::sheet::of_sheet;
use super::font::FontFile;
use crate::fault::{Fault, Result};
use crate::library::decode::extension;
use crate::texture::Texture;

/// The largest font size, and the longest advance, in texels.
const LARGEST: i32 = 1024;

pub(crate) fn is_bmfont(name: &str) -> bool {
    extension(name) == "fnt"
}

/// The images of a bitmap font's glyphs.
#[derive(Debug)]
pub struct Bitmaps {
    /// The font size at which a texel is a pixel.
    pub size: f32,
    /// What the glyphs are cut from.
    pub pages: Vec<Arc<Texture>>,
    /// By their ids.
    pub glyphs: Vec<Bitmap>,
}

/// One glyph's image.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bitmap {
    /// Its place among the pages.
    pub page: usize,
    /// Its texels, which may be none.
    pub region: Region,
    /// From its origin on the baseline to their top left corner; y runs down.
    pub offset: Vec2,
}

/// A bitmap font as a reader finds it. Lengths are texels.
#[derive(Default)]
struct Description {
    size: i32,
    /// From the top of a line to its baseline, and on to its bottom.
    ascent: i32,
    descent: i32,
    pages: Vec<Arc<Texture>>,
    /// Each with its advance.
    glyphs: BTreeMap<char, (Bitmap, i32)>,
    kerning: BTreeMap<(char, char), i32>,
}

impl Description {
    fn into_font(mut self, name: &str) -> Result<FontFile> {
        if self.glyphs.is_empty() {
            return Err(Fault::malformed("the font has no letters"));
        }
        if !(1..=LARGEST).contains(&self.size) {
            let cause = format!("its size is {}, and must be from 1 to {LARGEST}", self.size);
            return Err(Fault::malformed(cause));
        }
        self.glyphs.entry(' ').or_insert((Bitmap::default(), (self.size + 2) / 3));
        if self.glyphs.len() >= usize::from(u16::MAX) {
            return Err(Fault::past_limit("it has more than 65,534 letters"));
        }
        let bytes = sfnt::write(&self).into();
        // Glyph 0 stands for a letter that no font has.
        let unknown = self.glyphs.get(&'?').map_or(Bitmap::default(), |(bitmap, _)| *bitmap);
        let glyphs = [unknown].into_iter().chain(self.glyphs.values().map(|it| it.0)).collect();
        let bitmaps = Some(Bitmaps { size: self.size as f32, pages: self.pages, glyphs });
        Ok(FontFile { name: name.into(), bytes, bitmaps })
    }
}
