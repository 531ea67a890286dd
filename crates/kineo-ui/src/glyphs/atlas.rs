//! The square texture that glyphs' images are packed into. What goes in is up to `glyphs`.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use etagere::{BucketedAtlasAllocator, size2};
use glam::vec2;

use crate::glyphs::raster::GlyphImage;
use crate::layout::rect::Rect;

const FIRST_SIDE: u32 = 256;

/// The side past which the atlas does not grow.
pub const MAX_SIDE: u32 = 4096;

/// Empty texels after each image, so that a filtered sample never reaches its neighbour.
const GUTTER: u32 = 1;

/// The longest side of an image that an empty atlas can take.
pub const MAX_IMAGE_SIDE: u32 = MAX_SIDE - GUTTER;

/// The images of glyphs, as one texture.
#[derive(Default)]
pub struct Atlas {
    /// Its width and height, up to 4,096. It is 0 until there is a glyph.
    pub side: u32,
    /// Rows from the top, in sRGB with straight alpha.
    pub pixels: Vec<[u8; 4]>,
    /// Changes when `pixels` do.
    pub revision: u64,
    shelves: Option<BucketedAtlasAllocator>,
    /// For each row, the revision at which it was last written to.
    written: Vec<u64>,
    /// Another from each time that all rows change.
    edition: Option<Arc<()>>,
}

/// An [`Atlas`] at one moment.
pub struct AtlasState(Option<Arc<()>>, u64);

impl Atlas {
    /// What it is now, to be compared with later.
    pub fn state(&self) -> AtlasState {
        AtlasState(self.edition.clone(), self.revision)
    }

    /// The rows that may differ from those of an earlier state, of this or any Atlas.
    pub fn rows_since(&self, AtlasState(edition, revision): &AtlasState) -> Range<u32> {
        if edition.as_ref().map(Arc::as_ptr) != self.edition.as_ref().map(Arc::as_ptr) {
            return 0..self.side;
        }
        let rows = if *revision == self.revision { &[][..] } else { &self.written };
        let first = rows.iter().position(|written| written > revision);
        let last = rows.iter().rposition(|written| written > revision);
        first.zip(last).map_or(0..0, |(first, last)| first as u32..last as u32 + 1)
    }

    fn start_edition(&mut self) {
        (self.revision, self.edition) = (self.revision + 1, Some(Arc::default()));
        self.written.resize(self.side as usize, 0);
    }

    /// Copies an image in, if there is room, and gives its texels.
    pub(crate) fn insert(&mut self, glyph_image: &GlyphImage) -> Option<Rect> {
        let (width, height) = glyph_image.size;
        let room = size2((width + GUTTER) as i32, (height + GUTTER) as i32);
        let corner = self.shelves.as_mut()?.allocate(room)?.rectangle.min;
        let rows = self.pixels.chunks_exact_mut(self.side as usize).skip(corner.y as usize);
        for (row, source) in rows.zip(glyph_image.pixels.chunks_exact(width as usize)) {
            row[corner.x as usize..][..source.len()].copy_from_slice(source);
        }
        self.revision += 1;
        self.written[corner.y as usize..][..height as usize].fill(self.revision);
        Some(Rect::new(vec2(corner.x as f32, corner.y as f32), vec2(width as f32, height as f32)))
    }

    /// Doubles the side. Pictures keep their texels.
    pub(crate) fn grow(&mut self) {
        let side = (self.side * 2).max(FIRST_SIDE);
        let mut pixels = vec![[0; 4]; (side * side) as usize];
        let size = size2(side as i32, side as i32);
        if let Some(shelves) = &mut self.shelves {
            shelves.grow(size);
            let rows = pixels.chunks_exact_mut(side as usize);
            for (row, old) in rows.zip(self.pixels.chunks_exact(self.side as usize)) {
                row[..old.len()].copy_from_slice(old);
            }
        } else {
            self.shelves = Some(BucketedAtlasAllocator::new(size));
        }
        (self.side, self.pixels) = (side, pixels);
        self.start_edition();
    }

    /// Takes out every image, and keeps the side.
    pub(crate) fn clear(&mut self) {
        if let Some(shelves) = &mut self.shelves {
            *shelves = BucketedAtlasAllocator::new(shelves.size());
            self.pixels.fill([0; 4]);
            self.start_edition();
        }
    }
}

impl fmt::Debug for Atlas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Atlas");
        fields.field("side", &self.side).field("revision", &self.revision).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copying_the_rows_that_changed_keeps_a_copy_true() {
        let (mut atlas, mut copy, mut copied) = (Atlas::default(), Vec::new(), 0);
        let mut state = Atlas::default().state();
        for number in 1..=200 {
            let (side, offset) = (u32::from(number % 40 + 1), glam::Vec2::ZERO);
            let pixels = vec![[number; 4]; (side * side) as usize];
            if number == 150 {
                atlas.clear();
            }
            if atlas
                .insert(&GlyphImage { offset, size: (side, side), pixels, has_color: true })
                .is_none()
            {
                atlas.grow();
            }
            if number % 3 == 0 {
                let rows = atlas.rows_since(&std::mem::replace(&mut state, atlas.state()));
                let texels = (rows.start * atlas.side) as usize..(rows.end * atlas.side) as usize;
                copy.resize(atlas.pixels.len(), [0; 4]);
                copy[texels.clone()].copy_from_slice(&atlas.pixels[texels]);
                assert!(copy == atlas.pixels && atlas.rows_since(&state).is_empty());
                copied += rows.len();
            }
        }
        assert!(copied < 66 * 128, "{copied}");
    }
}
