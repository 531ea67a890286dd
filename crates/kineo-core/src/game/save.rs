//! The values of saves: what a slot holds, and why it may hold nothing.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::serial::encoding::{check_round_trip, decode, encode};

const LONGEST_NAME: usize = 64;

/// What can be saved: any type that is `Serialize` and `Deserialize`, and `str` and slices.
///
/// A value is read back as it is saved, to be sure that it comes back equal. For a type that only
/// borrows what it saves, name the type that reads it:
///
/// ```
/// # use kineo_core::Savable;
/// #[derive(serde::Serialize)]
/// struct Saving<'a> { name: &'a str }
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Saved { name: String }
///
/// impl Savable for Saving<'_> {
///     type Owned = Saved;
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved, as it could not be read back",
    note = "derive `Serialize` and `Deserialize`; save owned values in place of references, or implement `kineo::Savable`"
)]
pub trait Savable: Serialize {
    /// The type that reads it back.
    type Owned: Serialize + DeserializeOwned;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned> Savable for T {
    type Owned = T;
}

impl Savable for str {
    type Owned = String;
}

impl<T: Serialize + DeserializeOwned> Savable for [T] {
    type Owned = Vec<T>;
}

/// All of a game's slots, by name. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Saves(BTreeMap<String, Slot>);

impl Saves {
    /// The slot of this name, which is empty if nothing was ever saved to it.
    pub fn slot(&self, name: &str) -> &Slot {
        static EMPTY: LazyLock<Slot> = LazyLock::new(Slot::default);
        self.0.get(name).unwrap_or(&EMPTY)
    }

    /// The names of the slots that are not empty, sorted. Damaged ones are among them.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|(_, slot)| !slot.is_empty()).map(|(name, _)| name.as_str())
    }

    /// Sets a slot, for a test.
    pub fn with_slot(mut self, name: impl Into<String>, slot: Slot) -> Self {
        self.0.insert(name.into(), slot);
        self
    }
}

/// What a slot holds: a saved value, or the reason why there is none. The default is empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    saved: Result<Encoded, SaveError>,
    previous: Option<Encoded>,
    /// The newest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    kept: Vec<Encoded>,
    #[serde(skip)]
    reader: Reader,
}

/// How an older save fits the game that is saving over it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// The game reads all of it.
    Exact,
    /// It is of another version, or the game's type has gained or lost fields.
    Changed,
    /// It is of the same version, and the game's type cannot read it.
    Unreadable,
}

/// Reads bytes as the type that a Slot was made from. It is no part of the value.
#[derive(Clone, Copy, Default)]
struct Reader(Option<fn(&[u8]) -> Fit>);

impl PartialEq for Reader {
    fn eq(&self, _: &Reader) -> bool {
        true
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// A saved value.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Encoded {
    /// The game's own version number.
    pub version: u32,
    /// The value, as [`encode`] gives it.
    pub bytes: Arc<[u8]>,
}

impl fmt::Debug for Encoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "version {}, {} bytes", self.version, self.bytes.len())
    }
}

impl Slot {
    /// A slot to which `value` was saved, for a test. If the value would not come back equal, it
    /// holds that error instead.
    pub fn new<T: Savable + ?Sized>(version: u32, value: &T) -> Slot {
        let bytes = encode(value).map_err(|cause| format!("it cannot be encoded: {cause}"));
        let saved = bytes
            .and_then(|bytes| check_round_trip::<T::Owned>(&bytes).map(|()| bytes))
            .map(|bytes| Encoded { version, bytes: bytes.into() })
            .map_err(|cause| error(SaveErrorKind::Value, cause));
        let reader = Reader(Some(|bytes| match check_round_trip::<T::Owned>(bytes) {
            Ok(()) => Fit::Exact,
            Err(_) if decode::<T::Owned>(bytes).is_ok() => Fit::Changed,
            Err(_) => Fit::Unreadable,
        }));
        Slot { reader, ..slot(saved, None) }
    }

    /// A slot that cannot be read, for a test.
    pub fn failed(kind: SaveErrorKind) -> Slot {
        slot(Err(kind.into()), None)
    }

    /// Sets the previous copy to what `previous` holds, for a test.
    pub fn with_previous(self, previous: Slot) -> Self {
        Slot { previous: previous.saved.ok(), ..self }
    }

