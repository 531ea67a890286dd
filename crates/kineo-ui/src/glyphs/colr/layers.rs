//! Carries out a colour glyph's steps on pixels.

use glam::{UVec2, Vec2, Vec4, uvec2, vec2};
use skrifa::color::CompositeMode;
use tiny_skia::{BlendMode, FillRule, Mask, Path, Pixmap, PixmapPaint, Transform};

use super::Step;
use super::gradient::Fill;
use crate::glyphs::atlas::MAX_IMAGE_SIDE;
use crate::glyphs::raster::{GlyphError, GlyphImage, with_straight_alpha};
use crate::layout::rect::Rect;

/// How many pixels the steps of one glyph may cover in all. It bounds the time and the memory that
/// thousands of layers take at a giant size.
const MOST_WORK: u64 = 1 << 27;

pub fn bounds_of(path: &Path) -> Rect {
    let bounds = path.bounds();
    Rect { min: vec2(bounds.left(), bounds.top()), max: vec2(bounds.right(), bounds.bottom()) }
}

fn in_whole_pixels(rect: Rect) -> Rect {
    Rect { min: rect.min.floor(), max: rect.max.ceil() }
}

/// What a fill covers.
struct Clip {
    /// In whole pixels.
    rect: Rect,
    /// For each pixel of `rect`; `None` if all are covered, or there are none.
    coverage: Option<Mask>,
}

impl Clip {
    /// The top left corner of each pixel, row by row.
    fn pixels(&self) -> impl Iterator<Item = Vec2> + use<> {
        let (min, UVec2 { x: width, y: height }) = (self.rect.min, self.rect.size().as_uvec2());
        (0..height).flat_map(move |y| (0..width).map(move |x| min + uvec2(x, y).as_vec2()))
    }

    fn index_of(&self, pixel: Vec2) -> usize {
        let inside = (pixel - self.rect.min).as_uvec2();
        (inside.y * self.rect.size().x as u32 + inside.x) as usize
    }

    fn coverage_at(&self, pixel: Vec2) -> u8 {
        let at = |mask: &Mask| mask.data().get(self.index_of(pixel)).copied().unwrap_or(0);
        self.coverage.as_ref().map_or(255, at)
    }

    fn narrowed(&self, path: Option<&Path>) -> Clip {
        let rect = in_whole_pixels(path.map_or(Rect::default(), bounds_of)).within(self.rect);
        let mut clip = Clip { rect, coverage: None };
        if let Some((path, mut mask)) =
            path.zip(Mask::new(rect.size().x as u32, rect.size().y as u32))
        {
            let shift = Transform::from_translate(-rect.min.x, -rect.min.y);
            mask.fill_path(path, FillRule::Winding, true, shift);
            for (share, pixel) in mask.data_mut().iter_mut().zip(clip.pixels()) {
                *share = (u16::from(*share) * u16::from(self.coverage_at(pixel)) / 255) as u8;
            }
            clip.coverage = Some(mask);
        }
        clip
    }
}

/// The image of `steps`, which fill nothing that matters outside `bounds`.
pub fn paint(steps: &[Step], bounds: Rect) -> Result<GlyphImage, GlyphError> {
    let whole = Clip { rect: in_whole_pixels(bounds), coverage: None };
    let UVec2 { x: width, y: height } = whole.rect.size().as_uvec2();
    let blank = || {
        let fits = width.max(height) <= MAX_IMAGE_SIDE;
        fits.then(|| Pixmap::new(width, height)).flatten().ok_or(GlyphError::TooLarge)
    };
    let (mut layer, mut below, mut clips, mut work) = (blank()?, Vec::new(), Vec::new(), 0);
    for step in steps {
        let clip = clips.last().unwrap_or(&whole);
        let mut covered = clip.rect;
        match step {
            Step::Clip(path) => covered = clips.push_mut(clip.narrowed(path.as_ref())).rect,
            Step::Unclip => {
                clips.pop();
                continue;
            }
            Step::Fill(fill) => cover(&mut layer, &whole, clip, fill),
            Step::OpenLayer => {
                below.push(std::mem::replace(&mut layer, blank()?));
                covered = whole.rect;
            }
            Step::MergeLayer(mode) => {
                let under = below.pop().ok_or(GlyphError::Damaged("COLR"))?;
                let top = std::mem::replace(&mut layer, under);
                let paint = PixmapPaint { blend_mode: blend_mode(*mode), ..PixmapPaint::default() };
                layer.draw_pixmap(0, 0, top.as_ref(), &paint, Transform::identity(), None);
                covered = whole.rect;
            }
        }
        work += covered.size().element_product() as u64;
        if work > MOST_WORK {
            return Err(GlyphError::TooLarge);
        }
    }
    let pixels = layer.data().as_chunks().0.iter().copied().map(with_straight_alpha).collect();
    Ok(GlyphImage { offset: whole.rect.min, size: (width, height), pixels, has_color: true })
}

/// Paints `fill` over a layer, whose pixels are those of `whole`.
fn cover(layer: &mut Pixmap, whole: &Clip, clip: &Clip, fill: &Fill) {
    let texels = layer.data_mut().as_chunks_mut::<4>().0;
    for pixel in clip.pixels() {
        let share = clip.coverage_at(pixel);
        if share > 0
            && let Some(color) = fill.color_at(pixel + 0.5)
            && let Some(texel) = texels.get_mut(whole.index_of(pixel))
        {
            let color = color * f32::from(share);
            let mixed = color + Vec4::from(texel.map(f32::from)) * (1.0 - color.w / 255.0);
            *texel = (mixed + 0.5).to_array().map(|channel| channel as u8);
        }
    }
}

fn blend_mode(mode: CompositeMode) -> BlendMode {
    match mode {
        CompositeMode::Src => BlendMode::Source,
        CompositeMode::Dest => BlendMode::Destination,
        CompositeMode::SrcOver => BlendMode::SourceOver,
        CompositeMode::DestOver => BlendMode::DestinationOver,
        CompositeMode::SrcIn => BlendMode::SourceIn,
        CompositeMode::DestIn => BlendMode::DestinationIn,
        CompositeMode::SrcOut => BlendMode::SourceOut,
        CompositeMode::DestOut => BlendMode::DestinationOut,
        CompositeMode::SrcAtop => BlendMode::SourceAtop,
        CompositeMode::DestAtop => BlendMode::DestinationAtop,
        CompositeMode::Xor => BlendMode::Xor,
        CompositeMode::Plus => BlendMode::Plus,
        CompositeMode::Screen => BlendMode::Screen,
        CompositeMode::Overlay => BlendMode::Overlay,
        CompositeMode::Darken => BlendMode::Darken,
        CompositeMode::Lighten => BlendMode::Lighten,
        CompositeMode::ColorDodge => BlendMode::ColorDodge,
        CompositeMode::ColorBurn => BlendMode::ColorBurn,
        CompositeMode::HardLight => BlendMode::HardLight,
        CompositeMode::SoftLight => BlendMode::SoftLight,
        CompositeMode::Difference => BlendMode::Difference,
        CompositeMode::Exclusion => BlendMode::Exclusion,
        CompositeMode::Multiply => BlendMode::Multiply,
        CompositeMode::HslHue => BlendMode::Hue,
        CompositeMode::HslSaturation => BlendMode::Saturation,
        CompositeMode::HslColor => BlendMode::Color,
        CompositeMode::HslLuminosity => BlendMode::Luminosity,
        // The format says so of a mode that it does not have.
        CompositeMode::Clear | CompositeMode::Unknown => BlendMode::Clear,
    }
}
