//! The state of widgets that the host keeps, and the game does not see.

use std::collections::BTreeMap;

use glam::Vec2;
use kineo_core::Id;

use crate::layout::places::Shifts;

/// All that a picture of widgets depends on besides the Scene. It goes by id, so it holds for any
/// Scene and any display scale.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WidgetState {
    pub(crate) hover: Option<Id>,
    /// The widget that the mouse went down on, until it comes up.
    pub(crate) pressed: Option<Id>,
    pub(crate) focus: Option<Id>,
    /// Whether the pointer was used after the keys and the pads.
    pub(crate) is_pointing: bool,
    /// The caret of the text field that has the focus.
    pub(crate) caret: Caret,
    /// What the input method is composing there.
    pub(crate) composing: String,
    pub(crate) shifts: Shifts,
    /// The drop target that what is dragged is over.
    pub(crate) target: Option<Id>,
    /// Whether the touch controls show.
    pub(crate) uses_touch: bool,
    /// The touch controls that have a finger, each with where that pushes it if it is a stick.
    pub(crate) touched: BTreeMap<Id, Vec2>,
}

/// Places in a text count bytes from its end. So the caret starts there, and stays where it was if
/// the game refuses what was typed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Caret {
    pub head: usize,
    /// The other end of the selection; it is `head` if there is none.
    pub tail: usize,
    /// How far the text is moved left and up, in logical pixels.
    pub shift: Vec2,
    /// Whether a pad is picking the letter before the caret.
    pub is_picking_letter: bool,
}

impl Caret {
    /// The bytes of `text` that the head and the tail stand before.
    pub fn bytes(&self, text: &str) -> [usize; 2] {
        [self.head, self.tail].map(|back| text.floor_char_boundary(text.len().saturating_sub(back)))
    }

    /// Puts the head before a byte of `text`, and the tail too unless it `selects`.
    pub fn place(&mut self, text: &str, byte: usize, selects: bool) {
        self.head = text.len().saturating_sub(byte);
        if !selects {
            self.tail = self.head;
        }
    }
}
