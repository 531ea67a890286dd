//! A font from an image whose letters stand in equal cells.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, uvec2, vec2};
use kineo_core::Region;

use super::{Bitmap, Description};
use crate::fault::{Fault, Result};
use crate::formats::font::FontFile;
use crate::texture::{Encoding, Texture};

/// `letters` go on in the next row at a `\n`, or at the image's edge.
pub(crate) fn of_sheet(
    name: &str,
    page: Arc<Texture>,
    letters: &str,
    (width, height): (u32, u32),
) -> Result<FontFile> {
    let (whole, cell) = (UVec2::from(page.size), uvec2(width, height));
    if cell.min_element() == 0 || cell.cmpgt(whole).any() || page.encoding == Encoding::Half {
        let cause = format!("cells of {width}×{height} cannot be cut from it as 8-bit letters");
        return Err(Fault::malformed(cause));
    }
    let (cells, texels) = (whole / cell, page.levels[0].as_chunks::<4>().0);
    let (mut inks, mut next) = (Vec::new(), UVec2::ZERO);
    for letter in letters.chars().filter(|letter| *letter != '\r') {
        if letter == '\n' || next.x == cells.x {
            next = uvec2(0, next.y + 1);
        }
        if letter == '\n' {
            continue;
        } else if next.y >= cells.y {
            let cause = format!("it has {}×{} cells, and none for {letter:?}", cells.x, cells.y);
            return Err(Fault::malformed(cause));
        }
        let corner = next * cell;
        let all = (0..height).flat_map(|y| (0..width).map(move |x| corner + uvec2(x, y)));
        let inked = all.filter(|at| texels[(at.y * whole.x + at.x) as usize][3] > 0);
        let ink = inked.map(|at| (at, at + 1)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        inks.extend(ink.map(|ink| (letter, corner.y, ink)));
        next.x += 1;
    }

    // Most letters stand on the baseline.
    let mut bottoms = BTreeMap::<u32, u32>::new();
    inks.iter().for_each(|(_, top, (_, max))| *bottoms.entry(max.y - top).or_default() += 1);
    let ascent = bottoms.iter().rev().max_by_key(|(_, count)| **count).map_or(height, |it| *it.0);
    let glyphs = inks.into_iter().map(|(letter, top, (min, max))| {
        let region = Region::new(min.x, min.y, max.x - min.x, max.y - min.y);
        let offset = vec2(0.0, (min.y - top) as f32 - ascent as f32);
        (letter, (Bitmap { page: 0, region, offset }, (max.x - min.x + 1) as i32))
    });
    let (size, ascent, glyphs) = (height as i32, ascent as i32, glyphs.collect());
    let font =
        Description { size, ascent, descent: size - ascent, glyphs, ..Description::default() };
    Description { pages: vec![page], ..font }.into_font(name)
}
