//! Turns a text's glyphs into what is drawn: their shadows, their outlines, and then themselves.

use glam::Vec2;
use kineo_core::Color;
use kineo_core::text::Styled;
use kineo_core::text::effects::TextEffects;

use crate::glyphs::raster::GlyphKey;
use crate::layout::rect::Rect;
use crate::text::shaped::Glyph;

/// How far a glyph is taken to reach from its origin, in font sizes, before its image is known.
const REACH: f32 = 4.0;

/// One image to draw.
#[derive(Clone, Copy)]
pub struct Mark {
    pub key: GlyphKey,
    pub pen: Vec2,
    /// `None` for the text's own.
    pub color: Option<Color>,
}

/// How one text is drawn.
pub struct Ink<'a> {
    pub text: Styled<'a>,
    pub effects: TextEffects,
    /// The pixels to one unit of the effects.
    pub scale: f32,
    pub reveal: Option<usize>,
}

impl Ink<'_> {
    /// Adds the marks of glyphs that are moved to `origin`, less those that are far outside `clip`.
    pub fn mark(&self, glyphs: &[Glyph], origin: Vec2, clip: Option<Rect>, marks: &mut Vec<Mark>) {
        let end = self.reveal.map_or(usize::MAX, |letters| self.text.bytes_of(letters));
        let mut add = |origin: Vec2,
                       spread: Option<f32>,
                       color: &dyn Fn(usize) -> Option<Color>| {
            for glyph in glyphs.iter().filter(|glyph| (glyph.byte as usize) < end) {
                let (pen, reach) =
                    (origin + glyph.pen, glyph.key.size() * REACH + spread.unwrap_or(0.0));
                if clip.is_none_or(|it| it.overlaps(Rect { min: pen - reach, max: pen + reach })) {
                    let key = spread.map_or(glyph.key, |spread| glyph.key.silhouette(spread));
                    marks.push(Mark { key, pen, color: color(glyph.byte as usize) });
                }
            }
        };
        let outline = self.effects.outline.filter(|(width, color)| *width > 0.0 && color.a > 0.0);
        let spread = outline.map_or(0.0, |(width, _)| width * self.scale);
        if let Some((offset, color)) = self.effects.shadow.filter(|(_, color)| color.a > 0.0) {
            let offset = (offset * self.scale).clamp(Vec2::splat(-1e6), Vec2::splat(1e6));
            add(origin + offset.round(), Some(spread), &|_| Some(color));
        }
        if let Some((_, color)) = outline {
            add(origin, Some(spread), &|_| Some(color));
        }
        if self.text.runs.is_empty() {
            return add(origin, None, &|_| None);
        }
        let colors: Vec<_> =
            self.text.spans().map(|(bytes, style)| (bytes.end, style.color)).collect();
        add(origin, None, &|byte| colors.get(colors.partition_point(|(end, _)| *end <= byte))?.1);
    }
}
