//! What the machines of a room send each other, as postcard.

use std::io::Read;

use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use kineo_core::game::payload::Payload;
use serde::{Deserialize, Serialize};

use crate::PeerId;
use crate::exchange::Packed;

/// Of these messages. `Message::Hello` stays first, with its `build` first, in every version.
pub const VERSION: u32 = 1;

/// The most characters of a player's name.
pub const LONGEST_NAME: usize = 32;

/// The most bytes of an encoded Match.
pub const LARGEST_MATCH: usize = 16 << 20;

/// A member is known by the first step that it has in its Party. An earlier one is senior.
pub type MemberId = u64;

/// What one member gives to one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub controls: Packed,
    /// It counts only in the Turn of the step's senior member. Being part of a step, it is known
    /// to all at the same place in the Match.
    pub admits: Option<Guest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guest {
    pub peer: PeerId,
    pub name: String,
    /// The players that it has asked to bring.
    pub players: u8,
}

/// Sent many times a second, and often lost.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Datagram {
    /// The sender's tick.
    pub sent: u32,
    /// The latest `sent` that it has heard, plus the ticks that it has held that for.
    pub echo: Option<u32>,
    pub play: Option<Play>,
}

/// From one member to another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Play {
    /// Tells this pairing of the two machines from their earlier ones.
    pub tag: u16,
    /// The sender's next step, and by how many it is ahead of the last one that it has heard of.
    pub head: Option<(u64, i16)>,
    /// The sender's latest count of complete steps, and its checksum of them all.
    pub check: (u64, u32),
    pub inputs: Inputs,
}

/// The fields of ggrs's input message that have news.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inputs {
    /// How many of the other's frames have arrived.
    pub received: u32,
    /// The first frame in `bytes`.
    pub start: u32,
    pub bytes: Payload,
}

/// Sent when needed, and never lost.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Message {
    Hello {
        build: String,
        name: String,
        files: Vec<FileSum>,
    },
    /// The last message, with the reason.
    Refused(String),
    /// Assets that have been loaded since.
    Files(Vec<FileSum>),
    Standing(Standing),
    /// Asks a leader for its Match, and for a `Feed` from then on.
    Watch,
    Unwatch,
    /// Answers `Watch` with "not now".
    Decline,
    Welcome(Welcome),
    /// Confirmed steps, each with the checksum after it.
    Feed(Vec<(Vec<(MemberId, Turn)>, u32)>),
    /// A watcher asks to bring so many players, or takes that back with 0.
    Seat(u8),
    Gone(Gone),
    /// After a desync: the sender's checksums after this many steps, and after each later one.
    Checks(u64, Vec<u32>),
    /// After a desync: the outline of the sender's Match after so many steps, deflated.
    Outline(u64, Payload),
}

/// The hash of an asset's name, and the checksum of its bytes.
pub type FileSum = (u64, Option<u32>);

/// Whose Match a machine has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub leader: Option<PeerId>,
    pub has_players: bool,
}

/// A Party as it was after some confirmed steps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Welcome {
    pub party: u64,
    pub steps: u64,
    pub checksum: u64,
    pub members: Vec<(MemberId, Guest)>,
    /// Deflated.
    pub world: Payload,
}

/// The members that the sender has given up on, with the Turns that it has of each. One that
/// leaves names itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gone {
    pub party: u64,
    pub from: MemberId,
    pub members: Vec<(MemberId, Vec<(u64, Turn)>)>,
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("a message is plain data")
}

pub fn deflate(bytes: &[u8]) -> Payload {
    let mut deflated = Vec::new();
    let mut encoder = DeflateEncoder::new(bytes, Compression::fast());
    encoder.read_to_end(&mut deflated).expect("a slice can be read");
    deflated.into()
}

/// `None` if it is garbled, or larger than a Match may be.
pub fn inflate(deflated: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    DeflateDecoder::new(deflated).take(LARGEST_MATCH as u64 + 1).read_to_end(&mut bytes).ok()?;
    (bytes.len() <= LARGEST_MATCH).then_some(bytes)
}
