//! A KTX2 or Basis Universal file that is open. `index` finds its parts, and `stored` has the formats
//! that need no transcoder.

mod index;
mod stored;

use std::fmt;
use std::sync::Arc;

use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use kineo_core::asset::limit::MAX_BYTES;

use self::index::Index;
use self::stored::Stored;
use super::{Blocks, Container, KTX2};
use crate::fault::{Fault, Result};
use crate::formats::image_file::check_size;
use crate::texture::mipmap::{half_texel, read_half, with_mipmaps};
use crate::texture::{Encoding, Texture};

enum Source<'a> {
    Basis(Box<Transcoder<'a>>),
    Stored(Box<Stored<'a>>),
}

/// A file whose header has been read and checked.
pub(crate) struct File<'a> {
    bytes: &'a [u8],
    source: Source<'a>,
    pub size: (u32, u32),
    levels: u32,
    faces: u32,
    /// `None` where the file does not say whether it holds colours.
    encoding: Option<Encoding>,
    /// Whether its rows run from the bottom up.
    is_flipped: bool,
    /// Where each channel comes from, as the letters `rgba01`.
    swizzle: [u8; 4],
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<File<'a>> {
        if !bytes.starts_with(KTX2) {
            return File::of_basis(bytes);
        }
        let index = Index::of(bytes)?;
        let header = index.header;
        let size = (header.pixel_width, header.pixel_height.max(1));
        if header.pixel_depth > 1 || header.layer_count > 1 {
            return Err(Fault::unsupported(
                "it is a 3D texture or an array; export one image, or a cube map",
            ));
        }
        if index.is_premultiplied {
            return Err(Fault::unsupported(
                "its alpha is premultiplied; export it with straight alpha",
            ));
        }
        let (levels, faces) = (header.level_count.max(1), header.face_count);
        check_shape(size, levels, faces)?;
        // No format takes more than 16 bytes for a texel, or has blocks of more than 12×12.
        let most = 16 * u64::from(size.0 + 12) * u64::from(size.1 + 12) * u64::from(faces);
        if index.levels.iter().any(|(_, unpacked)| *unpacked > most.min(MAX_BYTES)) {
            return Err(garbled("a level is larger than its image"));
        }
        let value = |key| index.value(key);
        let is_flipped = value("KTXorientation").is_some_and(|it| it.get(1) == Some(&b'u'));
        let swizzle =
            value("KTXswizzle").and_then(|it| it.first_chunk().copied()).unwrap_or(*b"rgba");
        let encoding = Some(if index.is_srgb { Encoding::Srgb } else { Encoding::Linear });
        let file = match Stored::of(index)? {
            Some(stored) => {
                let encoding = if stored.is_float() { Some(Encoding::Half) } else { encoding };
                let source = Source::Stored(Box::new(stored));
                File { bytes, source, size, levels, faces, encoding, is_flipped, swizzle }
            }
            None => File::of_basis(bytes)?,
        };
        Ok(File { encoding: file.encoding.or(encoding), is_flipped, swizzle, ..file })
    }

    fn of_basis(bytes: &'a [u8]) -> Result<File<'a>> {
        let transcoder =
            Transcoder::new(bytes).map_err(|error| garbled(format_args!("{error:?}")))?;
        let (size, levels, faces) = (
            transcoder.base_dimensions(),
            transcoder.level_count(),
            transcoder.face_count().max(1),
        );
        check_shape(size, levels, faces)?;
        let encoding = (!transcoder.supports(TargetFormat::Rgba32)).then_some(Encoding::Half);
        let source = Source::Basis(Box::new(transcoder));
        Ok(File {
            bytes,
            source,
            size,
            levels,
            faces,
            encoding,
            is_flipped: false,
            swizzle: *b"rgba",
        })
    }

    /// The levels of one face in blocks that are offered, from the largest down.
    pub fn levels_as(&self, face: u32, blocks: Blocks) -> Option<Vec<Vec<u8>>> {
        (0..self.levels).map(|level| self.image(level, face, Some(blocks)).ok()).collect()
    }

    pub fn unpacked_bytes(&self) -> u64 {
        let texel = if self.encoding == Some(Encoding::Half) { 8 } else { 4 };
        u64::from(self.size.0 * self.size.1) * u64::from(self.faces) * texel
    }

    /// Colours are read as the file says that they are encoded. Data is read as it is, whatever the
    /// file says, since tools mark it sRGB unless they are told not to.
    pub fn decode(&self, name: &str, wanted: Encoding) -> Result<Texture> {
        let is_data = wanted == Encoding::Linear && self.encoding != Some(Encoding::Half);
        let encoding = self.encoding.filter(|_| !is_data).unwrap_or(wanted);
        let bytes: Arc<[u8]> = self.bytes.into();
        let face = |face, other_faces| {
            let container =
                Container { bytes: bytes.clone(), face, offered: self.offered(), other_faces };
            Ok(Texture { container: Some(Box::new(container)), ..self.face(name, face, encoding)? })
        };
        let others = (1..self.faces).map(|at| face(at, Vec::new()).map(Arc::new));
        face(0, others.collect::<Result<_>>()?)
    }

    /// With the file's own levels, and then smaller ones that are made from its last.
    fn face(&self, name: &str, face: u32, encoding: Encoding) -> Result<Texture> {
        let texel_bytes = if encoding == Encoding::Half { 8 } else { 4 };
        let decode = |level: u32| {
            let (width, height) = level_size(self.size, level);
            let mut texels = self.image(level, face, None)?;
            if texels.len() != width as usize * height as usize * texel_bytes {
                return Err(garbled(format_args!("level {level} has the wrong size")));
            }
            if self.is_flipped {
                texels = texels.rchunks(width as usize * texel_bytes).flatten().copied().collect();
            }
            self.tidy(&mut texels, encoding);
            Ok(texels)
        };
        let mut levels = (0..self.levels - 1).map(decode).collect::<Result<Vec<_>>>()?;
        let last = self.levels - 1;
        let rest = with_mipmaps(name, level_size(self.size, last), encoding, decode(last)?);
        levels.extend(rest.levels);
        Ok(Texture { size: self.size, levels, ..rest })
    }

    /// Applies the swizzle to bytes, and makes half floats finite.
    fn tidy(&self, texels: &mut [u8], encoding: Encoding) {
        if encoding == Encoding::Half {
            let finite = |texel| read_half(texel).map(|it| if it.is_nan() { 0.0 } else { it });
            texels.as_chunks_mut().0.iter_mut().for_each(|it| *it = half_texel(finite(*it).into()));
        } else if self.swizzle != *b"rgba" {
            for texel in texels.as_chunks_mut::<4>().0 {
                let from = |letter| b"rgba".iter().position(|it| *it == letter).map(|at| texel[at]);
                *texel =
                    self.swizzle.map(|it| from(it).unwrap_or(if it == b'0' { 0 } else { 255 }));
            }
        }
    }

    fn offered(&self) -> &'static [Blocks] {
        match &self.source {
            _ if self.is_flipped || self.swizzle != *b"rgba" => &[],
            Source::Stored(stored) => stored.offered(),
            Source::Basis(_) if self.encoding == Some(Encoding::Half) => &[Blocks::Bc6h],
            Source::Basis(transcoder) => match transcoder.source_format() {
                SourceFormat::Etc1s => &[Blocks::Bc7, Blocks::Etc2, Blocks::Astc],
                _ if transcoder.supports(TargetFormat::Astc4x4Rgba) => {
                    &[Blocks::Astc, Blocks::Bc7, Blocks::Etc2]
                }
                _ => &[Blocks::Bc7, Blocks::Etc2],
            },
        }
    }

    /// One level of one face: in blocks that are offered, or else as texels.
    fn image(&self, level: u32, face: u32, blocks: Option<Blocks>) -> Result<Vec<u8>> {
        let transcoder = match &self.source {
            Source::Stored(stored) if blocks.is_some() => return stored.bytes(level, face),
            Source::Stored(stored) => return stored.texels(level, face),
            Source::Basis(transcoder) => transcoder,
        };
        let target = match blocks {
            None if self.encoding == Some(Encoding::Half) => TargetFormat::RgbaHalf,
            None => TargetFormat::Rgba32,
            Some(Blocks::Astc) => TargetFormat::Astc4x4Rgba,
            Some(Blocks::Etc2) => TargetFormat::Etc2Rgba,
            Some(Blocks::Bc6h) => TargetFormat::Bc6h,
            Some(_) => TargetFormat::Bc7Rgba,
        };
        let info = transcoder.image_level_info(level).ok();
        if info.is_none_or(|it| (it.width, it.height) != level_size(self.size, level)) {
            return Err(garbled(format_args!("level {level} has the wrong size")));
        }
        let image = transcoder.transcode_image(level, 0, face, target, DecodeFlags::NONE);
        image.map_err(|_| garbled(format_args!("level {level} cannot be transcoded")))
    }
}

fn level_size((width, height): (u32, u32), level: u32) -> (u32, u32) {
    ((width >> level).max(1), (height >> level).max(1))
}

fn check_shape(size: (u32, u32), levels: u32, faces: u32) -> Result<()> {
    check_size(size)?;
    if !(1..=size.0.max(size.1).ilog2() + 1).contains(&levels) {
        return Err(garbled(format_args!(
            "{} × {} pixels cannot have {levels} levels",
            size.0, size.1
        )));
    }
    if faces != 1 && (faces != 6 || size.0 != size.1) {
        return Err(garbled(format_args!(
            "it has {faces} faces, and a cube map has six square ones"
        )));
    }
    Ok(())
}

fn garbled(cause: impl fmt::Display) -> Fault {
    Fault::malformed(format!("the KTX2 or Basis image is cut short or garbled: {cause}"))
}
