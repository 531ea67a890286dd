//! Decoded images, with their mipmaps.
//!
//! `mipmap` makes the smaller levels. `alpha` and `hdr` convert texels to the forms that the
//! renderer filters. The files themselves are read in `formats::image_file`.

use std::sync::Arc;

use crate::formats::ktx::Container;

pub(crate) mod alpha;
pub(crate) mod hdr;
pub(crate) mod mipmap;

/// What a [`Texture`]'s bytes mean. Each has red, green, blue and straight alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Encoding {
    /// A byte a channel, colours in sRGB.
    Srgb,
    /// A byte a channel, linear: normals, roughness and other data.
    Linear,
    /// A finite half float a channel, linear.
    Half,
}

/// An image, ready to upload.
#[derive(Debug)]
pub struct Texture {
    /// The asset that it came from, for messages.
    pub name: String,
    /// Width and height of the first level, each from 1 to 16,384.
    pub size: (u32, u32),
    /// What the bytes mean.
    pub encoding: Encoding,
    /// Each level's rows from the top, unpadded. Sides halve, rounding down, until both are 1.
    /// An image that cameras draw to has none: its texels are on the GPU alone.
    /// In those of [`Encoding::Srgb`], a colour counts for as much as its alpha.
    pub levels: Vec<Vec<u8>>,
    /// The texels of the first level that are too bright for a half float: each one's place, and
    /// its true colour.
    pub clipped: Vec<(u32, [f32; 3])>,
    /// What else its KTX2 or Basis file has, if it came from one.
    pub container: Option<Box<Container>>,
}

impl Texture {
    /// The six faces, if it is the first face of a cube map.
    pub fn cube_faces(self: &Arc<Texture>) -> Option<[Arc<Texture>; 6]> {
        let others = self.container.as_ref()?.other_faces.iter();
        Vec::from_iter([self].into_iter().chain(others).cloned()).try_into().ok()
    }
}
