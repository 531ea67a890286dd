//! Why an asset did not load.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The kind of an [`AssetError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AssetErrorKind {
    /// There is no such file, or no such node in it.
    NotFound,
    /// A file's name matches only in another letter case.
    WrongCase,
    /// A name or a reference leads out of the assets folder.
    OutsideAssets,
    /// The system would not read the file.
    Unreadable,
    /// The file is cut short, garbled or contradicts itself.
    Malformed,
    /// The file needs something that kineo cannot read.
    Unsupported,
    /// The file is past one of kineo's limits.
    TooLarge,
}

/// Why an asset did not load. Displayed, it names the file, the place in it and the cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AssetError {
    name: String,
    kind: AssetErrorKind,
    cause: String,
}

/// An error in the asset `name`. `cause` starts with the place in the file, if there is one.
pub fn asset_error(name: &str, kind: AssetErrorKind, cause: String) -> AssetError {
    AssetError { name: name.into(), kind, cause }
}

impl AssetError {
    /// The name of the asset that failed.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> AssetErrorKind {
        self.kind
    }
}

impl fmt::Display for AssetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A line and a column join the name, as editors expect: `dock.scene:41:18: …`.
        let mut start = self.cause.splitn(3, ':').take(2);
        let gap = if start.all(|it| it.parse::<u32>().is_ok()) { "" } else { " " };
        write!(f, "{}:{gap}{}", self.name, self.cause)
    }
}

impl std::error::Error for AssetError {}
