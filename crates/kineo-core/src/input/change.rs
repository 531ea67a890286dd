//! What differs from one step's Input to the next, which is how replays store them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Input;
use crate::game::payload::Payload;
use crate::game::save::Outcomes;
use crate::input::typing::Typing;
use crate::ui::event::{Outcome, Places};
use crate::{Bounds2d, Button, ButtonNames, Id, Pad, Touch};

macro_rules! changes {
    ($($variant:ident $field:ident: $kind:ty,)*) => {
        /// A new value for the field of that name. Replays store the variants' names.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[allow(missing_docs, reason = "each is a field of Input")]
        pub enum Change {
            $($variant($kind),)*
            Pad(u8, Pad),
            /// The elements that have moved, come or gone.
            Places(Vec<(Id, Option<Bounds2d>)>),
        }

        /// What turns `before` into `now`.
        pub fn between(before: &Input, now: &Input) -> Vec<Change> {
            // No `..`, so that a new field cannot be forgotten.
            let Input { $($field,)* pads, places, reads: _ } = now;
            let mut changes = Vec::new();
            $(if *$field != before.$field {
                changes.push(Change::$variant($field.clone()));
            })*
            for (slot, (pad, before)) in (0..).zip(pads.iter().zip(&before.pads)) {
                if pad != before {
                    changes.push(Change::Pad(slot, *pad));
                }
            }
            changes.extend(moves(&before.places, places).map(Change::Places));
            changes
        }

        /// Makes the changes. One to a pad's slot that does not exist is ignored.
        pub fn apply(input: &mut Input, changes: &[Change]) {
            for change in changes {
                match change {
                    $(Change::$variant(value) => input.$field.clone_from(value),)*
                    Change::Places(moves) => apply_moves(&mut input.places, moves),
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
    Typing typing: Typing,
    Names names: ButtonNames,
    Language language: Option<Arc<str>>,
}

fn moves(before: &Places, now: &Places) -> Option<Vec<(Id, Option<Bounds2d>)>> {
    if before.as_ref().map(Arc::as_ptr) == now.as_ref().map(Arc::as_ptr) {
        return None;
    }
    let none = BTreeMap::new();
    let [before, now] = [before, now].map(|places| places.as_deref().unwrap_or(&none));
    let gone = before.keys().filter(|id| !now.contains_key(id)).map(|id| (*id, None));
    let moved = now.iter().filter(|(id, bounds)| before.get(id) != Some(bounds));
    let moves: Vec<_> = gone.chain(moved.map(|(id, bounds)| (*id, Some(*bounds)))).collect();
    (!moves.is_empty()).then_some(moves)
}

fn apply_moves(places: &mut Places, moves: &[(Id, Option<Bounds2d>)]) {
    let all = Arc::make_mut(places.get_or_insert_default());
    for &(id, bounds) in moves {
        _ = match bounds {
            Some(bounds) => all.insert(id, bounds),
            None => all.remove(&id),
        };
    }
    places.take_if(|all| all.is_empty());
}
