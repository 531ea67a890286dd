//! Saving a journey, and taking it up again.

use std::collections::BTreeSet;

use kineo::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Islands, options};

const SLOT: &str = "journey";

/// All of a journey that outlasts the run. Numbers are places in the [`Level`](crate::Level)'s
/// lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The furthest that was reached.
    pub checkpoint: usize,
    /// Those that were taken.
    pub coins: BTreeSet<usize>,
    /// Those that were taken.
    pub gems: BTreeSet<usize>,
    /// How often the fox had to start again.
    pub tumbles: u32,
    /// The time spent playing.
    pub seconds: f64,
}

impl Progress {
    /// The saved journey, and what went wrong if anything did.
    pub(crate) fn read(saves: &Saves) -> (Option<Progress>, Option<String>) {
        read_slot(saves, SLOT)
    }
}

/// What a slot holds. If that cannot be read, the copy before it, and words for the player.
pub fn read_slot<T: DeserializeOwned + Default>(saves: &Saves, name: &str) -> (T, Option<String>) {
    let slot = saves.slot(name);
    match slot.read() {
        Ok(value) => (value, None),
        Err(_) if slot.is_empty() => (T::default(), None),
        Err(error) => match slot.previous().and_then(|previous| previous.read().ok()) {
            Some(earlier) => {
                (earlier, Some(format!("Using an earlier save of your {name}: {error}")))
            }
            None => (T::default(), Some(format!("Your {name} could not be read: {error}"))),
        },
    }
}

impl Islands {
    /// A journey that was won leaves nothing to continue.
    pub(crate) fn save(&mut self) -> Command {
        self.saved = (!self.won).then(|| self.world.progress.clone());
        Command::save(SLOT, 1, &self.saved)
    }

    pub(crate) fn note_failed_saves(&mut self, input: &Input) {
        for name in [SLOT, options::SLOT] {
            if let Some(outcome) = input.saved(name) {
                self.trouble =
                    outcome.err().map(|it| format!("Your {name} could not be saved: {it}"));
            }
        }
    }
}
