//! Glyphs whose outlines are made of squares, which stay sharp only on whole pixels.

use glam::{Vec2, vec2};
use swash::FontRef;
use swash::scale::ScaleContext;
use swash::scale::outline::Outline;
use swash::zeno::{Mask, Point, Verb};

use crate::glyphs::atlas::MAX_IMAGE_SIDE;
use crate::glyphs::raster::GlyphImage;

/// Any other font has a curve or a slope in each of these.
const ROUND_LETTERS: &str = "OS0aes";

/// How far a corner may be off a pixel's, in font sizes: a font's grid seldom divides its em.
const SLACK: f32 = 0.005;

pub fn is_pixel_font(context: &mut ScaleContext, font: FontRef) -> bool {
    let ids = ROUND_LETTERS.chars().map(|letter| font.charmap().map(letter));
    let mut scaler = context.builder(font).build();
    ids.filter(|id| *id != 0).filter_map(|id| scaler.scale_outline(id)).all(|it| is_square(&it))
}

/// Whether all its edges are upright or level.
fn is_square(outline: &Outline) -> bool {
    let verbs = outline.verbs().iter().filter(|verb| **verb != Verb::Close);
    let mut last = Point::default();
    verbs.zip(outline.points()).all(|(verb, &point)| {
        let from = std::mem::replace(&mut last, point);
        *verb == Verb::MoveTo || (*verb == Verb::LineTo && (from.x == point.x || from.y == point.y))
    })
}

/// The image of an unhinted outline, if its squares are whole pixels at this font size. It goes
/// to the pixel that is nearest to `shift`.
pub fn glyph_image(mut outline: Outline, size: f32, shift: f32) -> Option<GlyphImage> {
    let bounds = outline.bounds();
    let corner = vec2(bounds.min.x, -bounds.max.y);
    let extent = vec2(bounds.width(), bounds.height()).round();
    if !is_square(&outline)
        || extent.min_element() < 1.0
        || extent.max_element() > MAX_IMAGE_SIDE as f32
    {
        return None;
    }
    // Outlines come in 64ths of a pixel.
    let slack = (size * SLACK).max(1.0 / 32.0);
    for point in outline.points_mut() {
        let exact = vec2(point.x, -point.y) - corner;
        let whole = Some(exact.round()).filter(|whole| whole.abs_diff_eq(exact, slack))?;
        *point = Point::new(whole.x, whole.y);
    }
    let size = (extent.x as u32, extent.y as u32);
    let (coverage, _) = Mask::new(outline.path()).size(size.0, size.1).render();
    let pixels = coverage.into_iter().map(|share| [255, 255, 255, share]).collect();
    // Rounded apart, so that all the glyphs of a line move as one.
    let offset = (corner + 0.51).floor() + Vec2::X * shift.round();
    Some(GlyphImage { offset, size, pixels, has_color: false })
}
