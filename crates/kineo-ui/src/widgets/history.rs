//! Undo and redo in the text field that has the focus.

use super::state::Caret;

/// How many edits can be undone.
const LONGEST: usize = 200;

/// A text, with where the caret was in it.
type Version = (String, Caret);

/// What an edit does. Those of one kind in a row are undone together.
#[derive(Clone, Copy, PartialEq)]
pub enum Edit {
    Type,
    Erase,
    /// It is always undone by itself.
    Other,
}

#[derive(Clone, Default)]
pub struct History {
    undone: Vec<Version>,
    done: Vec<Version>,
    /// The last edit, and where it left the caret.
    last: Option<(Edit, usize)>,
}

impl History {
    /// Notes an edit, with the text and the caret before it, and the caret's head after it.
    pub fn note(&mut self, edit: Edit, (text, caret): (&str, Caret), head: usize) {
        let goes_on = edit != Edit::Other
            && caret.head == caret.tail
            && self.last == Some((edit, caret.head));
        if !goes_on {
            self.done.push((text.into(), caret));
            self.done.drain(..self.done.len().saturating_sub(LONGEST));
        }
        self.last = Some((edit, head));
        self.undone.clear();
    }

    /// Ends a run of typing, so that it is undone word by word.
    pub fn end_run(&mut self) {
        self.last = None;
    }

    /// The version before or after the present one. Those that the game refused are passed over.
    pub fn travel(&mut self, present: Version, forwards: bool) -> Option<Version> {
        let (from, to) = if forwards {
            (&mut self.undone, &mut self.done)
        } else {
            (&mut self.done, &mut self.undone)
        };
        let other = std::iter::from_fn(|| from.pop()).find(|(text, _)| *text != present.0)?;
        to.push(present);
        self.last = None;
        Some(other)
    }
}
