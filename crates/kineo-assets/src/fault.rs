//! What is wrong with a file, before the file's name is put to it.

use std::fmt::Display;

use kineo_core::asset::limit::BYTES_LIMIT;
use kineo_core::asset::manifest::asset_error;
use kineo_core::{AssetError, AssetErrorKind, Warning};

pub(crate) type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub kind: AssetErrorKind,
    pub cause: String,
}

impl Fault {
    pub fn new(kind: AssetErrorKind, cause: impl Into<String>) -> Fault {
        Fault { kind, cause: cause.into() }
    }

    pub fn malformed(cause: impl Into<String>) -> Fault {
        Fault::new(AssetErrorKind::Malformed, cause)
    }

    pub fn unsupported(cause: impl Into<String>) -> Fault {
        Fault::new(AssetErrorKind::Unsupported, cause)
    }

    /// `what` is the subject and verb of the message, such as "it unpacks to".
    pub fn past_limit(what: &str) -> Fault {
        Fault::new(AssetErrorKind::TooLarge, format!("{what} more than {BYTES_LIMIT}"))
    }

    /// Says where it was found. Outer places are added last.
    pub fn at(self, place: impl Display) -> Fault {
        Fault { cause: format!("{place}: {}", self.cause), ..self }
    }

    pub fn in_asset(&self, name: &str) -> AssetError {
        asset_error(name, self.kind, self.cause.clone())
    }
}

/// The faults that a file survived.
#[derive(Debug, Default)]
pub(crate) struct Flaws {
    /// Images that a placeholder stands in for, each with its place in the file.
    pub lost: Vec<(String, Fault)>,
    /// Data that was repaired or left out.
    pub mended: Vec<String>,
    /// Warnings that are whole, with codes of their own.
    pub told: Vec<Warning>,
}
