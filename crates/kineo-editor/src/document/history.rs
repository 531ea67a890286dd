//! Undo and redo.

use foldhash::HashSet;

use super::tree::{Change, NodeId, Tree};

/// What one undo takes back.
struct Step<S> {
    /// Tells the state after it from all others.
    serial: u64,
    /// In the order that they are to be made.
    changes: Vec<Change>,
    /// The selection before and after it.
    selections: [S; 2],
}

/// A step that is still being made.
struct Open<S> {
    undoing: Vec<Change>,
    /// The entities whose first text `undoing` has. A drag then takes no more memory than a click.
    noted: HashSet<NodeId>,
    selection: S,
}

/// `S` is the selection, which comes back with each state.
pub struct History<S> {
    done: Vec<Step<S>>,
    undone: Vec<Step<S>>,
    open: Option<Open<S>>,
    serial: u64,
}

impl<S> Default for History<S> {
    fn default() -> Self {
        History { done: Vec::new(), undone: Vec::new(), open: None, serial: 0 }
    }
}

impl<S: Clone> History<S> {
    /// Tells one state of the Tree from another. Undoing gives the old number again.
    pub fn state(&self) -> u64 {
        if self.open.is_some() {
            self.serial
        } else {
            self.done.last().map_or(0, |step| step.serial)
        }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn can_undo(&self) -> bool {
        self.is_open() || !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.is_open() && !self.undone.is_empty()
    }

    /// Makes a change, as part of the step that [`History::close`] ends.
    pub fn apply(&mut self, tree: &mut Tree, change: Change, selection: &S) {
        self.serial += 1;
        let new = || Open {
            undoing: Vec::new(),
            noted: HashSet::default(),
            selection: selection.clone(),
        };
        let open = self.open.get_or_insert_with(new);
        match tree.apply(change) {
            Change::Source(id, _) if !open.noted.insert(id) => {}
            undoing => {
                if matches!(undoing, Change::Whole(_)) {
                    open.noted.clear();
                }
                open.undoing.push(undoing);
            }
        }
    }

    pub fn close(&mut self, selection: &S) {
        if let Some(Open { mut undoing, selection: before, .. }) = self.open.take() {
            undoing.reverse();
            self.done.push(Step {
                serial: self.serial,
                changes: undoing,
                selections: [before, selection.clone()],
            });
            self.undone.clear();
        }
    }

    /// Takes back the open step, which cannot then be redone.
    pub fn cancel(&mut self, tree: &mut Tree) -> Option<S> {
        let Open { undoing, selection, .. } = self.open.take()?;
        undoing.into_iter().rev().for_each(|change| drop(tree.apply(change)));
        Some(selection)
    }

    /// Goes one step back, or forward. No step may be open.
    pub fn travel(&mut self, tree: &mut Tree, is_redo: bool) -> Option<S> {
        let (from, to) = if is_redo {
            (&mut self.undone, &mut self.done)
        } else {
            (&mut self.done, &mut self.undone)
        };
        let mut step = from.pop()?;
        step.changes = step.changes.into_iter().map(|change| tree.apply(change)).collect();
        step.changes.reverse();
        Some(to.push_mut(step).selections[usize::from(is_redo)].clone())
    }
}
