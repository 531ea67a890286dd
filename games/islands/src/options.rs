//! What the player can choose, and how it is kept.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::progress::read_slot;
use crate::{Action, Islands};

pub const SLOT: &str = "options";

/// How much of the picture to trade for speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Detail {
    /// For software renderers: a quarter of the pixels, a near horizon, and no shadows or grass.
    Low,
    /// With all of those.
    Medium,
    /// Also with smooth edges, bloom and finer shadows.
    High,
}

impl Detail {
    pub(crate) const ALL: [Detail; 3] = [Detail::Low, Detail::Medium, Detail::High];

    pub(crate) fn msaa(self) -> u32 {
        if self == Detail::High { 4 } else { 1 }
    }
}

/// The options screen's values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Its volume, from 0 to 1.
    pub music: f32,
    /// The volume of all else.
    pub effects: f32,
    /// Whether the window fills the screen.
    pub fullscreen: bool,
    /// The picture's quality, once the player has chosen one.
    pub detail: Option<Detail>,
    /// Multiplies how fast the player turns the camera.
    pub look_speed: f32,
    /// Whether pushing up looks down.
    pub invert_look: bool,
    /// Whether a pad shakes.
    pub rumble: bool,
    /// The buttons.
    pub actions: Actions<Action>,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            music: 0.8,
            effects: 0.8,
            fullscreen: false,
            detail: None,
            look_speed: 1.0,
            invert_look: false,
            rumble: true,
            actions: Action::defaults(),
        }
    }
}

impl Islands {
    /// The quality that the player has chosen, or else the one that suits the machine.
    pub fn detail(&self) -> Detail {
        self.options.detail.unwrap_or(if self.software_rendering {
            Detail::Low
        } else {
            Detail::High
        })
    }
}

impl Options {
    /// The saved options, and what went wrong if anything did.
    pub(crate) fn read(saves: &Saves) -> (Options, Option<String>) {
        let (options, trouble) = read_slot::<Options>(saves, SLOT);
        let actions = options.actions.with_defaults(&Action::defaults());
        (Options { actions, ..options }, trouble)
    }

    pub(crate) fn save(&self) -> Command {
        Command::save(SLOT, 1, self)
    }
}
