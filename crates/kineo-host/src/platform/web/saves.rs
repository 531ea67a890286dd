//! Keeps saves in the browser's local storage, which has them as soon as the call returns.
//!
//! A key is `kineo/GAME/` and then the name that the copy's file would have: `SLOT.save`,
//! `SLOT.previous`, `SLOT.N.kept` or `SLOT.N.damaged`. Its value is that file, deflated, as a site
//! has only about 5 MB. Setting a key is atomic.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::Read;
use std::path::PathBuf;

use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use kineo_core::asset::limit::MAX_BYTES;
use kineo_core::game::save::{self, Encoded, check_name};
use kineo_core::{SaveError, SaveErrorKind, Saves, Slot, Warnings};
use wasm_bindgen::JsValue;

use super::page;
use crate::saves::format;

/// Where the player's saves are for the game called `name`.
pub fn players_folder(name: &OsStr) -> Option<PathBuf> {
    Some(PathBuf::from("kineo").join(name))
}

/// Slots that outlast the tab.
#[derive(Clone)]
pub struct SaveStore {
    prefix: String,
}

fn refused(error: JsValue) -> SaveError {
    let (kind, cause) = match error.as_string().as_deref() {
        Some("QuotaExceededError") => {
            (SaveErrorKind::Full, "the browser's storage for this site is full")
        }
        _ => (SaveErrorKind::Io, "the browser does not let this site store data"),
    };
    save::error(kind, cause.into())
}

fn tell_player(error: &SaveError) {
    page::notify(&format!("The game cannot be saved: {error}. Earlier saves are unchanged."));
}

fn deflated(saved: &Encoded) -> Vec<u8> {
    let (file, mut bytes) = (format::pack(saved), Vec::new());
    let read = DeflateEncoder::new(&file[..], Compression::default()).read_to_end(&mut bytes);
    read.expect("memory can be read");
    bytes
}

fn inflated(key: &str, bytes: &[u8]) -> Result<Encoded, SaveError> {
    let mut file = Vec::new();
    // What is cut short here fails its checksum.
    let _ = DeflateDecoder::new(bytes).take(MAX_BYTES).read_to_end(&mut file);
    format::unpack(&file).map_err(|(kind, cause)| save::error(kind, format!("{key}: {cause}")))
}

fn load(key: &str) -> Result<Encoded, SaveError> {
    inflated(key, &page::stored(key).map_err(refused)?.ok_or(SaveErrorKind::Empty)?)
}

impl SaveStore {
    pub fn new(path: PathBuf) -> SaveStore {
        SaveStore { prefix: format!("{}/", path.display()) }
    }

    pub fn read_all(&self) -> Result<Saves, SaveError> {
        let keys = page::stored_keys(&self.prefix).map_err(refused).inspect_err(tell_player)?;
        let copies = keys.iter().filter(|key| !key.ends_with(".damaged"));
        let slots = copies.filter_map(|key| key.split('.').next());
        let slots = BTreeSet::from_iter(slots.filter(|slot| check_name(slot).is_ok()));
        Ok(slots.into_iter().fold(Saves::default(), |all, it| all.with_slot(it, self.read(it))))
    }

    pub fn read(&self, slot: &str) -> Slot {
        let [latest, previous] = ["save", "previous"].map(|kind| load(&self.key(slot, kind)));
        let numbers = self.numbers(slot, "kept").unwrap_or_default().into_iter().rev();
        let kept = numbers.filter_map(|it| load(&self.key(slot, &format!("{it}.kept"))).ok());
        save::with_kept(save::slot(latest, previous.ok()), kept)
    }

    /// Makes `saved` the slot's latest copy.
    pub fn write(&mut self, slot: &str, saved: &Encoded) -> Result<(), SaveError> {
        let write = || {
            let key = self.key(slot, "save");
            let mut old = page::stored(&key).map_err(refused)?;
            if let Some(damaged) = old.take_if(|old| inflated(&key, old).is_err()) {
                self.add(slot, "damaged", &damaged)?;
            }
            page::store(&key, &deflated(saved)).map_err(refused)?;
            // With no room for it, an older copy stays the previous one.
            old.into_iter().for_each(|old| drop(page::store(&self.key(slot, "previous"), &old)));
            Ok(())
        };
        write().inspect_err(tell_player)
    }

    /// Writes a copy that no later save replaces.
    pub fn keep(&self, slot: &str, saved: &Encoded) -> Result<(), SaveError> {
        self.add(slot, "kept", &deflated(saved)).inspect_err(tell_player)
    }

    /// Nothing is written in the background, so there is nothing to wait for.
    pub fn wait(&mut self) {}

    /// Nor anything to report.
    pub fn report(&self, _: &mut Warnings) {}

    fn key(&self, slot: &str, kind: &str) -> String {
        format!("{}{slot}.{kind}", self.prefix)
    }

    fn numbers(&self, slot: &str, kind: &str) -> Result<BTreeSet<u64>, SaveError> {
        let endings = page::stored_keys(&self.key(slot, "")).map_err(refused)?;
        let numbers = endings.iter().filter_map(|it| it.strip_suffix(kind)?.strip_suffix('.'));
        Ok(numbers.filter_map(|number| number.parse().ok()).collect())
    }

    fn add(&self, slot: &str, kind: &str, bytes: &[u8]) -> Result<(), SaveError> {
        let number = self.numbers(slot, kind)?.last().map_or(1, |last| last.saturating_add(1));
        page::store(&self.key(slot, &format!("{number}.{kind}")), bytes).map_err(refused)
    }
}