    /// The saved value. Its fields are found by name, so the type may since have lost some, or
    /// gained some that have a `#[serde(default)]`.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, SaveError> {
        let saved = self.saved.as_ref().map_err(Clone::clone)?;
        decode(&saved.bytes).map_err(|cause| {
            let version = saved.version;
            error(
                SaveErrorKind::Value,
                format!("the save, of version {version}, does not fit: {cause}"),
            )
        })
    }

    /// The value, or else that of the [previous](Slot::previous) copy if that can be read; and why
    /// this one could not, to tell the player. An empty slot gives neither.
    pub fn recover<T: DeserializeOwned>(&self) -> (Option<T>, Option<SaveError>) {
        match self.read() {
            Ok(value) => (Some(value), None),
            Err(_) if self.is_empty() => (None, None),
            Err(error) => (self.previous().and_then(|copy| copy.read().ok()), Some(error)),
        }
    }

    /// The version number that the game gave with the value, if there is one.
    pub fn version(&self) -> Option<u32> {
        self.saved.as_ref().ok().map(|saved| saved.version)
    }

    /// Whether nothing is saved here. A damaged slot is not empty.
    pub fn is_empty(&self) -> bool {
        self.saved.as_ref().is_err_and(|error| error.kind == SaveErrorKind::Empty)
    }

    /// The copy that the latest save replaced, if that is whole: what to offer the player when
    /// this one cannot be read.
    pub fn previous(&self) -> Option<Slot> {
        self.previous.clone().map(|previous| slot(Ok(previous), None))
    }

    /// The saves that one of another version or type has replaced, the newest first, and at most
    /// eight. Later saves leave them alone, so a release that can read them may still do so.
    pub fn kept(&self) -> impl Iterator<Item = Slot> {
        self.kept.iter().map(|kept| slot(Ok(kept.clone()), None))
    }
}

impl Default for Slot {
    fn default() -> Self {
        Slot::failed(SaveErrorKind::Empty)
    }
}

/// A Slot from its parts.
pub fn slot(saved: Result<Encoded, SaveError>, previous: Option<Encoded>) -> Slot {
    Slot { saved, previous, kept: Vec::new(), reader: Reader::default() }
}

/// How many of its kept saves a Slot holds.
pub const MOST_KEPT: usize = 8;

/// Sets what [`Slot::kept`] gives.
pub fn with_kept(slot: Slot, kept: impl Iterator<Item = Encoded>) -> Slot {
    Slot { kept: kept.take(MOST_KEPT).collect(), ..slot }
}

/// What [`Slot::kept`] gives.
pub fn kept(slot: &Slot) -> &[Encoded] {
    &slot.kept
}

/// How `old` fits the game that made `new`. A Slot that has been through serde has lost its type, and
/// is judged by its version alone.
pub fn fit(new: &Slot, old: &Encoded) -> Fit {
    match new.version() == Some(old.version) {
        true => new.reader.0.map_or(Fit::Exact, |read| read(&old.bytes)),
        false => Fit::Changed,
    }
}

/// What a Slot holds, and its previous copy.
pub fn parts(slot: &Slot) -> (Result<&Encoded, &SaveError>, Option<&Encoded>) {
    (slot.saved.as_ref(), slot.previous.as_ref())
}

/// The kind of a [`SaveError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SaveErrorKind {
    /// Nothing is saved in the slot.
    Empty,
    /// The slot's file is cut short, garbled or no save at all.
    Damaged,
    /// The slot's file is in a format of a later kineo.
    Unsupported,
    /// The value would not come back equal, or does not fit the type that it is read as.
    Value,
    /// The slot's name is not allowed.
    Name,
    /// There is no room for the save.
    Full,
    /// The system refused to read or write for another reason, such as permissions.
    Io,
}

/// Why a slot could not be written or read. Displayed, it names the cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SaveError {
    kind: SaveErrorKind,
    message: String,
}

/// A SaveError with these words.
pub fn error(kind: SaveErrorKind, message: String) -> SaveError {
    SaveError { kind, message }
}

impl SaveError {
    /// What kind of fault it is.
    pub fn kind(&self) -> SaveErrorKind {
        self.kind
    }
}

/// An error of this kind, for a test.
impl From<SaveErrorKind> for SaveError {
    fn from(kind: SaveErrorKind) -> Self {
        let message = match kind {
            SaveErrorKind::Empty => "nothing is saved in the slot",
            SaveErrorKind::Damaged => "the save is damaged",
            SaveErrorKind::Unsupported => "the save is from a later release",
            SaveErrorKind::Value => "the value does not fit",
            SaveErrorKind::Name => "the slot's name is not allowed",
            SaveErrorKind::Full => "the disk is full",
            SaveErrorKind::Io => "the save cannot be reached",
        };
        error(kind, message.into())
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for SaveError {}

/// Allows only names that are one file of their own on every system: those cannot leave the
/// folder, nor meet another name where letter case is ignored.
pub fn check_name(name: &str) -> Result<(), SaveError> {
    let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
    let is_device = matches!(name, "aux" | "con" | "nul" | "prn")
        || matches!(
            name.as_bytes(),
            [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
        );
    let fault = if !(1..=LONGEST_NAME).contains(&name.len()) || !name.bytes().all(allowed) {
        format!("{name:?} is not allowed as a name; use 1 to {LONGEST_NAME} of a-z, 0-9, - and _")
    } else if is_device {
        format!("{name:?} is not allowed as a name, as Windows takes it for a device; use another")
    } else {
        return Ok(());
    };
    Err(error(SaveErrorKind::Name, fault))
}

/// How the last step's Saves and Restores went, by slot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcomes {
    /// Those of the Saves.
    pub saved: BTreeMap<String, Result<(), SaveError>>,
    /// Those of the Restores.
    pub restored: BTreeMap<String, Slot>,
}
