//! The large readers. A build leaves one out if its feature is off, or if the game is shipped with no
//! file that needs it.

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
    /// Ogg Vorbis.
    Vorbis = 32,
    /// The painter of glyphs in COLR version 1.
    ColorFont = 64,
    /// What makes the levels of detail of a model, or of a mesh that the game makes.
    Simplifier = 128,
    /// Aseprite's files and sheets.
    Aseprite = 256,
    /// Tiled's worlds.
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
    /// MP3.
    Mp3 = 1 << 16,
    /// LDtk's projects.
    Ldtk = 1 << 17,
    /// WAV and FLAC, and what all sound files share.
    Sound = 1 << 18,
}

impl Reader {
    /// The feature of `kineo` that it needs, if that is off.
    const fn lacks(self) -> Option<&'static str> {
        macro_rules! unless {
            ($feature:literal) => {
                if cfg!(feature = $feature) { None } else { Some($feature) }
            };
        }
        match self {
            Reader::Model => unless!("gltf"),
            Reader::Fbx => unless!("fbx"),
            Reader::Obj => unless!("obj"),
            Reader::Ktx => unless!("ktx2"),
            Reader::Sound => unless!("sound"),
            Reader::Vorbis => unless!("vorbis"),
            Reader::Opus => unless!("opus"),
            Reader::Mp3 => unless!("mp3"),
            Reader::Aseprite => unless!("aseprite"),
            Reader::Tiled | Reader::World => unless!("tiled"),
            Reader::Ldtk => unless!("ldtk"),
            _ => None,
        }
    }

    /// Test this right before each call of the reader, so that the linker can drop it.
    #[inline(always)]
    pub fn is_missing(self) -> bool {
        BUILT & self as u32 == 0 || self.lacks().is_some()
    }

    /// For a file that needs it while it is missing.
    pub(crate) fn refusal(self) -> Fault {
        let unshipped = "this build cannot read its format, as the game was shipped with no such \
                         file; put one among the game's assets, and ship it again";
        self.lacks().map_or_else(|| Fault::unsupported(unshipped), feature_off)
    }
}

/// The value of a block that names a feature's library. With the feature off, it returns the fault.
macro_rules! built {
    ($feature:literal, $block:block) => {
        cfg_select! {
            feature = $feature => { $block }
            _ => { return Err($crate::formats::readers::feature_off($feature)) }
        }
    };
}
pub(crate) use built;

pub(crate) fn feature_off(feature: &str) -> Fault {
    Fault::unsupported(format!(
        "the game is built without its format; turn on kineo's feature `{feature}`"
    ))
}

/// The bits of the readers that a file of this name and these contents may need.
pub fn needed_by(name: &str, bytes: &[u8]) -> u32 {
    let by_name = match Format::of(name) {
        Format::Model => {
            super::model::reader_of(name) as u32 | Reader::Photo as u32 | Reader::Simplifier as u32
        }
        Format::Sound if is_plain_sound(bytes) => Reader::Sound as u32,
        #[cfg(feature = "sound")]
        Format::Sound => Reader::Sound as u32 | super::sound::readers_of(bytes),
        Format::Font if bytes.windows(4).any(|tag| tag == b"COLR") => Reader::ColorFont as u32,
        Format::Font if super::bitmap_font::is_bmfont(name) => Reader::BitmapFont as u32,
        Format::Data if kineo_core::text::fluent::is_fluent(name) => Reader::Fluent as u32,
        Format::Shader => Reader::Shader as u32,
        Format::TiledMap | Format::Tileset => Reader::Tiled as u32,
        Format::TiledWorld => Reader::Tiled as u32 | Reader::World as u32,
        Format::Ldtk => Reader::Ldtk as u32,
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
        use Reader::*;
        let png = b"\x89PNG\r\n";
        let sheet = br#"{"frames": ["spriteSourceSize", "duration"], "meta": 0}"#;
        for (name, bytes, readers) in [
            ("hero.png", &png[..], &[][..]),
            ("step.wav", b"RIFF....WAVEfmt ....\x01\0", &[Sound]),
            ("step.wav", b"RIFF....WAVEfmt ....\x55\0", &[Sound, Mp3]),
            ("tune.flac", b"fLaC", &[Sound]),
            ("tune.flac", b"OggS....\x7fFLAC", &[Sound, Vorbis]),
            ("tagged.ogg", b"ID3....OggS....\x01vorbis", &[Sound, Vorbis, Mp3]),
            ("voice.opus", b"OggS....OpusHead", &[Sound, Opus]),
            ("both.ogg", b"OggS....OpusHead....\x01vorbis", &[Sound, Opus, Vorbis]),
            ("plain.ttf", b"....cmap", &[]),
            ("emoji.ttf", b"....COLR", &[ColorFont]),
            ("hero.png", b"\xff\xd8\xff", &[Photo]),
            ("sheet.dat", b"RIFF....WEBP", &[Photo]),
            ("sky.hdr", b"#?RADIANCE", &[Photo]),
            ("Ship.GLB", b"glTF", &[Model, Photo, Simplifier]),
            ("ship.glb", b"glTF....KHR_texture_basisu", &[Model, Photo, Simplifier, Ktx]),
            ("wall.ktx2", b"\xabKTX 20\xbb", &[Ktx]),
            ("ship.fbx", b"", &[Fbx, Photo, Simplifier]),
            ("ship.obj", b"", &[Obj, Photo, Simplifier]),
            ("town.scene", b"{}", &[Scene]),
            ("lava.wgsl", b"", &[Shader]),
            ("cave.tmx", b"<map>", &[Tiled]),
            ("land.world", b"{}", &[Tiled, World]),
            ("land.ldtk", b"{}", &[Ldtk]),
            ("hero.ase", b"", &[Aseprite]),
            ("hero.json", sheet, &[Aseprite]),
            ("either.json", b"{}", &[Scene, Tiled]),
        ] {
            let bits: u32 = readers.iter().map(|it| *it as u32).sum();
            assert_eq!(needed_by(name, bytes), bits, "{name}");
        }
    }
}
