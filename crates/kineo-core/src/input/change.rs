//! What differs from one step's Input to the next, which is how replays store them.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Input;
use crate::game::payload::Payload;
use crate::game::save::Outcomes;
use crate::ui::event::Outcome;
use crate::{Button, Pad, Touch};

macro_rules! changes {
    ($($variant:ident $field:ident: $kind:ty,)*) => {
        /// A new value for the field of that name. Replays store the variants' names.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[allow(missing_docs, reason = "each is a field of Input")]
        pub enum Change {
            $($variant($kind),)*
            Pad(u8, Pad),
        }

        /// What turns `before` into `now`.
        pub fn between(before: &Input, now: &Input) -> Vec<Change> {
            // No `..`, so that a new field cannot be forgotten.
            let Input { $($field,)* pads } = now;
            let mut changes = Vec::new();
            $(if *$field != before.$field {
                changes.push(Change::$variant($field.clone()));
            })*
            for (slot, (pad, before)) in (0..).zip(pads.iter().zip(&before.pads)) {
                if pad != before {
                    changes.push(Change::Pad(slot, *pad));
                }
            }
            changes
        }

        /// Makes the changes. One to a pad's slot that does not exist is ignored.
        pub fn apply(input: &mut Input, changes: &[Change]) {
            for change in changes {
                match change {
                    $(Change::$variant(value) => input.$field.clone_from(value),)*
                    Change::Pad(slot, pad) => {
                        if let Some(slot) = input.pads.get_mut(usize::from(*slot)) {
                            *slot = *pad;
                        }
                    }
                }
            }
        }
    };
}

changes! {
    Held held: BTreeSet<Button>,
    Pressed pressed: BTreeSet<Button>,
    Released released: BTreeSet<Button>,
    Ui ui: Option<Outcome>,
    Pointer pointer: Vec2,
    Motion mouse_motion: Vec2,
    Wheel wheel: Vec2,
    Text text: String,
    Size window_size: Vec2,
    Scale display_scale: f32,
    Focused focused: bool,
    Closing closing: bool,
    Software software_rendering: bool,
    Progress progress: BTreeMap<String, f32>,
    Saves saves: Outcomes,
    Touches touches: Vec<Touch>,
    UsesTouch uses_touch: bool,
    Room room: Option<Payload>,
    Orders orders: Option<Payload>,
}
