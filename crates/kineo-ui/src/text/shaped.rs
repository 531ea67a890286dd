//! One text that has been shaped: its lines at a given width, its glyphs, and places in it.

use std::borrow::Cow;
use std::ops::Range;

use glam::{Vec2, vec2};
use kineo_core::text::{RunStyle, Styled};
use parley::{Affinity, BoundingBox, Cursor, PositionedLayoutItem, Selection};

use crate::glyphs::faces::Faces;
use crate::glyphs::raster::{GlyphKey, SUBPIXELS};
use crate::layout::Widths;
use crate::layout::rect::Rect;
use crate::text::TextAssets;
use crate::text::fonts::{Fonts, Span, TextFormat};

/// Layout's sums may leave a box this much narrower than the text that it was sized for.
const ROUNDING: f32 = 1.0 / 16.0;

/// The width at which a text stays on one line.
pub const ONE_LINE: f32 = f32::INFINITY;

/// The shaper numbers a text's styles in 16 bits. Runs after these keep only their colours.
const MOST_SPANS: usize = 16_000;

/// The sizes that a run's scale can lead to, in pixels.
const SIZES: (f32, f32) = (0.5, 100_000.0);

/// How far above the baseline the middle of a capital is, in font sizes.
const MIDDLE: f32 = 0.35;

/// A glyph at its place.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub key: GlyphKey,
    /// Its origin on the baseline, in whole pixels; the key holds the fraction.
    pub pen: Vec2,
    /// Where its letter starts in the words.
    pub byte: u32,
}

/// The runs of a text that bear on its shape, without their colours.
pub fn shaping_runs(text: Styled<'_>) -> impl Iterator<Item = (Range<usize>, RunStyle)> {
    let runs = text.spans().map(|(bytes, style)| (bytes, RunStyle { color: None, ..style }));
    runs.filter(|(_, style)| *style != RunStyle::default()).take(MOST_SPANS)
}

pub struct Shaped {
    pub words: Box<str>,
    pub runs: Box<[(Range<usize>, RunStyle)]>,
    pub format: TextFormat,
    pub widths: Widths,
    layout: parley::Layout<()>,
    /// For each byte that was shaped, its place in `words`. It is empty if they are the same.
    sources: Box<[u32]>,
    /// For each run, the key of its icon.
    icons: Box<[Option<GlyphKey>]>,
    /// The width at which `layout` is broken into lines.
    broken_at: Option<f32>,
    /// The width that `glyphs` are placed for.
    placed_at: Option<f32>,
    glyphs: Vec<Glyph>,
}

impl Shaped {
    pub fn new(
        text: Styled,
        format: TextFormat,
        fonts: &mut Fonts,
        faces: &mut Faces,
        assets: &dyn TextAssets,
    ) -> Shaped {
        let (printed, sources) = printable(text.words);
        let printed_at = |byte: usize| match &printed {
            Cow::Borrowed(_) => byte,
            Cow::Owned(_) => sources.partition_point(|source| (*source as usize) < byte),
        };
        let runs: Box<[_]> = shaping_runs(text).collect();
        let (spans, icons): (Vec<_>, Vec<_>) = (runs.iter())
            .map(|(bytes, RunStyle { font, scale, icon, .. })| {
                let size = (format.size * scale.unwrap_or(1.0)).clamp(SIZES.0, SIZES.1);
                let icon = icon.map(|icon| faces.icon(icon, size.round().max(1.0), assets));
                let bytes = printed_at(bytes.start)..printed_at(bytes.end);
                (Span { bytes, font: *font, size, icon: icon.map(|it| it.1) }, icon.map(|it| it.0))
            })
            .unzip();
        // A clone has no spare room in its many lists, which is most of what a short label would take.
        let layout = fonts.shape(&printed, &spans, format).clone();
        let content = layout.calculate_content_widths();
        let full = content.max.ceil().max(0.0);
        let wrapped = content.min.ceil().clamp(0.0, full);
        Shaped {
            words: text.words.into(),
            runs,
            format,
            widths: Widths { least: wrapped.min(format.size), wrapped, full },
            layout,
            sources: sources.into(),
            icons: icons.into(),
            broken_at: None,
            placed_at: None,
            glyphs: Vec::new(),
        }
    }

    fn lines(&mut self, width: f32) -> &parley::Layout<()> {
        let before = self.broken_at.replace(width);
        if before != Some(width) {
            self.layout.break_all_lines((width != ONE_LINE).then_some(width + ROUNDING));
        }
        if before.is_none() {
            self.layout = self.layout.clone();
        }
        &self.layout
    }

