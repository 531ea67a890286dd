//! The formats that a KTX2 file stores as a GPU takes them: plain texels, and BC1 to BC7.

use std::io::Read;

use half::f16;
use ktx2::{Format, SupercompressionScheme};

use super::{Blocks, Index, garbled, level_size};
use crate::fault::{Fault, Result};
use crate::texture::mipmap::half_texel;

/// How a format's units become texels.
#[derive(Clone, Copy)]
enum Unit {
    /// A texel of so many bytes.
    Bytes(usize, fn(&[u8]) -> [u8; 4]),
    Floats(usize, fn(&[u8]) -> [f32; 4]),
    /// A block of so many bytes, which fills 4×4 texels of four bytes, or of four half floats.
    Block(usize, fn(&[u8], &mut [u8]), &'static [Blocks]),
}

pub(super) struct Stored<'a> {
    index: Index<'a>,
    unit: Unit,
}

impl<'a> Stored<'a> {
    /// `None` for what the transcoder reads: Basis Universal's formats, and ASTC.
    pub fn of(index: Index<'a>) -> Result<Option<Stored<'a>>> {
        let astc = Format::ASTC_4x4_UNORM_BLOCK.value()..=Format::ASTC_12x12_SRGB_BLOCK.value();
        let is_astc = |it: &Format| astc.contains(&it.value()) || it.value() / 1000 == 1_000_066;
        let Some(format) = index.header.format.filter(|it| !is_astc(it)) else {
            return Ok(None);
        };
        let unit = unit_of(format).ok_or_else(|| {
            Fault::unsupported(format!(
                "it is stored as {format:?}; export it as UASTC, ETC1S or BC7"
            ))
        })?;
        Ok(Some(Stored { index, unit }))
    }

    pub fn is_float(&self) -> bool {
        matches!(self.unit, Unit::Floats(..) | Unit::Block(_, _, [Blocks::Bc6h]))
    }

    pub fn offered(&self) -> &'static [Blocks] {
        if let Unit::Block(.., offered) = self.unit { offered } else { &[] }
    }

    fn size(&self, level: u32) -> (usize, usize) {
        let header = self.index.header;
        let (width, height) = level_size((header.pixel_width, header.pixel_height), level);
        (width as usize, height as usize)
    }

    /// One level of one face, in the file's format.
    pub fn bytes(&self, level: u32, face: u32) -> Result<Vec<u8>> {
        let (width, height) = self.size(level);
        let length = match self.unit {
            Unit::Bytes(bytes, _) | Unit::Floats(bytes, _) => {
                width as u64 * height as u64 * bytes as u64
            }
            Unit::Block(bytes, ..) => (width.div_ceil(4) * height.div_ceil(4) * bytes) as u64,
        };
        let data = self.index.levels.get(level as usize).map_or(&[][..], |it| it.0);
        let mut stream: Box<dyn Read> = match self.index.header.supercompression_scheme {
            None => Box::new(data),
            Some(SupercompressionScheme::ZLIB) => Box::new(flate2::read::ZlibDecoder::new(data)),
            Some(SupercompressionScheme::Zstandard) => {
                Box::new(ruzstd::decoding::StreamingDecoder::new(data).map_err(garbled)?)
            }
            Some(other) => {
                return Err(Fault::unsupported(format!(
                    "it is packed by {other:?}; use Zstandard"
                )));
            }
        };
        let mut bytes = Vec::new();
        let earlier_faces = &mut stream.by_ref().take(length * u64::from(face));
        std::io::copy(earlier_faces, &mut std::io::sink()).map_err(garbled)?;
        stream.take(length).read_to_end(&mut bytes).map_err(garbled)?;
        if bytes.len() as u64 == length {
            Ok(bytes)
        } else {
            Err(garbled(format_args!("level {level} is too short")))
        }
    }

    pub fn texels(&self, level: u32, face: u32) -> Result<Vec<u8>> {
        let (bytes, (width, height)) = (self.bytes(level, face)?, self.size(level));
        let (unit, decode) = match self.unit {
            Unit::Bytes(unit, decode) => return Ok(bytes.chunks(unit).flat_map(decode).collect()),
            Unit::Floats(unit, decode) => {
                return Ok(bytes.chunks(unit).map(decode).flat_map(half_texel).collect());
            }
            Unit::Block(unit, decode, _) => (unit, decode),
        };
        let texel = if self.is_float() { 8 } else { 4 };
        let (mut texels, mut decoded) = (vec![0; width * height * texel], vec![0; 16 * texel]);
        for (at, block) in bytes.chunks(unit).enumerate() {
            decode(block, &mut decoded);
            let (left, top) = (at % width.div_ceil(4) * 4, at / width.div_ceil(4) * 4);
            let kept = (width - left).min(4) * texel;
            for (y, row) in (top..height).zip(decoded.chunks(4 * texel)) {
                texels[(y * width + left) * texel..][..kept].copy_from_slice(&row[..kept]);
            }
        }
        Ok(texels)
    }
}

