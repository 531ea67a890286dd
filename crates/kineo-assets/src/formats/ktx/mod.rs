//! Reads KTX2 and Basis Universal files.
//!
//! Each is decoded to plain texels, as any image is. The file is kept too, so that the renderer can
//! ask it for the blocks that its GPU takes.

#[cfg_attr(not(feature = "ktx2"), path = "absent.rs")]
mod file;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::file::File;
use crate::formats::readers::Reader;
use crate::texture::Texture;

const KTX2: &[u8] = b"\xabKTX 20\xbb";

/// Whether it begins as a KTX2 file does, or as a Basis file with its header of 77 bytes.
pub(crate) fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(KTX2) || matches!(bytes, [b's', b'B', _, _, 77, 0, ..])
}

/// A GPU's compressed format. Each has blocks of 4×4 texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Blocks {
    Bc1,
    Bc2,
    Bc3,
    Bc6h,
    Bc7,
    Astc,
    Etc2,
}

/// What a texture's file has, besides the texture.
pub struct Container {
    bytes: Arc<[u8]>,
    face: u32,
    offered: &'static [Blocks],
    /// The other five, for the first face of a cube map.
    pub(crate) other_faces: Vec<Arc<Texture>>,
}

impl fmt::Debug for Container {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Container").field("offered", &self.offered).finish_non_exhaustive()
    }
}

impl Container {
    /// The forms that it can take, the best first.
    pub fn offered(&self) -> &[Blocks] {
        self.offered
    }

    /// The file's levels in one of those forms, from the largest down.
    pub fn levels_as(&self, blocks: Blocks) -> Option<Vec<Vec<u8>>> {
        if Reader::Ktx.is_missing() || !self.offered.contains(&blocks) {
            return None;
        }
        File::open(&self.bytes).ok()?.levels_as(self.face, blocks)
    }
}
