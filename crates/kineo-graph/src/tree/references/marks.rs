//! Finds the references in a value by its `Debug`, and replaces them as it is cloned.
//!
//! `Debug` sees the fields that serde skips, and shows what is a key. An [`InstanceId`] asks this
//! module how to show and clone itself; the answer is special only during a call from here.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt::{self, Debug};

use super::IdRemap;
use crate::InstanceId;

/// Stands before and after a marked reference. `Debug` escapes it in texts.
const MARK: char = '\0';

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Plain,
    Marking,
    Replacing,
}

/// A reference's address, which tells it from others of the same value, and that value.
type ReferenceSite = (usize, InstanceId);

thread_local! {
    static MODE: Cell<Mode> = const { Cell::new(Mode::Plain) };
    /// The new ids of the references that have yet to be cloned.
    static PENDING: RefCell<BTreeMap<ReferenceSite, InstanceId>> = const { RefCell::new(BTreeMap::new()) };
}

fn in_mode<R>(mode: Mode, run: impl FnOnce() -> R) -> R {
    /// Also after a panic in the game's code.
    struct Restore(Mode);

    impl Drop for Restore {
        fn drop(&mut self) {
            MODE.set(self.0);
        }
    }

    let _restore = Restore(MODE.replace(mode));
    run()
}

fn place_of(id: &InstanceId) -> ReferenceSite {
    (std::ptr::from_ref(id).addr(), *id)
}

/// What an InstanceId's `Debug` does.
pub fn show(id: &InstanceId, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match MODE.get() {
        Mode::Marking => write!(f, "{MARK}{} {}{MARK}", place_of(id).0, id.0),
        _ => f.debug_tuple("InstanceId").field(&id.0).finish(),
    }
}

/// What an InstanceId's `Clone` does.
#[inline]
pub fn clone(id: &InstanceId) -> InstanceId {
    if MODE.get() == Mode::Replacing { replacement(id) } else { *id }
}

#[cold]
fn replacement(id: &InstanceId) -> InstanceId {
    PENDING.with_borrow_mut(|pending| pending.remove(&place_of(id))).unwrap_or(*id)
}

/// A reference that has to change.
pub struct StaleReference {
    place: ReferenceSite,
    /// Whether it is, or may be, part of an item of a set or of a key of a map.
    is_key: bool,
}

/// The references to renumbered objects that a value's `Debug` shows.
pub fn find(value: &dyn Debug, id_remap: &IdRemap) -> Vec<StaleReference> {
    let text = in_mode(Mode::Marking, || format!("{value:?}"));
    let (mut found, mut brackets) = (Vec::new(), Brackets::default());
    if !text.contains(MARK) {
        return found;
    }
    let mut pieces = text.split(MARK);
    while let Some(between) = pieces.next() {
        brackets.read(between);
        let place = pieces.next().and_then(|mark| {
            let (address, id) = mark.split_once(' ')?;
            Some((address.parse().ok()?, InstanceId(id.parse().ok()?)))
        });
        let place = place.filter(|(_, id)| id_remap.contains_key(id));
        found.extend(place.map(|place| StaleReference { place, is_key: brackets.is_in_key() }));
    }
    // A `Debug` that was written by hand may show anything.
    if brackets.is_confused || !brackets.open.is_empty() {
        found.iter_mut().for_each(|it| it.is_key = true);
    }
    found
}

/// Runs `clone` with new ids for those of `found` that are no keys. Also tells how many it met.
pub fn replacing<T>(
    found: &[StaleReference],
    id_remap: &IdRemap,
    clone: impl FnOnce() -> T,
) -> (T, usize) {
    let free = found.iter().filter(|it| !it.is_key);
    let pending = BTreeMap::from_iter(free.map(|it| (it.place, id_remap[&it.place.1])));
    let (count, outer) = (pending.len(), PENDING.replace(pending));
    let copy = in_mode(Mode::Replacing, clone);
    (copy, count - PENDING.replace(outer).len())
}

/// What a bracket that is open holds at this point.
#[derive(Clone, Copy, PartialEq)]
enum Inside {
    /// Fields, or the items of a list.
    Fields,
    Key,
    Value,
}

/// Follows the nesting of `Debug`'s text, where a struct is `Name { a: 1 }` and a map `{1: 2}`.
#[derive(Default)]
struct Brackets {
    open: Vec<Inside>,
    is_confused: bool,
}

impl Brackets {
    fn is_in_key(&self) -> bool {
        self.open.contains(&Inside::Key)
    }

    fn read(&mut self, text: &str) {
        let mut letters = text.chars();
        while let Some(letter) = letters.next() {
            match (letter, self.open.last_mut()) {
                ('"' | '\'', _) => self.is_confused |= skip_quoted(&mut letters, letter).is_none(),
                ('{', _) if !letters.as_str().starts_with(' ') => self.open.push(Inside::Key),
                ('{' | '(' | '[', _) => self.open.push(Inside::Fields),
                ('}' | ')' | ']', _) => self.is_confused |= self.open.pop().is_none(),
                (':', Some(inside @ Inside::Key)) => *inside = Inside::Value,
                (',', Some(inside @ Inside::Value)) => *inside = Inside::Key,
                _ => {}
            }
        }
    }
}

/// `None` if the closing quote never comes.
fn skip_quoted(letters: &mut impl Iterator<Item = char>, quote: char) -> Option<()> {
    loop {
        match letters.next()? {
            '\\' => _ = letters.next(),
            letter if letter == quote => return Some(()),
            _ => {}
        }
    }
}
