//! Decodes PNG, JPEG, WebP, BMP, TGA and Radiance HDR files, known by their contents. It passes KTX2
//! and Basis files on to `ktx`.

use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, Limits};
use kineo_core::AssetErrorKind;
use kineo_core::asset::limit::MAX_BYTES;

use crate::fault::{Fault, Result};
use crate::formats::ktx;
use crate::formats::readers::{Reader, built};
use crate::formats::unsupported::Foreign;
use crate::texture::mipmap::with_mipmaps;
use crate::texture::{Encoding, Texture};

pub(crate) const LONGEST_SIDE: u32 = 16_384;

/// The bytes that a PNG's decoder may take beside the pixels and the file's own chunks. It unpacks
/// a colour profile, which nothing here reads.
const MOST_PNG_EXTRAS: u64 = 8 << 20;

enum Decoder<'a> {
    Plain(Box<dyn ImageDecoder + 'a>),
    Ktx(ktx::File<'a>),
}

/// An image whose header has been read and checked, and whose pixels have not.
pub(crate) struct Picture<'a> {
    decoder: Decoder<'a>,
    format: &'static str,
    /// How its pixels are turned as they are decoded.
    orientation: Orientation,
    /// Whether the file has more frames than the one that is decoded.
    pub is_animated: bool,
}

impl<'a> Picture<'a> {
    /// As it is stored, which is how glTF and Tiled take an image, whatever its EXIF data says.
    pub fn open(bytes: &'a [u8]) -> Result<Picture<'a>> {
        fn boxed<'a>(decoder: impl ImageDecoder + 'a) -> Box<dyn ImageDecoder + 'a> {
            Box::new(decoder)
        }
        let orientation = Orientation::NoTransforms;
        if ktx::has_signature(bytes) {
            if Reader::Ktx.is_missing() {
                return Err(Reader::Ktx.refusal());
            }
            let decoder = Decoder::Ktx(ktx::File::open(bytes)?);
            return Picture { decoder, format: "KTX2", orientation, is_animated: false }
                .within_limit();
        }
        let (reader, mut is_animated) = (Cursor::new(bytes), false);
        // The middle number is the most pixels that a byte of the format can stand for: for PNG
        // one bit each, deflated 1,032 to 1; for BMP, two bytes end a row. Lossless WebP has no
        // such bound.
        let (format, density, decoder) = match bytes {
            [0x89, b'P', b'N', b'G', ..] => {
                let mut limits = Limits::no_limits();
                // A chunk of text counts twice in a buffer that doubles, and again once parsed.
                limits.max_alloc = Some(3 * bytes.len() as u64 + MOST_PNG_EXTRAS);
                let decoder = PngDecoder::with_limits(reader, limits);
                is_animated = decoder.as_ref().is_ok_and(|it| it.is_apng().unwrap_or(false));
                ("PNG", 8 * 1032_u64, decoder.map(boxed))
            }
            _ if !is_photo(bytes) => return Err(unknown_format(bytes)),
            _ if Reader::Photo.is_missing() => return Err(Reader::Photo.refusal()),
            [0xff, 0xd8, ..] if !jpeg_ends(bytes) => {
                return Err(Fault::malformed("the JPEG image is cut short"));
            }
            [0xff, 0xd8, ..] => built!("jpeg", {
                ("JPEG", 1024, image::codecs::jpeg::JpegDecoder::new(reader).map(boxed))
            }),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => built!("webp", {
                let decoder = image::codecs::webp::WebPDecoder::new(reader);
                is_animated = decoder.as_ref().is_ok_and(|it| it.has_animation());
                ("WebP", u64::MAX, decoder.map(boxed))
            }),
            [b'B', b'M', ..] => built!("bmp", {
                ("BMP", 8192, image::codecs::bmp::BmpDecoder::new(reader).map(boxed))
            }),
            [b'#', b'?', ..] => built!("hdr", {
                ("HDR", 2048, image::codecs::hdr::HdrDecoder::new_nonstrict(reader).map(boxed))
            }),
            _ => built!("tga", {
                ("TGA", 64, image::codecs::tga::TgaDecoder::new(reader).map(boxed))
            }),
        };
        let decoder = decoder.map_err(|error| broken(format, &error))?;
        let (width, height) = decoder.dimensions();
        check_size((width, height))?;
        if u64::from(width * height) > density.saturating_mul(bytes.len() as u64) {
            return Err(Fault::malformed(format!(
                "the {format} image declares {width} × {height} pixels, \
                 which its {} bytes cannot hold",
                bytes.len()
            )));
        }
        Picture { decoder: Decoder::Plain(decoder), format, orientation, is_animated }
            .within_limit()
    }

    fn within_limit(self) -> Result<Picture<'a>> {
        let bytes = match &self.decoder {
            Decoder::Plain(decoder) => decoder.total_bytes(),
            Decoder::Ktx(file) => file.unpacked_bytes(),
        };
        if bytes > MAX_BYTES { Err(Fault::past_limit("the image unpacks to")) } else { Ok(self) }
    }

    /// Whether its EXIF data says to turn or mirror it.
    pub fn is_askew(&mut self) -> bool {
        self.exif_orientation() != Orientation::NoTransforms
    }

    /// As a viewer shows it.
    pub fn upright(mut self) -> Picture<'a> {
        Picture { orientation: self.exif_orientation(), ..self }
    }

    /// EXIF data that cannot be read turns nothing.
    fn exif_orientation(&mut self) -> Orientation {
        let Decoder::Plain(decoder) = &mut self.decoder else { return Orientation::NoTransforms };
        let exif = decoder.exif_metadata().ok().flatten().unwrap_or_default();
        // Some tools copy JPEG's header into a WebP or a PNG with the data.
        let exif = exif.strip_prefix(b"Exif\0\0").unwrap_or(&exif);
        Orientation::from_exif_chunk(exif).unwrap_or(Orientation::NoTransforms)
    }

    /// Its width and height.
    pub fn size(&self) -> (u32, u32) {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let (width, height) = match &self.decoder {
            Decoder::Plain(decoder) => decoder.dimensions(),
            Decoder::Ktx(file) => file.size,
        };
        match self.orientation {
            Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => (height, width),
            _ => (width, height),
        }
    }

    /// How many bytes its pixels take once they are decoded.
    pub fn unpacked_bytes(&self) -> u64 {
        let (width, height) = self.size();
        match &self.decoder {
            Decoder::Plain(decoder) => decoder.total_bytes().max(u64::from(width * height) * 4),
            Decoder::Ktx(file) => file.unpacked_bytes(),
        }
    }

    /// An HDR image is [`Encoding::Half`], whatever `encoding` is.
    pub fn decode(self, name: &str, encoding: Encoding) -> Result<Texture> {
        let size = self.size();
        let mut decoded = match self.decoder {
            Decoder::Plain(decoder) => DynamicImage::from_decoder(decoder),
            Decoder::Ktx(_) if Reader::Ktx.is_missing() => return Err(Reader::Ktx.refusal()),
            Decoder::Ktx(file) => return file.decode(name, encoding),
        };
        decoded.iter_mut().for_each(|pixels| pixels.apply_orientation(self.orientation));
        let (encoding, texels) = match decoded.map_err(|error| broken(self.format, &error))? {
            DynamicImage::ImageRgb32F(pixels) => {
                return Ok(crate::texture::hdr::texture(name, size, pixels.as_chunks().0));
            }
            pixels => (encoding, pixels.into_rgba8().into_raw()),
        };
        Ok(with_mipmaps(name, size, encoding, texels))
    }
}

