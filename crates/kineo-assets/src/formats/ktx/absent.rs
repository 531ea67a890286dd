//! Stands in for `file` in a build without the feature `ktx2`. No such file is ever open.

use std::convert::Infallible;

use super::Blocks;
use crate::fault::Result;
use crate::formats::readers::Reader;
use crate::texture::{Encoding, Texture};

pub(crate) struct File<'a> {
    pub size: (u32, u32),
    never: &'a Infallible,
}

impl File<'_> {
    pub fn open(_: &[u8]) -> Result<File<'_>> {
        Err(Reader::Ktx.refusal())
    }

    pub fn levels_as(&self, _: u32, _: Blocks) -> Option<Vec<Vec<u8>>> {
        match *self.never {}
    }

    pub fn unpacked_bytes(&self) -> u64 {
        match *self.never {}
    }

    pub fn decode(&self, _: &str, _: Encoding) -> Result<Texture> {
        match *self.never {}
    }
}
