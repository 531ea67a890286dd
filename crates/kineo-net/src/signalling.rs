//! What a game and `kineo server` say to each other: JSON, on a WebSocket.

use serde::{Deserialize, Serialize};

use crate::PeerId;

/// Of these messages.
pub const VERSION: u32 = 1;

/// The most machines in a room, with those that only watch.
pub const MOST_PEERS: usize = 16;

/// The most bytes in a message.
pub const LONGEST_MESSAGE: usize = 16 << 10;

/// Fails for a name that no room may have.
pub fn check_room(name: &str) -> Result<(), String> {
    match name.chars().count() {
        1..=64 => Ok(()),
        count => Err(format!("a room's name has 1 to 64 characters, and this one has {count}")),
    }
}

/// A part of WebRTC's handshake, which the server passes on unread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signal {
    /// Whom it is for. The server replaces that with whom it is from.
    pub peer: PeerId,
    /// Tells one handshake of the two peers from the next.
    pub attempt: u32,
    /// An offer, an answer or a candidate.
    pub data: String,
}

/// From a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Request {
    /// The first message. Games of different names share no rooms.
    Join {
        version: u32,
        game: String,
        room: String,
        peer: PeerId,
    },
    Signal(Signal),
    /// It is sent back.
    KeepAlive,
}

/// From the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Reply {
    /// All who are in the room now, in the order in which they came.
    Room(Vec<PeerId>),
    Signal(Signal),
    KeepAlive,
    /// The last message, with the reason.
    Refused(String),
}
