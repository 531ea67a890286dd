//! Who is in a room, and how they are doing.

use kineo_core::Rng;
use serde::{Deserialize, Serialize};

use crate::PeerId;

/// How this machine stands to a room.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RoomStatus {
    /// It is in no room, and the Match is its own.
    #[default]
    Alone,
    /// It looks for the others. The Match stands still meanwhile.
    Connecting,
    /// It follows the room's Match, and has no player in it.
    Watching,
    /// It has players in the room's Match, with or without others.
    Playing,
    /// It could not join, or stay, for this reason. The Match is its own again.
    Failed(String),
}

/// How one machine in a room is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PeerState {
    /// It does not have the Match yet.
    Joining,
    /// It follows the Match, and has no player in it.
    Watching,
    /// It has players in the Match.
    Playing,
    /// It takes part, but has not been heard for half a second.
    Interrupted,
}

/// One machine in a room. Each machine has its own view of them, so keep it out of the Match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Peer {
    pub(crate) id: PeerId,
    pub(crate) name: String,
    pub(crate) state: PeerState,
    pub(crate) ping: f32,
    pub(crate) is_local: bool,
}

impl Peer {
    /// The name that it gave to `Command::join_as`, or else an empty one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How it is doing.
    pub fn state(&self) -> PeerState {
        self.state
    }

    /// The seconds that a packet takes to it and back. It is 0 for this machine.
    pub fn ping(&self) -> f32 {
        self.ping
    }

    /// Whether it is this machine.
    pub fn is_local(&self) -> bool {
        self.is_local
    }
}

/// A name for a private room, such as `KXW7M4PD`, of characters that are hard to mistake.
///
/// Each copy of a game draws other codes if `rng` was made from `Config::seed`.
pub fn room_code(rng: &mut Rng) -> String {
    const ALPHABET: &[u8] = b"34679CDFGHJKMNPQRTVWXY";
    (0..8).map(|_| char::from(ALPHABET[rng.below(ALPHABET.len())])).collect()
}
