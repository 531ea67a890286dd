//! The common formats that kineo does not read, so that a message can name one and the way out.

use std::fmt;

use crate::fault::Fault;
use crate::library::decode::extension;

/// A format of art that is not read. Displayed, it gives its name and what to do instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Foreign {
    name: &'static str,
    advice: &'static str,
}

const IMAGE: &str = "save it as PNG, JPEG, WebP, TGA or KTX2";
const BRIGHT_IMAGE: &str = "save it as Radiance HDR, or as PNG";
const SHEET: &str = "export it as a PNG sprite sheet";
const FONT: &str = "convert it to TTF or OTF";
const SOUND: &str = "save it as Ogg Vorbis, WAV, FLAC or MP3";
const SCORE: &str = "render it to Ogg Vorbis, WAV, FLAC or MP3";
const MODEL: &str = "export it as glTF 2.0 (.glb)";
const MAP: &str = "export it as a Tiled map (.tmx or .tmj)";

/// A format's name, its extensions, the ways in which its files start, and the way out.
type Row = (&'static str, &'static [&'static str], &'static [&'static [u8]], &'static str);

const FORMATS: &[Row] = &[
    ("GIF", &["gif"], &[b"GIF8"], IMAGE),
    ("TIFF", &["tif", "tiff"], &[b"II*\0", b"MM\0*"], IMAGE),
    ("Photoshop PSD", &["psd", "psb"], &[b"8BPS"], IMAGE),
    ("GIMP XCF", &["xcf"], &[b"gimp xcf"], IMAGE),
    ("Krita", &["kra"], &[], IMAGE),
    ("OpenRaster", &["ora"], &[], IMAGE),
    ("SVG", &["svg", "svgz"], &[b"<svg"], IMAGE),
    ("DDS", &["dds"], &[b"DDS "], IMAGE),
    ("KTX", &["ktx"], &[b"\xabKTX 11"], IMAGE),
    ("AVIF", &["avif"], &[b"????ftypavi"], IMAGE),
    ("HEIC", &["heic", "heif"], &[b"????ftyphei", b"????ftypmif1"], IMAGE),
    ("JPEG XL", &["jxl"], &[b"\xff\x0a", b"????JXL "], IMAGE),
    ("JPEG 2000", &["jp2", "j2k"], &[b"????jP  "], IMAGE),
    ("QOI", &["qoi"], &[b"qoif"], IMAGE),
    ("ICO", &["ico", "cur"], &[], IMAGE),
    ("PCX", &["pcx"], &[], IMAGE),
    ("Netpbm", &["pbm", "pgm", "ppm", "pnm"], &[], IMAGE),
    ("OpenEXR", &["exr"], &[b"v/1\x01"], BRIGHT_IMAGE),
    ("Adobe swatch", &[], &[b"ASEF"], "give it another extension than .ase, to load it as data"),
    ("APNG", &["apng"], &[], SHEET),
    ("JFIF", &["jfif", "jpe"], &[], "rename it to .jpg"),
    ("WOFF", &["woff"], &[b"wOFF"], FONT),
    ("WOFF2", &["woff2"], &[b"wOF2"], FONT),
    ("Embedded OpenType", &["eot"], &[], FONT),
    ("Type 1", &["pfa", "pfb"], &[], FONT),
    ("bitmap font", &["fon", "bdf", "pcf"], &[], "convert it to TTF, or to BMFont's .fnt"),
    ("M4A", &["m4a", "m4b"], &[b"????ftypM4A"], SOUND),
    ("AAC", &["aac"], &[], SOUND),
    ("MP4", &["mp4"], &[], SOUND),
    ("WebM", &["webm", "weba"], &[], SOUND),
    ("AIFF", &["aif", "aiff", "aifc"], &[b"FORM????AIF"], SOUND),
    ("Core Audio CAF", &["caf"], &[b"caff"], SOUND),
    ("WMA", &["wma"], &[], SOUND),
    ("Ogg audio", &["oga"], &[], "if it is Vorbis or Opus, rename it to .ogg"),
    ("MIDI", &["mid", "midi"], &[b"MThd"], SCORE),
    ("tracker module", &["mod", "xm", "it", "s3m"], &[], SCORE),
    ("Blender", &["blend"], &[b"BLENDER"], MODEL),
    ("COLLADA", &["dae"], &[], MODEL),
    ("PLY", &["ply"], &[b"ply\n", b"ply\r"], MODEL),
    ("STL", &["stl"], &[], MODEL),
    ("3DS", &["3ds"], &[], MODEL),
    ("3ds Max", &["max"], &[], MODEL),
    ("Maya", &["ma", "mb"], &[], MODEL),
    ("USD", &["usd", "usda", "usdc", "usdz"], &[b"PXR-USDC", b"#usda"], MODEL),
    ("MagicaVoxel", &["vox"], &[b"VOX "], MODEL),
    ("Blockbench", &["bbmodel"], &[], MODEL),
    ("VRM", &["vrm"], &[], MODEL),
    ("Ogmo", &["ogmo", "oel"], &[], MAP),
];

impl Foreign {
    /// The one that a file of this name is in, by its extension in any letter case.
    pub fn of(name: &str) -> Option<Foreign> {
        let extension = extension(name);
        let format = FORMATS.iter().find(|format| format.1.contains(&extension.as_str()));
        format.map(|&(name, .., advice)| Foreign { name, advice })
    }

    /// The one that a file with these contents is in. In a signature, `?` is any byte.
    pub(crate) fn of_contents(bytes: &[u8]) -> Option<Foreign> {
        let starts_with = |start: &&[u8]| {
            start.len() <= bytes.len()
                && start.iter().zip(bytes).all(|(wanted, byte)| wanted == byte || *wanted == b'?')
        };
        let format = FORMATS.iter().find(|format| format.2.iter().any(starts_with));
        format.map(|&(name, .., advice)| Foreign { name, advice })
    }

    pub(crate) fn fault(self) -> Fault {
        Fault::unsupported(self.to_string())
    }
}

impl fmt::Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it is in {} format, which kineo does not read; {}", self.name, self.advice)
    }
}
