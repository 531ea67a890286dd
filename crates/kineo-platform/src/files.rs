//! Reads files and folders. Only the host writes any.

pub use crate::system::files::{File, has_entry, kind, list, modified, real_path};
pub use crate::system::locate::asset_homes;
#[cfg(not(target_family = "wasm"))]
pub use crate::system::locate::dependencies;

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An ordinary file.
    File,
    /// A folder.
    Folder,
    /// A pipe or a device. Opening one can block for ever.
    Special,
}

/// One name in a folder.
#[derive(Debug)]
pub struct Entry {
    /// As the folder spells it.
    pub name: String,
    /// Whether it is an ordinary file itself, which a link to one is not.
    pub is_file: bool,
}
