//! What is kept from one run of the program to the next. Each is saved whenever it changes.

use std::collections::BTreeSet;

use kineo::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Bag, Warren};

pub const QUEST: &str = "quest";
pub const OPTIONS: &str = "options";

/// How far the player has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quest {
    /// Which of the heroes is played.
    pub hero: usize,
    /// Where the hero came into its room. It is `None` until a game has begun.
    pub entrance: Option<Vec2>,
    /// The health that the hero has lost.
    pub wounds: u32,
    /// What it carries.
    pub bag: Bag,
    /// The ids of the chests and gates that are open.
    pub opened: BTreeSet<u32>,
    /// The rooms that are free of rats.
    pub cleared: BTreeSet<String>,
}

/// The player's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// `None` for the system's.
    pub language: Option<String>,
    /// The music's volume, from 0 to 1.
    pub music: f32,
}

impl Default for Options {
    fn default() -> Self {
        Options { language: None, music: 0.6 }
    }
}

impl Quest {
    pub(crate) fn save(&self) -> Command {
        Command::save(QUEST, 1, self)
    }
}

impl Options {
    pub(crate) fn save(&self) -> Command {
        Command::save(OPTIONS, 1, self)
    }
}

impl Warren {
    pub(crate) fn restore(&mut self, saves: &Saves) {
        (self.quest, self.options) = (self.read(saves, QUEST), self.read(saves, OPTIONS));
    }

    fn read<T: DeserializeOwned + Default>(&mut self, saves: &Saves, slot: &str) -> T {
        let (value, error) = saves.slot(slot).recover();
        self.trouble = error.map(|error| error.to_string()).or(self.trouble.take());
        value.unwrap_or_default()
    }
}
