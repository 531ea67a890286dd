//! Things that a game asks the host to do once.
//!
//! A new request is a variant of [`Command`], which `kineo-host` carries out. A setting that lasts
//! belongs in the Scene instead.

mod asset;

use serde::{Deserialize, Serialize};

pub use self::asset::{Asset, Origin, origin};
use crate::game::payload::Payload;
use crate::{Play, Rumble, Savable, Slot, Sound};

/// One thing for the host to do, once. What must stay true belongs in the Scene instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Ends the run, after the rest of this list and one more `view`. A window ignores it from
    /// `init`.
    Quit,
    /// Shakes a pad. An empty slot, or a pad without motors, ignores it.
    Rumble(Rumble),
    /// See [`Command::load`].
    #[non_exhaustive]
    Load {
        /// The Pack's name.
        pack: String,
        /// What it holds.
        assets: Vec<Asset>,
    },
    /// See [`Command::preload`].
    #[non_exhaustive]
    Preload {
        /// The Pack's name.
        pack: String,
        /// What it will hold.
        assets: Vec<Asset>,
    },
    /// See [`Command::unload`].
    #[non_exhaustive]
    Unload {
        /// The Pack's name.
        pack: String,
    },
    /// Sounds once. It waits for the next `view`, and is heard from that Scene's first camera.
    Play(Play),
    /// See [`Command::save`].
    #[non_exhaustive]
    Save {
        /// The slot's name.
        slot: String,
        /// What it is to hold.
        contents: Slot,
    },
    /// See [`Command::restore`].
    #[non_exhaustive]
    Restore {
        /// The slot's name.
        slot: String,
    },
    /// See [`Command::join`].
    #[non_exhaustive]
    Join {
        /// The room's name.
        room: String,
        /// What the others see this machine's player as.
        name: String,
    },
    /// Leaves the room. The Match goes on with the players at this machine.
    Leave,
    /// What `Online::step` tells the host.
    #[doc(hidden)]
    Report(Payload),
}

impl Command {
    /// Loads `assets` as a Pack named `pack`, and calls `Game::loaded` and `Game::after_load`
    /// before the next Command.
    pub fn load(
        pack: impl Into<String>,
        assets: impl IntoIterator<Item = impl Into<Asset>>,
    ) -> Command {
        Command::Load { pack: pack.into(), assets: assets.into_iter().map(Into::into).collect() }
    }

    /// Decodes `assets` in the background, so that a later [`Command::load`] of the same Pack
    /// takes no time. `Input::progress` tells how far it is.
    pub fn preload(
        pack: impl Into<String>,
        assets: impl IntoIterator<Item = impl Into<Asset>>,
    ) -> Command {
        Command::Preload { pack: pack.into(), assets: assets.into_iter().map(Into::into).collect() }
    }

    /// Shakes the pad in this slot, at a strength from 0 to 1. A strength of 0 stops it.
    pub fn rumble(pad: usize, strength: f32, seconds: f32) -> Command {
        Command::Rumble(Rumble::new(pad, strength, seconds))
    }

    /// Drops a loaded or preloading Pack, and frees the assets that no other Pack holds.
    pub fn unload(pack: impl Into<String>) -> Command {
        Command::Unload { pack: pack.into() }
    }

    /// Plays a sound once, flat and at full gain. [`Play`] has the other ways.
    pub fn play(sound: Sound) -> Command {
        Command::Play(Play::new(sound))
    }

    /// Writes `value` to a slot, whole or not at all, and keeps the copy before it. The next
    /// step's `Input::saved` tells how it went. A value that would not come back equal is refused.
    ///
    /// A slot's name is 1 to 64 of `a-z`, `0-9`, `-` and `_`. `version` is the game's own number,
    /// by which a later release can tell how to read the value.
    pub fn save<T: Savable + ?Sized>(slot: impl Into<String>, version: u32, value: &T) -> Command {
        Command::Save { slot: slot.into(), contents: Slot::new(version, value) }
    }

    /// Reads a slot, for the next step's `Input::restored`.
    pub fn restore(slot: impl Into<String>) -> Command {
        Command::Restore { slot: slot.into() }
    }

    /// Plays the game's Match with whoever else joins this room, and leaves any other room. It
    /// needs kineo's feature `net`.
    ///
    /// A room's name has 1 to 64 characters. Its case, and spaces around it, are ignored.
    pub fn join(room: impl Into<String>) -> Command {
        Command::join_as(room, "")
    }

    /// As [`Command::join`], under a name that the others see. Its first 32 characters are kept.
    pub fn join_as(room: impl Into<String>, name: impl Into<String>) -> Command {
        Command::Join { room: room.into(), name: name.into() }
    }
}
