//! What is kept from one run of the program to the next.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

pub const SLOT: &str = "record";
const VERSION: u32 = 1;

/// The best time and the options.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The seconds of the fastest run through all three caves.
    pub best: Option<f32>,
    /// The music's volume, from 0 to 1.
    pub music: f32,
    /// Whether the game fills the screen.
    pub fullscreen: bool,
}

impl Default for Record {
    fn default() -> Self {
        Record { best: None, music: 0.6, fullscreen: false }
    }
}

impl Record {
    /// A damaged save gives the copy before it, and words for the player.
    pub(crate) fn restore(config: &Config) -> (Record, Option<String>) {
        let (record, error) = config.saves().slot(SLOT).recover();
        (record.unwrap_or_default(), error.map(|error| error.to_string()))
    }

    pub(crate) fn save(&self) -> Command {
        Command::save(SLOT, VERSION, self)
    }
}

/// Such as `1:07.25`.
pub fn clock(seconds: f32) -> String {
    let hundredths = (seconds * 100.0) as u32;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}