/// One channel is read as gray, and two as a normal map without its z.
fn unit_of(format: Format) -> Option<Unit> {
    use Unit::{Block, Bytes, Floats};
    Some(match format {
        Format::R8_UNORM | Format::R8_SRGB => Bytes(1, |it| [it[0], it[0], it[0], 255]),
        Format::R8G8_UNORM | Format::R8G8_SRGB => Bytes(2, normal),
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => Bytes(3, |it| [it[0], it[1], it[2], 255]),
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => {
            Bytes(4, |it| [it[0], it[1], it[2], it[3]])
        }
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => {
            Bytes(4, |it| [it[2], it[1], it[0], it[3]])
        }
        Format::R16G16B16_SFLOAT => {
            Floats(6, |it| channels(it, |it| f16::from_le_bytes(it).to_f32()))
        }
        Format::R16G16B16A16_SFLOAT => {
            Floats(8, |it| channels(it, |it| f16::from_le_bytes(it).to_f32()))
        }
        Format::R32G32B32_SFLOAT => Floats(12, |it| channels(it, f32::from_le_bytes)),
        Format::R32G32B32A32_SFLOAT => Floats(16, |it| channels(it, f32::from_le_bytes)),
        Format::E5B9G9R9_UFLOAT_PACK32 => Floats(4, shared_exponent),
        Format::BC1_RGB_UNORM_BLOCK
        | Format::BC1_RGB_SRGB_BLOCK
        | Format::BC1_RGBA_UNORM_BLOCK
        | Format::BC1_RGBA_SRGB_BLOCK => {
            Block(8, |it, out| bcdec_rs::bc1(it, out, 16), &[Blocks::Bc1])
        }
        Format::BC2_UNORM_BLOCK | Format::BC2_SRGB_BLOCK => {
            Block(16, |it, out| bcdec_rs::bc2(it, out, 16), &[Blocks::Bc2])
        }
        Format::BC3_UNORM_BLOCK | Format::BC3_SRGB_BLOCK => {
            Block(16, |it, out| bcdec_rs::bc3(it, out, 16), &[Blocks::Bc3])
        }
        Format::BC4_UNORM_BLOCK => Block(8, bc4, &[]),
        Format::BC5_UNORM_BLOCK => Block(16, bc5, &[]),
        Format::BC6H_UFLOAT_BLOCK => Block(16, bc6h, &[Blocks::Bc6h]),
        Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => {
            Block(16, |it, out| bcdec_rs::bc7(it, out, 16), &[Blocks::Bc7])
        }
        _ => return None,
    })
}

fn channels<const N: usize>(bytes: &[u8], read: fn([u8; N]) -> f32) -> [f32; 4] {
    std::array::from_fn(|at| bytes.as_chunks().0.get(at).map_or(1.0, |it| read(*it)))
}

fn shared_exponent(bytes: &[u8]) -> [f32; 4] {
    let word = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    let channel = |shift: u32| libm::ldexpf((word >> shift & 511) as f32, (word >> 27) as i32 - 24);
    [channel(0), channel(9), channel(18), 1.0]
}

fn normal(bytes: &[u8]) -> [u8; 4] {
    let [x, y] = [bytes[0], bytes[1]].map(|it| f32::from(it) / 127.5 - 1.0);
    [bytes[0], bytes[1], ((1.0 - x * x - y * y).max(0.0).sqrt() * 127.5 + 128.0) as u8, 255]
}

fn bc4(block: &[u8], texels: &mut [u8]) {
    let mut grays = [0; 16];
    bcdec_rs::bc4(block, &mut grays, 4, false);
    texels.copy_from_slice(grays.map(|it| [it, it, it, 255]).as_flattened());
}

fn bc5(block: &[u8], texels: &mut [u8]) {
    let mut pairs = [[0; 2]; 16];
    bcdec_rs::bc5(block, pairs.as_flattened_mut(), 8, false);
    texels.copy_from_slice(pairs.map(|it| normal(&it)).as_flattened());
}

fn bc6h(block: &[u8], texels: &mut [u8]) {
    let mut colors = [[0; 3]; 16];
    bcdec_rs::bc6h_half(block, colors.as_flattened_mut(), 12, false);
    texels.copy_from_slice(bytemuck::cast_slice(
        &colors.map(|[r, g, b]| [r, g, b, f16::ONE.to_bits()]),
    ));
}
