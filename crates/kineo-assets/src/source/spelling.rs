//! Names that some file systems take for one, and others do not. Here they never are, so a game
//! that loads on one platform loads on all.

use kineo_core::AssetErrorKind;

use crate::fault::Fault;

/// The one of `names` that differs from `wanted` only in letter case, or in how accents are stored.
pub(super) fn lookalike<'a>(
    wanted: &str,
    mut names: impl Iterator<Item = &'a String> + Clone,
) -> Option<&'a String> {
    let (lower, plain) = (wanted.to_lowercase(), unaccented(wanted));
    let is_split = |name: &str| name.contains(is_mark);
    (names.clone().find(|name| name.to_lowercase() == lower)).or_else(|| {
        names.find(|name| is_split(name) != is_split(wanted) && unaccented(name) == plain)
    })
}

/// The fault of asking for `wanted`, whose lookalike is `actual`.
pub(super) fn fault(wanted: &str, actual: &str) -> Fault {
    if wanted.to_lowercase() == actual.to_lowercase() {
        let cause =
            format!("the file is named {actual:?}, and letter case matters on every platform");
        return Fault::new(AssetErrorKind::WrongCase, cause);
    }
    let split = if actual.contains(is_mark) { "the file's name" } else { "this name" };
    let cause = format!(
        "there is only \"{actual}\", and {split} has its accents as characters of their own \
         (Unicode's NFD, as macOS may write); type it anew, so that both are stored alike"
    );
    Fault::new(AssetErrorKind::NotFound, cause)
}

/// The accents of Latin, Greek and Cyrillic, the voicing marks of kana, and the later parts of a
/// Hangul syllable.
fn is_mark(letter: char) -> bool {
    matches!(letter, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}' | '\u{1160}'..='\u{11ff}')
}

/// With one sign for each letter that is not plain ASCII, however it is stored.
fn unaccented(name: &str) -> String {
    let mut plain = String::new();
    for letter in name.chars() {
        if is_mark(letter) {
            plain.pop();
        }
        plain.push(if letter.is_ascii() { letter } else { '\0' });
    }
    plain
}
