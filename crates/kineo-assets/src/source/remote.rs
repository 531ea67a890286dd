//! Assets that are downloaded while the game runs.

use std::fmt;

use kineo_core::AssetErrorKind;

use super::spelling::{self, Spellings};
use crate::fault::{Fault, Result};

/// Files whose names are known from the start, and whose contents arrive one by one.
pub trait Downloads: Send + Sync {
    /// The names of all the files.
    fn names(&self) -> Vec<String>;

    /// Whether the file of one of those names has arrived. If not, it is fetched before any that
    /// has not been asked for.
    fn request(&self, name: &str) -> bool;

    /// The contents of a file that has arrived.
    fn contents(&self, name: &str) -> Vec<u8>;

    /// Whether every file has arrived.
    fn is_complete(&self) -> bool;
}

pub(super) struct Remote {
    pub downloads: Box<dyn Downloads>,
    spellings: Spellings,
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spellings.fmt(f)
    }
}

impl Remote {
    pub fn new(downloads: Box<dyn Downloads>) -> Remote {
        Remote { spellings: Spellings::new(downloads.names().into_iter()), downloads }
    }

    /// The name that the downloads have for the file at `path`.
    pub fn name(&self, path: &str) -> Result<&str> {
        match self.spellings.nearest(path) {
            Some(name) if spelling::is_same(name, path) => Ok(name),
            Some(name) => Err(spelling::wrong_case(name)),
            None => Err(Fault::new(AssetErrorKind::NotFound, "no such file in the game's assets")),
        }
    }
}