/// Whether it begins as one of the formats other than PNG does.
pub(crate) fn is_photo(bytes: &[u8]) -> bool {
    let is_webp = bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP");
    is_webp
        || is_tga(bytes)
        || [b"\xff\xd8", b"BM", b"#?"].iter().any(|start| bytes.starts_with(*start))
}

/// The format has no signature, so it is known by the few values that its header can have.
fn is_tga(bytes: &[u8]) -> bool {
    let has_kind = matches!(bytes, [_, 1, 1 | 9, ..] | [_, 0, 2 | 3 | 10 | 11, ..]);
    has_kind && matches!(bytes.get(16..18), Some([8 | 15 | 16 | 24 | 32, 0..64]))
}

pub(crate) fn check_size((width, height): (u32, u32)) -> Result<()> {
    let size = format!("the image is {width} × {height} pixels");
    if width.max(height) > LONGEST_SIDE {
        let cause = format!("{size}, and the limit is {LONGEST_SIDE} a side; scale it down");
        return Err(Fault::new(AssetErrorKind::TooLarge, cause));
    }
    if width.min(height) == 0 {
        return Err(Fault::malformed(format!("{size}, and needs at least one")));
    }
    Ok(())
}

/// Whether an end marker follows the first scan. The decoder would fill in a cut file with gray.
fn jpeg_ends(bytes: &[u8]) -> bool {
    // Segments are skipped whole, since a thumbnail in one has an end marker of its own.
    let mut rest = &bytes[2..];
    while let [0xff, marker @ 0xc0..=0xfe, high, low, ..] = *rest
        && marker != 0xda
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == [0xff, 0xd9])
}

fn broken(format: &str, error: &ImageError) -> Fault {
    let detail = std::error::Error::source(error).map_or(error.to_string(), |it| it.to_string());
    let detail = detail.trim();
    match error {
        ImageError::Unsupported(_) => Fault::unsupported(format!("the {format} image: {detail}")),
        ImageError::IoError(_) => Fault::malformed(format!("the {format} image is cut short")),
        _ => Fault::malformed(format!("the {format} image is cut short or garbled: {detail}")),
    }
}

fn unknown_format(bytes: &[u8]) -> Fault {
    if super::aseprite::has_signature(bytes) {
        return Fault::unsupported("it is in Aseprite format; rename it to .aseprite");
    }
    let unknown = || Fault::malformed("it is not a PNG, JPEG, WebP, BMP, TGA, HDR or KTX2 image");
    Foreign::of_contents(bytes).map_or_else(unknown, Foreign::fault)
}
