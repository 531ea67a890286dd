//! Faults that the host reports once and survives.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

/// Something wrong that did not stop the game. Displayed, it names the thing and the fix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    code: String,
    message: String,
}

impl Warning {
    /// The kind of fault, such as `"duplicate-draw-id"`. Codes never change; messages may.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The thing, the fault and the fix, in words.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "warning[{}]: {}", self.code, self.message)
    }
}

/// How many causes of one kind are told. A million broken Nodes must not fill memory or the
/// terminal.
const MOST_PER_CODE: usize = 100;

/// The warnings of one run, each cause once.
#[derive(Clone, Debug, Default)]
pub struct Warnings {
    told: BTreeMap<&'static str, BTreeSet<u64>>,
    all: Vec<Warning>,
}

impl Warnings {
    /// Adds a warning, unless this `code` was already given for this `cause`: an id, a hashed
    /// name, or 0 where the code says it all.
    #[cold]
    pub fn warn(&mut self, code: &'static str, cause: u64, message: impl FnOnce() -> String) {
        if self.is_new(code, cause) {
            self.add(code, message());
        }
    }

    /// Apart from `warn`, which is compiled anew for each of its many callers.
    #[inline(never)]
    fn is_new(&mut self, code: &'static str, cause: u64) -> bool {
        let told = self.told.entry(code).or_default();
        told.len() < MOST_PER_CODE && told.insert(cause)
    }

    #[inline(never)]
    fn add(&mut self, code: &'static str, mut message: String) {
        if self.told[code].len() == MOST_PER_CODE {
            message += " (Further warnings of this kind are left out.)";
        }
        self.all.push(Warning { code: code.into(), message });
    }

    /// Adds a warning that was made elsewhere, unless it has been given.
    pub fn relay(&mut self, warning: &Warning) {
        if !self.all.contains(warning) {
            self.all.push(warning.clone());
        }
    }

    /// All warnings so far, oldest first.
    pub fn all(&self) -> &[Warning] {
        &self.all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cause_is_told_once_and_a_flood_is_cut_short() {
        let mut warnings = Warnings::default();
        for cause in (0..1000).flat_map(|cause| [cause, cause]) {
            warnings.warn("flood", cause, || format!("cause {cause}"));
        }
        warnings.warn("other", 0, || "still told".into());
        assert_eq!(warnings.all().len(), 101);
        assert_eq!(warnings.all()[1].to_string(), "warning[flood]: cause 1");
        assert!(warnings.all()[99].to_string().contains("left out"));
        assert_eq!(warnings.all()[100].code(), "other");
    }
}
