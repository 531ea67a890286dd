//! Names that some file systems take for one, and others do not. So that a game which loads on one
//! platform loads on all, letter case always matters, and how accents are stored never does.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::OnceLock;

use foldhash::HashMap;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use kineo_core::AssetErrorKind;

use crate::fault::Fault;

/// With each accented letter as one character, as keyboards type it: Unicode's NFC.
pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    ComposingNormalizer::new_nfc().normalize(name)
}

/// With accents as characters of their own, as macOS writes them: Unicode's NFD.
pub(crate) fn decomposed(name: &str) -> Cow<'_, str> {
    DecomposingNormalizer::new_nfd().normalize(name)
}

/// The names in a folder or a zip.
#[derive(Debug, Default)]
pub(super) struct Spellings {
    names: BTreeSet<String>,
    /// The names by their composed forms in lower case, once one has been asked for otherwise.
    folded: OnceLock<HashMap<String, Vec<String>>>,
}

impl Spellings {
    pub fn new(names: impl Iterator<Item = String>) -> Spellings {
        Spellings { names: names.collect(), folded: OnceLock::new() }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// The name itself, or else one with its accents stored otherwise, or else one that also
    /// differs in letter case.
    pub fn nearest(&self, wanted: &str) -> Option<&str> {
        if let Some(name) = self.names.get(wanted) {
            return Some(name);
        }
        let fold = |name: &str| composed(name).to_lowercase();
        let folded = self.folded.get_or_init(|| {
            let mut folded = HashMap::<_, Vec<_>>::default();
            for name in &self.names {
                folded.entry(fold(name)).or_default().push(name.clone());
            }
            folded
        });
        let alike = folded.get(&fold(wanted))?;
        alike.iter().find(|name| is_same(name, wanted)).or(alike.first()).map(String::as_str)
    }
}

pub(super) fn is_same(one: &str, other: &str) -> bool {
    one == other || composed(one) == composed(other)
}

/// The fault of asking for `actual` in another letter case.
pub(super) fn wrong_case(actual: &str) -> Fault {
    let actual = composed(actual);
    let cause = format!("the file is named {actual:?}, and letter case matters on every platform");
    Fault::new(AssetErrorKind::WrongCase, cause)
}
