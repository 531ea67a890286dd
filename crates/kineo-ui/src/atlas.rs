//! The square texture that glyphs' pictures are packed into. What goes in is up to `glyphs`.

use std::fmt;

use etagere::{BucketedAtlasAllocator, size2};
use glam::vec2;

use crate::raster::Picture;
use crate::rect::Rect;

const FIRST_SIDE: u32 = 256;

/// The side past which the atlas does not grow.
pub const MAX_SIDE: u32 = 4096;

/// Empty texels after each picture, so that a filtered sample never reaches its neighbour.
const GUTTER: u32 = 1;

/// The longest side of a picture that an empty atlas can take.
pub const MAX_PICTURE: u32 = MAX_SIDE - GUTTER;

/// The pictures of glyphs, as one texture.
#[derive(Default)]
pub struct Atlas {
    /// Its width and height, up to 4,096. It is 0 until there is a glyph.
    pub side: u32,
    /// Rows from the top, in sRGB with straight alpha.
    pub pixels: Vec<[u8; 4]>,
    /// Changes when `pixels` do.
    pub revision: u64,
    shelves: Option<BucketedAtlasAllocator>,
}

impl Atlas {
    /// Copies a picture in, if there is room, and gives its texels.
    pub(crate) fn insert(&mut self, picture: &Picture) -> Option<Rect> {
        let (width, height) = picture.size;
        let room = size2((width + GUTTER) as i32, (height + GUTTER) as i32);
        let corner = self.shelves.as_mut()?.allocate(room)?.rectangle.min;
        let rows = self.pixels.chunks_exact_mut(self.side as usize).skip(corner.y as usize);
        for (row, source) in rows.zip(picture.pixels.chunks_exact(width as usize)) {
            row[corner.x as usize..][..source.len()].copy_from_slice(source);
        }
        self.revision += 1;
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
        self.revision += 1;
    }

    /// Takes out every picture, and keeps the side.
    pub(crate) fn clear(&mut self) {
        if let Some(shelves) = &mut self.shelves {
            *shelves = BucketedAtlasAllocator::new(shelves.size());
            self.pixels.fill([0; 4]);
            self.revision += 1;
        }
    }
}

impl fmt::Debug for Atlas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Atlas");
        fields.field("side", &self.side).field("revision", &self.revision).finish_non_exhaustive()
    }
}
