//! What the renderer is given of one camera's 2D content.

use std::ops::Range;

use glam::{Mat4, Vec2};
use kineo_core::scene2d::sprite::Text;
use kineo_core::{Blend, Image, Shader};

use super::lights::Lights2d;
use super::quad::{Extra, Quad2d};

/// The most quads that one camera draws. Every GPU can hold these in one buffer.
pub const MOST_QUADS: u32 = 4_000_000;

/// A row of a DrawList2d's `edges`: mostly the two ends of one.
pub type EdgeRow = [f32; 4];

/// The most of those that one camera has. Every GPU can bind these, and a float counts them exactly.
pub const MOST_EDGE_ROWS: usize = 4_000_000;

/// One camera's quads and texts, in painting order. Its points are offsets from `eye`, which keeps
/// their precision far from the origin.
#[derive(Default)]
pub struct DrawList2d {
    /// The point of the plane that offsets are taken from.
    pub eye: Vec2,
    /// From an offset to clip space.
    pub clip: Mat4,
    /// The side of a pixel in world units, where clip space has a w of 1.
    pub pixel: f32,
    /// Whether things stand on whole pixels.
    pub snapped: bool,
    /// The draws, in order.
    pub batches: Vec<Batch2d>,
    /// How many quads it has.
    pub quads: u32,
    /// Its texts.
    pub labels: Vec<Label>,
    /// What its quads refer to. The first holds the defaults.
    pub extras: Vec<Extra>,
    /// The patches of its polygons and polylines, and then the shadows of its lights.
    pub edges: Vec<EdgeRow>,
    /// The lights that reach into view.
    pub lights: Lights2d,
    pub(super) blocks: Vec<Vec<Quad2d>>,
    /// Parts of the blocks, in painting order.
    spans: Vec<(u32, Range<u32>)>,
}

/// All that the quads of one draw have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Style {
    /// What they show; it may not be loaded.
    pub image: Image,
    /// The way that its texels face, if they are lit.
    pub normal_map: Option<Image>,
    /// How much light its texels take, if they are lit.
    pub light_map: Option<Image>,
    /// The game's WGSL, and the images that it is given.
    pub shader: Option<(Shader, [Image; 4])>,
    /// Their light layers, if they are lit.
    pub lit: Option<u32>,
    /// How they are mixed with what is behind.
    pub blend: Blend,
    /// Whether texels run into one another.
    pub smooth: bool,
    /// Whether they are the glyphs of Labels.
    pub text: bool,
    /// Whether they have an alpha cutoff.
    pub cuts: bool,
    /// Whether they are the patches of polygons and polylines.
    pub patches: bool,
    /// Whether their images are cut in nine or repeated.
    pub sliced: bool,
}

impl Style {
    /// Unlit, smooth, and covering what is behind.
    pub fn plain(image: Image) -> Style {
        Style {
            image,
            normal_map: None,
            light_map: None,
            shader: None,
            lit: None,
            blend: Blend::Alpha,
            smooth: true,
            text: false,
            cuts: false,
            patches: false,
            sliced: false,
        }
    }
}

/// One instanced draw.
pub struct Batch2d {
    /// How it is drawn.
    pub style: Style,
    /// Its places among the DrawList2d's quads, or among its labels if it is of texts.
    pub range: Range<u32>,
}

/// A text that may be in view. Its glyphs need fonts, which the stage does without.
#[derive(Clone)]
pub struct Label {
    /// The words, and how they are set.
    pub text: Text,
    /// The point of its box that stands at `pos`, in fractions from the bottom left.
    pub origin: Vec2,
    /// Where it is.
    pub pos: Vec2,
    /// Where one unit along its own x, and along its own y, leads.
    pub axes: [Vec2; 2],
    /// The pixels that one of its own units takes up.
    pub density: f32,
    /// Its colour and its extras.
    pub quad: Quad2d,
    /// Whether its glyphs are set on whole pixels, with no texel running into another.
    pub sharp: bool,
}

impl Label {
    /// Whether it is upright on the screen, and its font size is a whole number of pixels there.
    pub(super) fn fits_pixels(&self, clip: Mat4) -> bool {
        let size = self.text.font_size * self.density;
        let is_upright = |axis: &Vec2| {
            let seen = clip.transform_vector3(axis.extend(0.0)).truncate().abs();
            seen.min_element() <= 1e-4 * seen.max_element()
        };
        (size - size.round()).abs() < 1e-3 && self.axes.iter().all(is_upright)
    }
}

impl DrawList2d {
    /// Its quads, in slices to be laid end to end.
    pub fn slices(&self) -> impl Iterator<Item = &[Quad2d]> + Clone {
        self.spans.iter().map(|(block, range)| {
            &self.blocks[*block as usize][range.start as usize..range.end as usize]
        })
    }

    pub(super) fn clear(&mut self) {
        self.batches.clear();
        self.labels.clear();
        self.spans.clear();
        self.edges.clear();
        self.extras.clear();
        self.extras.push(Extra::PLAIN);
        self.quads = 0;
    }

    /// Returns whether there was room for them all.
    pub(super) fn add_quads(&mut self, style: &Style, block: u32, range: Range<u32>) -> bool {
        let count = (range.end - range.start).min(MOST_QUADS - self.quads);
        if count > 0 {
            match self.spans.last_mut() {
                Some((last, span)) if *last == block && span.end == range.start => {
                    span.end += count
                }
                _ => self.spans.push((block, range.start..range.start + count)),
            }
            self.add_batch(style, self.quads..self.quads + count);
            self.quads += count;
        }
        range.start + count == range.end
    }

    pub(super) fn add_labels(&mut self, style: &Style, labels: &[Label]) {
        let start = self.labels.len() as u32;
        self.labels.extend_from_slice(labels);
        self.add_batch(style, start..self.labels.len() as u32);
    }

    fn add_batch(&mut self, style: &Style, range: Range<u32>) {
        match self.batches.last_mut() {
            Some(last) if last.style == *style => last.range.end = range.end,
            _ => self.batches.push(Batch2d { style: *style, range }),
        }
    }
}
