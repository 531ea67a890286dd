//! What reaches a text field besides the keys and the typed text.

use serde::{Deserialize, Serialize};

use crate::Input;

/// The host fills this in only while a text field has the focus.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Typing {
    /// What the player has just pasted.
    pub pasted: String,
    /// The text that the input method is still composing.
    pub composing: String,
}

impl Typing {
    pub(super) fn is_empty(&self) -> bool {
        self.pasted.is_empty() && self.composing.is_empty()
    }
}

/// That of an Input.
pub fn typing(input: &Input) -> &Typing {
    &input.typing
}

/// Sets it.
pub fn with_typing(input: Input, typing: Typing) -> Input {
    Input { typing, ..input }
}