    /// The height of its lines when they are at most `width` long.
    pub fn height(&mut self, width: f32) -> f32 {
        self.lines(width).height()
    }

    /// Its glyphs in a box of this width, from the box's top left corner.
    pub fn glyphs(&mut self, width: f32, faces: &mut Faces, fonts: &Fonts) -> &[Glyph] {
        if self.placed_at.replace(width) != Some(width) {
            self.lines(width);
            self.place_glyphs(faces, fonts);
        }
        &self.glyphs
    }

    fn place_glyphs(&mut self, faces: &mut Faces, fonts: &Fonts) {
        self.glyphs.clear();
        for line in self.layout.lines() {
            let clusters = line.runs().flat_map(|run| run.visual_clusters());
            let mut starts = clusters.flat_map(|cluster| {
                let start = cluster.text_range().start;
                let source = self.sources.get(start).copied().unwrap_or(start as u32);
                cluster.glyphs().map(move |_| source)
            });
            for item in line.items() {
                match item {
                    PositionedLayoutItem::GlyphRun(run) => {
                        let (face, size) = (faces.of_run(run.run(), fonts), run.run().font_size());
                        self.glyphs.extend(run.positioned_glyphs().map(|glyph| {
                            let x = (glyph.x * SUBPIXELS).round() / SUBPIXELS;
                            let key = GlyphKey::new(face, glyph.id as u16, size, x - x.floor());
                            let (pen, byte) = (vec2(x.floor(), glyph.y.round()), starts.next());
                            Glyph { key, pen, byte: byte.unwrap_or(0) }
                        }));
                    }
                    PositionedLayoutItem::InlineBox(icon) => {
                        let Some(key) = self.icons[icon.id as usize] else { continue };
                        let in_line = line.metrics().baseline - MIDDLE * self.format.size;
                        let top =
                            if icon.height > 0.0 { icon.y } else { in_line - key.size() / 2.0 };
                        let byte = self.runs[icon.id as usize].0.start as u32;
                        self.glyphs.push(Glyph { key, pen: vec2(icon.x, top).round(), byte });
                    }
                }
            }
        }
    }

    fn cursor(&mut self, width: f32, byte: usize) -> Cursor {
        Cursor::from_byte_index(self.lines(width), byte, Affinity::Downstream)
    }

    /// Where the caret stands when it is before this byte. It has no width.
    pub fn caret(&mut self, width: f32, byte: usize) -> Rect {
        rect_of(self.cursor(width, byte).geometry(&self.layout, 0.0))
    }

    /// What some bytes cover: a rectangle for each stretch of each line.
    pub fn cover(&mut self, width: f32, bytes: Range<usize>) -> Vec<Rect> {
        let selection =
            Selection::new(self.cursor(width, bytes.start), self.cursor(width, bytes.end));
        selection.geometry(&self.layout).into_iter().map(|(area, _)| rect_of(area)).collect()
    }

    /// The byte that the caret stands before after a click at this place. Past the end of a line that
    /// wraps, it stays on that line.
    pub fn byte_at(&mut self, width: f32, at: Vec2) -> usize {
        let y = at.y.min(self.height(width) - 0.5).max(0.0);
        let byte = Cursor::from_point(&self.layout, at.x, y).index();
        match self.caret(width, byte).min.y > y + 0.5 {
            true => self.words.floor_char_boundary(byte.saturating_sub(1)),
            false => byte,
        }
    }
}

fn rect_of(BoundingBox { x0, y0, x1, y1 }: BoundingBox) -> Rect {
    Rect { min: vec2(x0 as f32, y0 as f32), max: vec2(x1 as f32, y1 as f32) }
}

/// Makes a tab four spaces, and drops the other control characters that do not end a line. Fonts
/// have no glyphs for them, so each would show as a box. If that changes it, it also gives where each
/// byte came from.
fn printable(text: &str) -> (Cow<'_, str>, Vec<u32>) {
    let is_unprintable = |c: char| c.is_control() && !matches!(c, '\n' | '\r');
    if !text.contains(is_unprintable) {
        return (text.into(), Vec::new());
    }
    let (mut printed, mut sources) = (String::new(), Vec::new());
    for (at, letter) in text.char_indices() {
        match letter {
            '\t' => printed.push_str("    "),
            _ => printed.extend(Some(letter).filter(|letter| !is_unprintable(*letter))),
        }
        sources.resize(printed.len(), at as u32);
    }
    (printed.into(), sources)
}
