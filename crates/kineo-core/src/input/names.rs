//! What the player's own keyboard and pads have printed on their buttons.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Button, Key, Pad, PadButton};

/// Whose marks a pad's buttons have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PadBrand {
    /// A, B, X and Y, with A at the bottom. Pads of other makers count as these.
    #[default]
    Xbox,
    /// Cross, circle, square and triangle.
    PlayStation,
    /// A, B, X and Y, with A at the right.
    Nintendo,
}

/// The brand of a pad with this USB vendor id.
pub fn brand_of(vendor: u16) -> PadBrand {
    match vendor {
        0x054c => PadBrand::PlayStation,
        0x057e => PadBrand::Nintendo,
        _ => PadBrand::Xbox,
    }
}

/// The names of buttons, for the player's keyboard layout and pads. It is cheap to clone. The
/// default has those of a US keyboard and an Xbox pad.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ButtonNames {
    /// Those that differ from a US keyboard's.
    keys: Option<Arc<BTreeMap<Key, String>>>,
    brands: [PadBrand; Pad::SLOTS],
    /// The slot of the pad that names are given for.
    pad: usize,
}

pub(super) fn are_usual(names: &ButtonNames) -> bool {
    *names == ButtonNames::default()
}

/// The letter that makes a key a shortcut, as C does with Ctrl. On a keyboard for another alphabet
/// it is the US keyboard's.
pub fn shortcut_letter(names: &ButtonNames, key: Key) -> Option<char> {
    let own = names.keys.as_ref().and_then(|keys| keys.get(&key)).filter(|name| name.is_ascii());
    own.cloned().unwrap_or_else(|| key.to_string()).parse().ok()
}

impl ButtonNames {
    /// Such as `Z` for [`Key::W`] on a French keyboard, and `Cross` for [`PadButton::South`] on a
    /// PlayStation pad. A pad's button is named for the pad that was pressed last. Names that are
    /// words are in English.
    pub fn of(&self, button: impl Into<Button>) -> String {
        let button = button.into();
        let own = match button {
            Button::Key(key) => self.keys.as_ref().and_then(|keys| Some(keys.get(&key)?.as_str())),
            Button::Pad(button) => pad_name(self.pad_brand(), button),
            Button::Mouse(_) => None,
        };
        own.map_or_else(|| button.to_string(), Into::into)
    }

    /// The brand of the pad that was pressed last, to choose pictures of its buttons by.
    pub fn pad_brand(&self) -> PadBrand {
        self.brands.get(self.pad).copied().unwrap_or_default()
    }

    /// The names for the pad in a slot from 0 to 3.
    pub fn for_pad(&self, slot: usize) -> ButtonNames {
        // Names that read alike are equal, so an Input need not record which of two like pads it was.
        let brand = self.brands.get(slot);
        let pad = self.brands.iter().position(|it| Some(it) == brand).unwrap_or(slot);
        ButtonNames { pad, ..self.clone() }
    }

    /// Sets the brand of the pad in a slot from 0 to 3.
    pub fn with_pad_brand(mut self, slot: usize, brand: PadBrand) -> Self {
        if let Some(own) = self.brands.get_mut(slot) {
            *own = brand;
        }
        self
    }

    /// Sets the character that a key types. The digits keep their names, which every keyboard has
    /// printed on them, and so do the keys that have a word for a name.
    pub fn with_key(mut self, key: Key, typed: char) -> Self {
        let (usual, mut capitals) = (key.to_string(), typed.to_uppercase());
        // The capital of ß is two letters.
        let name = String::from(capitals.next().filter(|_| capitals.len() == 0).unwrap_or(typed));
        let is_printed = !typed.is_control() && !typed.is_whitespace();
        let is_digit = usual.starts_with(|it: char| it.is_ascii_digit());
        let types = usual.chars().count() == 1 || usual.starts_with("Intl");
        if is_printed && types && !is_digit && self.of(key) != name {
            let keys = Arc::make_mut(self.keys.get_or_insert_default());
            _ = if name == usual { keys.remove(&key) } else { keys.insert(key, name) };
            self.keys.take_if(|keys| keys.is_empty());
        }
        self
    }
}

fn pad_name(brand: PadBrand, button: PadButton) -> Option<&'static str> {
    use PadButton as B;
    let [playstation, nintendo] = match button {
        B::South => ["Cross", "Pad B"],
        B::East => ["Circle", "Pad A"],
        B::West => ["Square", "Pad Y"],
        B::North => ["Triangle", "Pad X"],
        B::LeftBumper => ["L1", "Pad L"],
        B::RightBumper => ["R1", "Pad R"],
        B::LeftTrigger => ["L2", "ZL"],
        B::RightTrigger => ["R2", "ZR"],
        B::LeftStick => ["L3", "Left stick click"],
        B::RightStick => ["R3", "Right stick click"],
        B::Select => ["Share", "Minus"],
        B::Start => ["Options", "Plus"],
        B::Guide => ["PS", "Home"],
        _ => return None,
    };
    match brand {
        PadBrand::Xbox => None,
        PadBrand::PlayStation => Some(playstation),
        PadBrand::Nintendo => Some(nintendo),
    }
}
