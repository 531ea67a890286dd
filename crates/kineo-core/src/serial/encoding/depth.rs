//! The limit on nesting, which the encoder and the decoder share so that all that is written can be
//! read, and neither overflows the stack.

use super::{Error, error};

/// Lists, maps, tuples and structs must nest less deeply than this.
const LEVELS: u32 = 1024;
/// So must `Some`s and variants, of which each level may have several.
const WRAPPERS: u32 = 4 * LEVELS;

#[derive(Clone, Copy, Default)]
pub struct Depth {
    levels: u32,
    wrappers: u32,
}

impl Depth {
    /// Inside a list, map, tuple or struct.
    #[inline]
    pub fn in_level(self) -> Result<Depth, Error> {
        Depth { levels: self.levels + 1, ..self }.checked()
    }

    /// Inside a `Some` or a variant.
    #[inline]
    pub fn in_wrapper(self) -> Result<Depth, Error> {
        Depth { wrappers: self.wrappers + 1, ..self }.checked()
    }

    #[inline]
    fn checked(self) -> Result<Depth, Error> {
        if self.levels < LEVELS && self.wrappers < WRAPPERS { Ok(self) } else { Err(too_deep()) }
    }
}

pub fn too_deep() -> Error {
    error("it nests to the limit of 1,024 levels; keep a long chain in a Vec")
}
