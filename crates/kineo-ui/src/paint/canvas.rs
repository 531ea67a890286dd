//! What the renderer is given: quads in painting order, and the textures that they show.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use kineo_assets::Texture;

use crate::Atlas;

/// A painted UI.
#[derive(Debug, Default)]
pub struct Canvas {
    /// All that shows in the window, in painting order.
    pub quads: Vec<Quad>,
    /// The draw calls, which cover `quads` in order.
    pub runs: Vec<Run>,
    /// The glyphs' images.
    pub atlas: Atlas,
    /// Changes when `quads` or `runs` do.
    pub revision: u64,
}

/// One draw call. Boxes and glyphs join any run, so only another image starts a new one.
#[derive(Clone, Debug)]
pub struct Run {
    /// Its part of [`Canvas::quads`].
    pub quads: Range<u32>,
    /// What its [`Quad::IMAGE`] quads show, if it has any.
    pub image: Option<Arc<Texture>>,
}

/// Runs are equal if they show the very same texture, not merely the same texels.
impl PartialEq for Run {
    fn eq(&self, other: &Run) -> bool {
        let address = |run: &Run| run.image.as_ref().map(Arc::as_ptr);
        self.quads == other.quads && address(self) == address(other)
    }
}

/// One rectangle to draw, laid out as the shader reads it. Every number is finite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// Left, top, right and bottom, in whole physical pixels from the window's top left.
    pub rect: [f32; 4],
    /// The same edges in texels of the atlas, or of the run's image.
    pub uv: [f32; 4],
    /// Linear, with straight alpha and the tint multiplied in.
    pub color: [f32; 4],
    /// The border's colour, in the same form.
    pub border_color: [f32; 4],
    /// The edges, as in `rect`, outside which it is not drawn. They lie in the window.
    pub clip: [f32; 4],
    /// The corners' radius in physical pixels, at most half of the shorter side.
    pub radius: f32,
    /// The width of the line just inside the edge, in whole physical pixels.
    pub border: f32,
    /// [`Quad::BOX`], or another of the constants beside it.
    pub kind: u32,
    /// Zero. It brings the size to a multiple of 16 bytes.
    pub pad: u32,
}

impl Quad {
    /// Plain `color`.
    pub const BOX: u32 = 0;
    /// The atlas's sRGB colour and alpha, times the text's `color`. It has a pixel for each texel.
    pub const GLYPH: u32 = 1;
    /// The same for an emoji or an icon, whose `color` is only the tint.
    pub const COLOR_GLYPH: u32 = 2;
    /// The run's image, times `color`.
    pub const IMAGE: u32 = 3;
    /// The same, with each texel a sharp square.
    pub const SHARP_IMAGE: u32 = 4;
}
