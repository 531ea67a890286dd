//! The large readers, which a web build leaves out if none of the game's files needs them.

use crate::Format;
use crate::fault::Fault;

/// `kineo ship` sets this for the compiler, to the bits of the readers that the game needs. Without it,
/// a build has them all.
pub const VARIABLE: &str = "KINEO_READERS";

const BUILT: u32 = match option_env!("KINEO_READERS") {
    Some(bits) => match u32::from_str_radix(bits, 10) {
        Ok(bits) => bits,
        Err(_) => panic!("KINEO_READERS must be a number"),
    },
    None => u32::MAX,
};

/// A reader, as a bit.
#[derive(Clone, Copy)]
pub enum Reader {
    /// glTF.
    Model = 1,
    /// Each kind of image but PNG.
    Photo = 2,
    /// Scene files.
    Scene = 4,
    /// The checker of WGSL.
    Shader = 8,
    /// Tiled's maps and tilesets.
    Tiled = 16,
    /// Ogg Vorbis and MP3.
    LossySound = 32,
    /// The painter of glyphs in COLR version 1.
    ColorFont = 64,
    /// What makes the levels of detail of a model, or of a mesh that the game makes.
    Simplifier = 128,
    /// Aseprite's files and sheets.
    Aseprite = 256,
    /// LDtk's projects and Tiled's worlds.
    World = 512,
    /// Ogg Opus.
    Opus = 1024,
    /// BMFont's files.
    BitmapFont = 2048,
    /// The checker of Fluent's files.
    Fluent = 4096,
    /// FBX.
    Fbx = 8192,
    /// OBJ.
    Obj = 16384,
    /// KTX2 and Basis Universal.
    Ktx = 32768,
}

impl Reader {
    /// Test this right before each call of the reader, so that the linker can drop it.
    #[inline(always)]
    pub fn is_missing(self) -> bool {
        BUILT & self as u32 == 0
    }
}

pub(crate) fn missing() -> Fault {
    Fault::unsupported(
        "this build cannot read its format, as the game was shipped with no such file; put one \
         among the game's assets, and ship it again",
    )
}

/// The bits of the readers that a file of this name and these contents may need.
pub fn needed_by(name: &str, bytes: &[u8]) -> u32 {
    let by_name = match Format::of(name) {
        Format::Model => {
            super::model::reader_of(name) as u32 | Reader::Photo as u32 | Reader::Simplifier as u32
        }
        Format::Sound if !is_plain_sound(bytes) => super::sound::readers_of(bytes),
        Format::Font if bytes.windows(4).any(|tag| tag == b"COLR") => Reader::ColorFont as u32,
        Format::Font if super::bitmap_font::is_bmfont(name) => Reader::BitmapFont as u32,
        Format::Data if kineo_core::text::fluent::is_fluent(name) => Reader::Fluent as u32,
        Format::Shader => Reader::Shader as u32,
        Format::TiledMap | Format::Tileset => Reader::Tiled as u32,
        Format::TiledWorld => Reader::Tiled as u32 | Reader::World as u32,
        Format::Ldtk => Reader::World as u32,
        Format::Aseprite => Reader::Aseprite as u32,
        Format::Scene => Reader::Scene as u32,
        _ if Format::may_be_scene(name) && is_sheet(bytes) => Reader::Aseprite as u32,
        _ if Format::may_be_scene(name) => Reader::Scene as u32 | Reader::Tiled as u32,
        _ => 0,
    };
    // An image is known by its contents, and a map may name one that has any extension.
    let holds = |word: &[u8]| bytes.windows(word.len()).any(|it| it == word);
    let is_ktx = super::ktx::has_signature(bytes)
        || (Format::of(name) == Format::Model
            && (holds(b"KHR_texture_basisu") || holds(b"\xabKTX 20")));
    let by_contents = [(super::image_file::is_photo(bytes), Reader::Photo), (is_ktx, Reader::Ktx)];
    by_contents.into_iter().filter(|it| it.0).fold(by_name, |bits, it| bits | it.1 as u32)
}

fn is_sheet(bytes: &[u8]) -> bool {
    super::text::decode(bytes).is_ok_and(|text| super::aseprite::is_sheet(&text))
}

/// Whether it surely is FLAC, or a WAV of integers or floats.
fn is_plain_sound(bytes: &[u8]) -> bool {
    let is_wav = bytes.starts_with(b"RIFF") && bytes.get(8..16) == Some(b"WAVEfmt ");
    bytes.starts_with(b"fLaC") || (is_wav && matches!(bytes.get(20..22), Some([1 | 3, 0])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_needs_the_readers_of_its_name_and_of_its_contents() {
        let png = b"\x89PNG\r\n";
        for (name, bytes, bits) in [
            ("hero.png", &png[..], 0),
            ("step.wav", b"RIFF....WAVEfmt ....\x01\0", 0),
            ("step.wav", b"RIFF....WAVEfmt ....\x55\0", 32),
            ("tune.flac", b"fLaC", 0),
            ("tune.flac", b"OggS", 32),
            ("voice.opus", b"OggS....OpusHead", 1024),
            ("both.ogg", b"OggS....OpusHead....\x01vorbis", 1056),
            ("plain.ttf", b"....cmap", 0),
            ("emoji.ttf", b"....COLR", 64),
            ("hero.png", b"\xff\xd8\xff", 2),
            ("sheet.dat", b"RIFF....WEBP", 2),
            ("sky.hdr", b"#?RADIANCE", 2),
            ("Ship.GLB", b"glTF", 131),
            ("ship.glb", b"glTF....KHR_texture_basisu", 32899),
            ("wall.ktx2", b"\xabKTX 20\xbb", 32768),
            ("ship.fbx", b"", 8322),
            ("ship.obj", b"", 16514),
            ("town.scene", b"{}", 4),
            ("lava.wgsl", b"", 8),
            ("cave.tmx", b"<map>", 16),
            ("land.world", b"{}", 528),
            ("land.ldtk", b"{}", 512),
            ("hero.ase", b"", 256),
            ("hero.json", br#"{"frames": ["spriteSourceSize", "duration"], "meta": 0}"#, 256),
            ("either.json", b"{}", 20),
        ] {
            assert_eq!(needed_by(name, bytes), bits, "{name}");
        }
    }
}
