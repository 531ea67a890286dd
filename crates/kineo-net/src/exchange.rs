//! What a session and a game's `Online` tell each other at each step.
//!
//! Replays store [`Room`] and [`Orders`], as a version byte and then postcard. So any change to
//! them needs a new version, and a reader for the old one.

use kineo_core::game::payload::Payload;
use kineo_core::input::{online, with_online};
use kineo_core::{Command, Input};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Peer, PeerId, RoomStatus};

const VERSION: u8 = 1;

/// The most players in a Match.
pub const MOST_PLAYERS: usize = 8;

/// The most bytes of one player's Controls.
pub const LONGEST_CONTROLS: usize = 32;

/// The bytes of one of this module's values.
pub fn pack(value: &impl Serialize) -> Payload {
    postcard::to_extend(value, vec![VERSION]).expect("these values are plain data").into()
}

/// `None` for the bytes of a damaged replay.
pub fn unpack<T: DeserializeOwned>(payload: &Payload) -> Option<T> {
    postcard::from_bytes(payload.strip_prefix(&[VERSION])?).ok()
}

/// The Controls of each player at one machine, each after a byte with its length.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Packed(Payload);

impl Packed {
    /// Each must have at most [`LONGEST_CONTROLS`] bytes.
    pub fn new(all: impl Iterator<Item = Vec<u8>>) -> Packed {
        let framed = all.take(MOST_PLAYERS).flat_map(|it| [it.len() as u8].into_iter().chain(it));
        Packed(Vec::from_iter(framed).into())
    }

    /// Each player's, as far as the bytes make sense.
    pub fn each(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &*self.0;
        let next = move || {
            let length = usize::from(*rest.split_off_first()?);
            rest.split_off(..length)
        };
        std::iter::from_fn(next).take(MOST_PLAYERS)
    }

    /// All of them.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// What one machine gives to one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The machine.
    pub peer: PeerId,
    /// Its name, in its first step.
    pub name: Option<String>,
    /// Known or predicted.
    pub controls: Packed,
}

/// All that a step of a Match takes, in the order in which the machines joined.
pub type Row = Vec<Entry>;

/// The session as the game may show it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Room {
    /// How far the joining has come.
    pub status: RoomStatus,
    /// This machine too.
    pub peers: Vec<Peer>,
    /// In seconds.
    pub input_delay: f32,
    /// Whether a Match that is played alone is to be checked at every step.
    pub sync_test: bool,
}

/// The Match that a session begins with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Start {
    /// This machine.
    pub me: PeerId,
    /// The steps that it has taken.
    pub step: u64,
    /// Another machine's, or else the game's own.
    pub world: Option<Payload>,
}

/// How a Match is to go on. A step is named by the number of steps before it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Orders {
    /// Tells these from all others.
    pub serial: u64,
    /// The Orders that must have been carried out last, unless there is a `start`.
    pub after: u64,
    /// To be taken up first.
    pub start: Option<Start>,
    /// The step to go back to, if it has been taken.
    pub from: u64,
    /// How many of `rows` replace steps that have been taken.
    pub redone: usize,
    /// The steps to take from there.
    pub rows: Vec<Row>,
    /// The steps before this one had no predictions, and are to be hashed.
    pub complete: u64,
    /// All machines agree on the steps before this one.
    pub confirmed: u64,
    /// The Match as it was before this step is wanted as bytes.
    pub export: Option<u64>,
}

/// What two games must have in common to play together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// The Match's type.
    pub name: String,
    /// `Match::VERSION`.
    pub version: u32,
    /// A hash of the default Controls, with the names of their fields.
    pub controls: u64,
    /// `Match::MAX_PLAYERS`.
    pub seats: usize,
}

/// What came of a step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// Of the last Orders that were carried out.
    pub serial: u64,
    /// The steps that the Match has taken.
    pub step: u64,
    /// The game's.
    pub rules: Rules,
    /// The seconds that the game has asked for.
    pub input_delay: Option<f32>,
    /// For a step to come.
    pub controls: Packed,
    /// Of the Match after each step that has become complete.
    pub hashes: Vec<u64>,
    /// The answer to [`Orders::export`].
    pub exported: Option<(u64, Payload)>,
    /// Why the game cannot play online.
    pub fault: Option<String>,
}

impl Report {
    pub(crate) fn into_command(self) -> Command {
        Command::Report(pack(&self))
    }
}

/// If `input` has a rollback: an Input by which the Match goes on from its predictions instead.
pub fn without_rollback(input: &Input) -> Option<Input> {
    let [room, orders] = online(input);
    let mut orders = unpack::<Orders>(orders?).filter(|it| it.redone > 0 && it.start.is_none())?;
    orders.rows = orders.rows.split_off(orders.redone.min(orders.rows.len()));
    orders.from = orders.from.saturating_add(orders.redone as u64);
    let orders = Orders { redone: 0, complete: 0, confirmed: 0, export: None, ..orders };
    Some(with_online(input.clone(), [room.cloned(), Some(pack(&orders))]))
}
