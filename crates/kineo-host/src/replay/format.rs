//! The bytes of a replay.
//!
//! `MAGIC` and the format's version, then frames: a [`Header`], any number of [`Block`]s and an
//! [`Ending`]. A frame is its length, a CRC-32 of that length, a CRC-32 of its contents, and the
//! contents as `kineo_core::serial::encoding` writes them. Numbers are little-endian and of four bytes.
//! Frames are only ever appended, so a file that is cut anywhere is good up to there.
//!
//! Version 1 differs in how it hashes a TileMap, and has the first version of that encoding.

use std::collections::BTreeMap;
use std::path::Path;

use kineo_assets::Files;
use kineo_core::input::change::{Change, apply};
use kineo_core::serial::digest::Version;
use kineo_core::serial::encoding::{decode, encode};
use kineo_core::{Config, Input};
use kineo_platform::files::{self, Kind};
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind};

pub const MAGIC: &[u8] = b"kineorep";
const FORMAT: u32 = 2;
/// How that format hashes a Model.
pub const HASHING: Version = Version::Two;

#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    /// The Model's type.
    pub game: String,
    pub config: Config,
    /// `None` if the game never started.
    pub step_hz: Option<u32>,
    /// The Model's, before the first step.
    pub hash: Option<u64>,
}

/// Some steps in a row.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Block {
    /// For each step, how its Input differs from the one before; the first, from the default.
    pub inputs: Vec<Vec<Change>>,
    /// The Model's hash after some of them, by the number of steps that the run has taken.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hashes: Vec<(u64, u64)>,
    /// Asset files that came into use.
    #[serde(skip_serializing_if = "Files::is_empty")]
    pub files: Files,
}

impl Block {
    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.inputs.iter().scan(Input::default(), |input, changes| {
            apply(input, changes);
            Some(input.clone())
        })
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ending {
    /// The last Model's.
    pub hash: Option<u64>,
    /// What the panic that ended the run said.
    pub panic: Option<String>,
    /// The first step after which something other than `step` changed the Model or the code.
    pub edited: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub enum Frame {
    Header(Header),
    Block(Block),
    Ending(Ending),
}

/// What comes before the first frame.
pub fn opening() -> Vec<u8> {
    [MAGIC, &FORMAT.to_le_bytes()].concat()
}

pub fn pack(frame: &Frame) -> Vec<u8> {
    seal(&encode(frame).expect("a frame holds only the engine's own values"))
}

/// A frame with these contents.
pub fn seal(contents: &[u8]) -> Vec<u8> {
    let length = (contents.len() as u32).to_le_bytes();
    let [length_sum, sum] = [&length[..], contents].map(|it| crc32fast::hash(it).to_le_bytes());
    [&length[..], &length_sum, &sum, contents].concat()
}

/// Why a file stops before its Ending.
#[derive(Clone, Debug, PartialEq)]
pub enum Damage {
    Cut,
    Garbled(String),
}

/// Takes the first frame off `bytes`.
pub fn unpack(bytes: &mut &[u8]) -> Result<Frame, Damage> {
    let (numbers, rest) = bytes.split_first_chunk::<12>().ok_or(Damage::Cut)?;
    let [length, length_sum, sum] =
        [0, 1, 2].map(|at| u32::from_le_bytes(numbers.as_chunks().0[at]));
    let wrong_sum = || Damage::Garbled("a checksum is wrong".into());
    if crc32fast::hash(&numbers[..4]) != length_sum {
        return Err(wrong_sum());
    }
    let (contents, rest) = rest.split_at_checked(length as usize).ok_or(Damage::Cut)?;
    if crc32fast::hash(contents) != sum {
        return Err(wrong_sum());
    }
    let frame = decode(contents).map_err(Damage::Garbled)?;
    *bytes = rest;
    Ok(frame)
}

/// All that can be read of a file.
pub struct Replay {
    /// What messages call it.
    pub name: String,
    pub header: Header,
    pub blocks: Vec<Block>,
    pub steps: u64,
    pub hashes: BTreeMap<u64, u64>,
    pub hashing: Version,
    /// Each as it was when it was first used.
    pub files: Files,
    /// Or what is wrong, and at which byte.
    pub ending: Result<Ending, (Damage, usize)>,
}

impl Replay {
    pub fn read(path: &Path) -> Result<Replay, Error> {
        let name = path.display().to_string();
        let bytes = match files::kind(path) {
            Some(Kind::Folder | Kind::Special) => Err("it is not a file".into()),
            _ => kineo_assets::read_file(path),
        };
        bytes
            .and_then(|bytes| Replay::parse(&name, &bytes))
            .map_err(|cause| Error::new(ErrorKind::Replay, format!("{name}: {cause}")))
    }

    pub fn parse(name: &str, bytes: &[u8]) -> Result<Replay, String> {
        let cut = || "it is cut short before its first step".to_owned();
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            let other = "it is not a replay, as --record writes; a script is played with --input";
            return Err(if MAGIC.starts_with(bytes) { cut() } else { other.into() });
        };
        let (format, mut rest) = rest.split_first_chunk().ok_or_else(cut)?;
        let hashing = match u32::from_le_bytes(*format) {
            FORMAT => HASHING,
            1 => Version::One,
            0 => return Err("it is garbled: there is no format 0".into()),
            format => {
                return Err(format!(
                    "it is in the newer format {format}, and this release reads {FORMAT}; update kineo"
                ));
            }
        };
        let header = match unpack(&mut rest) {
            Ok(Frame::Header(header)) => header,
            Ok(_) => return Err("it is garbled: it has no header".into()),
            Err(Damage::Garbled(cause)) => return Err(format!("its header is garbled: {cause}")),
            Err(Damage::Cut) => return Err(cut()),
        };
        let (mut blocks, mut files, mut steps) = (Vec::new(), Files::new(), 0);
        let mut hashes = BTreeMap::from_iter(header.hash.map(|hash| (0, hash)));
        let ending = loop {
            let at = bytes.len() - rest.len();
            match unpack(&mut rest) {
                Ok(Frame::Block(mut block)) => {
                    steps += block.inputs.len() as u64;
                    hashes.extend(std::mem::take(&mut block.hashes));
                    for (path, sum) in std::mem::take(&mut block.files) {
                        files.entry(path).or_insert(sum);
                    }
                    blocks.push(block);
                }
                Ok(Frame::Ending(ending)) => break Ok(ending),
                Ok(Frame::Header(_)) => break Err((Damage::Garbled("a second header".into()), at)),
                Err(damage) => break Err((damage, at)),
            }
        };
        hashes.extend(ending.iter().filter_map(|ending| Some((steps, ending.hash?))));
        // What follows an edit is partly from before it and partly from after, and no code repeats it.
        ending.iter().filter_map(|it| it.edited).for_each(|step| drop(hashes.split_off(&step)));
        Ok(Replay { name: name.into(), header, blocks, steps, hashes, hashing, files, ending })
    }

    /// Whether so many steps are all that its file has. Past garbled bytes there may be more.
    pub fn ends_at(&self, steps: u64) -> bool {
        self.steps == steps && !matches!(self.ending, Err((Damage::Garbled(_), _)))
    }

    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.blocks.iter().flat_map(Block::inputs)
    }
}
