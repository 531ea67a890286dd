//! The files that a run or a command makes.
//!
//! One rule holds for them all. An output never replaces a file that the run reads, nor a file of
//! another kind; and it is written whole or not at all.

use std::path::Path;

pub(crate) use super::system::output::{check, check_no_asset, reserve_temporary};
pub use super::system::output::{check_unread, is_same, write};
use crate::error::{Error, ErrorKind};

/// What an output holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A PNG file.
    Picture,
    /// A WAV file.
    Mix,
    /// A replay. It has all that was typed, so a new one is for its owner alone to read.
    Replay,
    /// A Model as JSON.
    Dump,
    /// A scene file.
    Scene,
    /// A `.light` file.
    Light,
    /// An input script that the play tester wrote.
    Script,
}

pub(crate) fn fault(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Output, format!("{}: cannot be written: {cause}", path.display()))
}
