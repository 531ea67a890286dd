//! Fluent's files. They are loaded as text, for a game's `Translations`, and only checked here.

use kineo_core::asset::manifest::Entry;
use kineo_core::text::fluent;

use super::text::{decode, place_after};
use crate::fault::{Fault, Flaws, Result};
use crate::library::decode::{Content, Decoded};

/// Each is placed by reading the file up to it.
const MOST_FAULTS: usize = 20;

pub(crate) fn load(bytes: Vec<u8>) -> Result<Decoded> {
    let text = decode(&bytes).map_err(Fault::malformed)?.replace("\r\n", "\n");
    let place = |byte: usize| place_after(&text[..text.floor_char_boundary(byte)]);
    let faults =
        fluent::check(&text).map_err(|(at, cause)| Fault::malformed(cause).at(place(at)))?;
    let told =
        |(at, cause): &fluent::Fault| format!("{}: {cause}; that message is left out", place(*at));
    let flaws =
        Flaws { mended: faults.iter().take(MOST_FAULTS).map(told).collect(), ..Flaws::default() };
    Ok(Decoded {
        content: Content::Data,
        entry: Entry::Data(bytes.into(), Some(text.into())),
        flaws,
    })
}
