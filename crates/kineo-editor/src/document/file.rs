//! A scene file on disk: how it is encoded, and whether someone else has changed it.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use kineo_assets::formats::text;
use kineo_host::platform::output::{self, Kind};

/// Tells a file's contents from others. It is `None` for a file that does not exist.
pub type Sum = Option<(u64, u32)>;

fn sum(bytes: &[u8]) -> Sum {
    Some((bytes.len() as u64, crc32fast::hash(bytes)))
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    fn of(bytes: &[u8]) -> Encoding {
        match bytes {
            [0xff, 0xfe, ..] => Encoding::Utf16Little,
            [0xfe, 0xff, ..] => Encoding::Utf16Big,
            [0xef, 0xbb, 0xbf, ..] => Encoding::Utf8WithMark,
            _ => Encoding::Utf8,
        }
    }

    fn encode(self, text: String) -> Vec<u8> {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self {
            Encoding::Utf8 => text.into_bytes(),
            Encoding::Utf8WithMark => format!("\u{feff}{text}").into_bytes(),
            Encoding::Utf16Little => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Big => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

pub struct File {
    pub path: PathBuf,
    /// That of the contents that the open text comes from.
    pub base: Sum,
    encoding: Encoding,
}

impl File {
    /// One that has not been read, and is taken not to exist.
    pub fn at(path: PathBuf) -> File {
        File { path, base: None, encoding: Encoding::default() }
    }

    fn bytes(&self) -> Result<Option<Vec<u8>>, String> {
        match fs::metadata(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Ok(about) if !about.is_file() => Err("it is not a file".into()),
            _ => kineo_assets::read_file(&self.path).map(Some),
        }
    }

    /// The file as it is now, and its text unless it does not exist.
    pub fn read(&self) -> Result<(File, Option<String>), String> {
        let Some(bytes) = self.bytes()? else { return Ok((File::at(self.path.clone()), None)) };
        let file =
            File { path: self.path.clone(), base: sum(&bytes), encoding: Encoding::of(&bytes) };
        Ok((file, Some(text::decode(&bytes)?)))
    }

    /// Whether it holds something that a save would lose.
    pub fn has_changed(&self) -> bool {
        self.bytes().ok().is_none_or(|bytes| bytes.is_some_and(|bytes| sum(&bytes) != self.base))
    }

    /// Replaces it in one step, whatever it holds.
    pub fn write(&mut self, text: String) -> Result<(), String> {
        let bytes = self.encoding.encode(text);
        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder)
                .map_err(|error| format!("{}: cannot be made: {error}", folder.display()))?;
        }
        output::write(&self.path, Kind::Scene, &bytes).map_err(|error| error.to_string())?;
        self.base = sum(&bytes);
        Ok(())
    }
}
