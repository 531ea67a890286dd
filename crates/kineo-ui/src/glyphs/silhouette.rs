//! A glyph's shape in white and grown all round, for its outline and its shadow.

use glam::{IVec2, ivec2};

use crate::glyphs::atlas::MAX_IMAGE_SIDE;
use crate::glyphs::raster::{GlyphError, GlyphImage};

/// Grows an image by `spread` pixels. One whose pixels are all opaque or clear, as a pixel font's are,
/// grows by whole pixels and keeps its corners.
pub fn of(image: &GlyphImage, spread: f32) -> Result<GlyphImage, GlyphError> {
    let is_square = image.pixels.iter().all(|pixel| matches!(pixel[3], 0 | 255));
    let spread = if is_square && spread > 0.0 { spread.round().max(1.0) } else { spread };
    let (inner, pad) = (ivec2(image.size.0 as i32, image.size.1 as i32), spread.ceil() as i32);
    let size = inner + 2 * pad;
    if size.max_element() > MAX_IMAGE_SIDE as i32 {
        return Err(GlyphError::TooLarge);
    }
    let alpha = |at: IVec2| match at.cmpge(IVec2::ZERO).all() && at.cmplt(inner).all() {
        true => image.pixels[(at.y * inner.x + at.x) as usize][3],
        false => 0,
    };
    let square = |side: IVec2| (0..side.y).flat_map(move |y| (0..side.x).map(move |x| ivec2(x, y)));
    // How far into each pixel around an edge the grown shape reaches, less the edge's own alpha.
    let brush = square(IVec2::splat(2 * pad + 1))
        .map(|at| at - pad)
        .map(|way| (way, if is_square { 0.0 } else { spread - way.as_vec2().length() }));
    let brush: Vec<_> = brush.filter(|(_, reach)| *reach > -1.0).collect();

    let mut pixels: Vec<_> = square(size).map(|at| [255, 255, 255, alpha(at - pad)]).collect();
    for at in square(inner).filter(|at| alpha(*at) > 0 && pad > 0) {
        if IVec2::AXES.into_iter().all(|axis| alpha(at + axis).min(alpha(at - axis)) == 255) {
            continue;
        }
        for (way, reach) in &brush {
            let (to, covered) = (at + *way + pad, (f32::from(alpha(at)) + reach * 255.0) as u8);
            let own = &mut pixels[(to.y * size.x + to.x) as usize][3];
            *own = covered.max(*own);
        }
    }
    let (offset, size) = (image.offset - pad as f32, (size.x as u32, size.y as u32));
    Ok(GlyphImage { offset, size, pixels, has_color: false })
}
