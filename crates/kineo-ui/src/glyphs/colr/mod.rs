//! Colour glyphs of COLR version 1.
//!
//! skrifa walks a glyph's paints. They are noted here as steps in pixels, which tells how large the
//! image is, and then `layers` carries those out. `gradient` gives a fill's colour at each pixel.

mod gradient;
mod layers;

use glam::{Affine2, Vec2, vec2};
use kineo_assets::formats::readers::Reader;
use skrifa::color::{Brush, Color, ColorGlyphFormat, ColorPainter, CompositeMode, Transform};
use skrifa::instance::{LocationRef, NormalizedCoord, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::raw::TableProvider;
use skrifa::raw::types::BoundingBox;
use skrifa::{FontRef, GlyphId, MetadataProvider, OutlineGlyphCollection};
use tiny_skia::{Path, PathBuilder};

use self::gradient::Fill;
use crate::glyphs::raster::{GlyphError, GlyphImage};
use crate::layout::rect::Rect;

/// One thing to do, in pixels from the glyph's origin with +y down.
enum Step {
    /// Narrows what fills cover. `None` leaves nothing.
    Clip(Option<Path>),
    Unclip,
    Fill(Fill),
    OpenLayer,
    MergeLayer(CompositeMode),
}

/// A glyph's image at a font size in physical pixels, moved right by `shift`, if the font has it
/// in this format.
pub fn glyph_image(
    font: &FontRef,
    variations: &[i16],
    id: GlyphId,
    size: f32,
    shift: f32,
) -> Result<Option<GlyphImage>, GlyphError> {
    if Reader::ColorFont.is_missing() {
        return Ok(None);
    }
    let glyph = font.color_glyphs().get_with_format(id, ColorGlyphFormat::ColrV1);
    let Some((glyph, head)) = glyph.zip(font.head().ok()) else { return Ok(None) };
    let location = Vec::from_iter(variations.iter().copied().map(NormalizedCoord::from_bits));
    let scale = vec2(1.0, -1.0) * size / f32::from(head.units_per_em());
    let palettes = font.color_palettes();
    let palette = palettes.get(0);
    let mut recorder = Recorder {
        outlines: font.outline_glyphs(),
        location: &location,
        palette: palette.as_ref().map_or(&[], |it| it.colors()),
        transforms: vec![Affine2::from_scale_angle_translation(scale, 0.0, Vec2::X * shift)],
        clips: Vec::new(),
        steps: Vec::new(),
        bounds: None,
        has_color: false,
    };
    glyph.paint(&location[..], &mut recorder).map_err(|_| GlyphError::Damaged("COLR"))?;
    let Some(bounds) = recorder.bounds else { return Ok(None) };
    let glyph_image = layers::paint(&recorder.steps, bounds)?;
    Ok(Some(GlyphImage { has_color: recorder.has_color, ..glyph_image }))
}

struct Recorder<'a> {
    outlines: OutlineGlyphCollection<'a>,
    location: &'a [NormalizedCoord],
    palette: &'a [Color],
    /// From font units to pixels. The first stays.
    transforms: Vec<Affine2>,
    /// The bounds of each clip that is open, within those before it.
    clips: Vec<Rect>,
    steps: Vec<Step>,
    /// Of all that is filled within a clip.
    bounds: Option<Rect>,
    /// Whether it uses any colour but its text's.
    has_color: bool,
}

impl Recorder<'_> {
    fn transform(&self) -> Affine2 {
        self.transforms.last().copied().unwrap_or_default()
    }

    fn clip(&mut self, path: PathBuilder) {
        let [xx, yx, xy, yy, dx, dy] = self.transform().to_cols_array();
        let transform = tiny_skia::Transform::from_row(xx, yx, xy, yy, dx, dy);
        let path = path.finish().and_then(|path| path.transform(transform));
        let own = path.as_ref().map_or(Rect::default(), layers::bounds_of);
        self.clips.push(self.clips.last().map_or(own, |outer| own.within(*outer)));
        self.steps.push(Step::Clip(path));
    }
}

impl ColorPainter for Recorder<'_> {
    fn push_transform(&mut self, Transform { xx, yx, xy, yy, dx, dy }: Transform) {
        let inner = Affine2::from_cols_array(&[xx, yx, xy, yy, dx, dy]);
        self.transforms.push(self.transform() * inner);
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }

    fn push_clip_glyph(&mut self, id: GlyphId) {
        let mut pen = Pen(PathBuilder::new());
        let settings = DrawSettings::unhinted(Size::unscaled(), LocationRef::new(self.location));
        let is_whole = self.outlines.get(id).is_some_and(|it| it.draw(settings, &mut pen).is_ok());
        self.clip(if is_whole { pen.0 } else { PathBuilder::new() });
    }

    fn push_clip_box(&mut self, BoundingBox { x_min, y_min, x_max, y_max }: BoundingBox<f32>) {
        let mut path = PathBuilder::new();
        if let Some(rect) = tiny_skia::Rect::from_ltrb(x_min, y_min, x_max, y_max) {
            path.push_rect(rect);
        }
        self.clip(path);
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
        self.steps.push(Step::Unclip);
    }

    fn fill(&mut self, brush: Brush<'_>) {
        let fill = Fill::new(&brush, self.palette, self.transform());
        self.has_color |= fill.has_color;
        self.steps.push(Step::Fill(fill));
        if let Some(&clip) = self.clips.last().filter(|clip| clip.size().min_element() > 0.0) {
            self.bounds = Some(self.bounds.map_or(clip, |bounds| bounds.around(clip)));
        }
    }

    fn push_layer(&mut self, _: CompositeMode) {
        self.steps.push(Step::OpenLayer);
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        self.steps.push(Step::MergeLayer(mode));
    }
}

struct Pen(PathBuilder);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x0: f32, y0: f32, x: f32, y: f32) {
        self.0.quad_to(x0, y0, x, y);
    }

    fn curve_to(&mut self, x0: f32, y0: f32, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.cubic_to(x0, y0, x1, y1, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
