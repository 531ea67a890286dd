//! Takes the numbers, texts and pixels of an Aseprite file from its bytes.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::ZlibDecoder;
use glam::{Vec2, vec2};

use crate::fault::{Fault, Result};

/// What is left to read. Numbers are little-endian.
pub(super) struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| Fault::malformed("it is cut short"))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|at| bytes[at]))
    }

    pub fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn word(&mut self) -> Result<u32> {
        self.array().map(u16::from_le_bytes).map(u32::from)
    }

    pub fn short(&mut self) -> Result<i32> {
        self.array().map(i16::from_le_bytes).map(i32::from)
    }

    pub fn dword(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// Two signed numbers of 32 bits.
    pub fn pair(&mut self) -> Result<Vec2> {
        Ok(vec2(self.dword()?.cast_signed() as f32, self.dword()?.cast_signed() as f32))
    }

    pub fn text(&mut self) -> Result<String> {
        let length = self.word()? as usize;
        Ok(String::from_utf8_lossy(self.take(length)?).into())
    }

    /// A frame or a chunk, which starts with its whole length.
    pub fn block(&mut self) -> Result<Bytes<'a>> {
        let length = self.dword()? as usize;
        self.take(length.saturating_sub(4)).map(Bytes)
    }
}

/// Pixels or tile numbers that have not been unpacked.
#[derive(Clone, Copy)]
pub(super) struct Packed<'a> {
    data: &'a [u8],
    is_deflated: bool,
    /// In bytes, once it is unpacked.
    pub length: u64,
}

impl<'a> Packed<'a> {
    pub fn new(data: &'a [u8], is_deflated: bool, length: u64) -> Result<Packed<'a>> {
        if length > data.len() as u64 * if is_deflated { 1032 } else { 1 } {
            return Err(Fault::malformed(format!(
                "it declares {length} bytes of pixels, which its {} bytes cannot hold",
                data.len()
            )));
        }
        Ok(Packed { data, is_deflated, length })
    }

    /// The bytes that unpacking it reads or writes, whichever are more.
    pub fn cost(&self) -> u64 {
        self.length.max(self.data.len() as u64)
    }

    pub fn unpack(&self) -> Result<Cow<'a, [u8]>> {
        if !self.is_deflated {
            return Ok(self.data[..self.length as usize].into());
        }
        let garbled = |_| Fault::malformed("its pixels are cut short or garbled");
        let (mut bytes, mut stream) = (vec![0; self.length as usize], ZlibDecoder::new(self.data));
        // Reading on reaches the checksum.
        stream.read_exact(&mut bytes).and_then(|()| stream.read(&mut [0])).map_err(garbled)?;
        Ok(bytes.into())
    }
}
