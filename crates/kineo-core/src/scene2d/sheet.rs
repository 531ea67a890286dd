//! Parts of an image: regions, sheets of them, and clips that run through a sheet.

use std::ops::Range;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::{Id, Image, Instance2d, Sprite};

/// A rectangle of an image's texels, counted from the top left as paint programs do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Region([u16; 4]);

impl Region {
    /// The region with this top left corner and size. Numbers past 65,535, which no image
    /// reaches, count as that.
    #[inline]
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Region {
        const fn short(texels: u32) -> u16 {
            if texels > u16::MAX as u32 { u16::MAX } else { texels as u16 }
        }
        Region([short(x), short(y), short(width), short(height)])
    }

    /// Left, top, width and height.
    #[inline]
    pub fn to_array(self) -> [u32; 4] {
        self.0.map(u32::from)
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        vec2(self.0[2].into(), self.0[3].into())
    }
}

/// An image that is cut into cells of one size, numbered row by row from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpriteSheet {
    image: Image,
    pub(crate) cell: (u32, u32),
    pub(crate) columns: u32,
    margin: (u32, u32),
    spacing: (u32, u32),
}

impl SpriteSheet {
    /// Cells of `width` × `height` texels, with `columns` of them to a row.
    pub const fn new(image: Image, width: u32, height: u32, columns: u32) -> SpriteSheet {
        SpriteSheet { image, cell: (width, height), columns, margin: (0, 0), spacing: (0, 0) }
    }

    /// The texels to the left of the first column, and above the first row. Default: 0.
    pub const fn with_margin(self, left: u32, top: u32) -> Self {
        SpriteSheet { margin: (left, top), ..self }
    }

    /// The texels between columns, and between rows. Default: 0.
    pub const fn with_spacing(self, x: u32, y: u32) -> Self {
        SpriteSheet { spacing: (x, y), ..self }
    }

    /// Its image.
    pub const fn image(&self) -> Image {
        self.image
    }

    /// The texels of one cell.
    #[inline]
    pub fn region(&self, cell: u32) -> Region {
        let start = |index: u32, size: u32, spacing: u32, margin: u32| {
            index.saturating_mul(size.saturating_add(spacing)).saturating_add(margin)
        };
        let (columns, (width, height)) = (self.columns.max(1), self.cell);
        let x = start(cell % columns, width, self.spacing.0, self.margin.0);
        Region::new(x, start(cell / columns, height, self.spacing.1, self.margin.1), width, height)
    }

    /// A Sprite that shows one cell.
    #[inline]
    pub fn sprite(&self, id: impl Into<Id>, cell: u32) -> Sprite {
        Sprite::new(id, self.image).with_region(self.region(cell))
    }

    /// An instance that shows one cell, for [`Instances2d`](crate::Instances2d) whose template has this
    /// sheet's image.
    #[inline]
    pub fn instance(&self, id: impl Into<Id>, cell: u32) -> Instance2d {
        Instance2d::new(id).with_region(self.region(cell))
    }
}

/// Cells of a [`SpriteSheet`] that are shown one after the other. The Model owns the time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpriteClip {
    first: u32,
    count: u32,
    rate: f32,
    looping: bool,
    ping_pong: bool,
}

impl SpriteClip {
    /// Runs through `cells`, at `rate` of them a second.
    pub const fn new(cells: Range<u32>, rate: f32) -> SpriteClip {
        let count = if cells.end > cells.start { cells.end - cells.start } else { 1 };
        SpriteClip { first: cells.start, count, rate, looping: true, ping_pong: false }
    }

    /// Whether it starts again at its end, rather than hold its last cell. Default: true.
    pub const fn with_looping(self, looping: bool) -> Self {
        SpriteClip { looping, ..self }
    }

    /// Whether it runs back to its first cell after its last. Default: false.
    pub const fn with_ping_pong(self, ping_pong: bool) -> Self {
        SpriteClip { ping_pong, ..self }
    }

    /// How many cells one pass shows. A loop leaves the first cell to the next pass.
    fn length(&self) -> i64 {
        let count = i64::from(self.count.max(1));
        if self.ping_pong { (2 * count - 1 - i64::from(self.looping)).max(1) } else { count }
    }

    /// The cell that it shows `time` seconds after its start.
    pub fn cell(&self, time: f32) -> u32 {
        let (step, length) = ((time * self.rate).floor() as i64, self.length());
        let step = if self.looping { step.rem_euclid(length) } else { step.clamp(0, length - 1) };
        let last = i64::from(self.count.max(1)) - 1;
        self.first.saturating_add((last - (last - step).abs()) as u32)
    }

    /// The seconds that one pass takes.
    pub fn duration(&self) -> f32 {
        self.length() as f32 / self.rate
    }

    /// Whether a clip that does not loop has shown its last cell in full.
    pub fn finished(&self, time: f32) -> bool {
        !self.looping && time >= self.duration()
    }

    pub(crate) fn is_looping(&self) -> bool {
        self.looping
    }

    /// The times in a pass at which it starts to show its cell at `index`.
    pub(crate) fn starts_of(&self, index: u32) -> impl Iterator<Item = f32> {
        let (out, last) = (i64::from(index), i64::from(self.count) - 1);
        let steps = [out, 2 * last - out].into_iter();
        let shown = steps.filter(move |step| out <= last && *step < self.length());
        shown.map(|step| step as f32 / self.rate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_skip_the_margin_and_the_spacing() {
        let sheet =
            SpriteSheet::new(Image::named("a"), 16, 24, 4).with_margin(1, 2).with_spacing(3, 5);
        assert_eq!(sheet.region(0), Region::new(1, 2, 16, 24));
        assert_eq!(sheet.region(6), Region::new(39, 31, 16, 24));
        assert_eq!(sheet.region(u32::MAX).to_array()[1], 65_535);
    }

    #[test]
    fn a_clip_loops_holds_or_runs_back() {
        let cells = |clip: SpriteClip| (0..7).map(|at| clip.cell(at as f32 * 0.25)).collect();
        let clip = SpriteClip::new(4..7, 4.0);
        let once = clip.with_looping(false);
        let shown: [Vec<u32>; 4] =
            [clip, once, clip.with_ping_pong(true), once.with_ping_pong(true)].map(cells);
        assert_eq!(shown[0], [4, 5, 6, 4, 5, 6, 4]);
        assert_eq!(shown[1], [4, 5, 6, 6, 6, 6, 6]);
        assert_eq!(shown[2], [4, 5, 6, 5, 4, 5, 6]);
        assert_eq!(shown[3], [4, 5, 6, 5, 4, 4, 4]);
        assert_eq!((clip.cell(-0.1), once.cell(-0.1), clip.cell(f32::NAN)), (6, 4, 4));
        assert!(once.finished(0.75) && !once.finished(0.74) && !clip.finished(9.0));
    }
}
