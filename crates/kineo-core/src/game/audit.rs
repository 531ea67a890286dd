//! What a game tells the play tester of its Model.

use std::collections::{BTreeMap, BTreeSet};

/// Takes a game's own checks, in [`Game::audit`](crate::Game::audit).
#[derive(Debug, Default)]
pub struct Audit {
    broken: BTreeSet<String>,
    goals: BTreeMap<String, bool>,
}

impl Audit {
    /// States a rule that must always hold. The play tester reports it by its name if it does not.
    pub fn invariant(&mut self, name: &str, holds: bool) {
        if !holds {
            self.broken.insert(name.into());
        }
    }

    /// Names a state that a player must be able to reach, and tells whether this is one. The play
    /// tester gives a script that reaches it, or says that it found none. Of several calls with one
    /// name, any may reach it.
    pub fn goal(&mut self, name: &str, is_reached: bool) {
        match self.goals.get_mut(name) {
            Some(known) => *known |= is_reached,
            None => _ = self.goals.insert(name.into(), is_reached),
        }
    }
}

/// Readies an Audit for another Model. It keeps the goals' names.
pub fn reset(audit: &mut Audit) {
    audit.broken.clear();
    audit.goals.values_mut().for_each(|is_reached| *is_reached = false);
}

/// The invariants that do not hold.
pub fn broken(audit: &Audit) -> impl Iterator<Item = &str> {
    audit.broken.iter().map(String::as_str)
}

/// Every goal that has been named, and whether it is reached.
pub fn goals(audit: &Audit) -> impl Iterator<Item = (&str, bool)> {
    audit.goals.iter().map(|(name, is_reached)| (name.as_str(), *is_reached))
}
