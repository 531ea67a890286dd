//! Why a run stopped.

use std::fmt;

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value of the game's Launch is out of range, its `SAVE_FOLDER` is not allowed, or two of
    /// its types are registered under one name.
    Launch,
    /// The assets folder or zip cannot be opened.
    Assets,
    /// An input script cannot be read.
    Script,
    /// No window can be opened.
    Display,
    /// No GPU can be opened, or it could not draw.
    Gpu,
    /// A result cannot be written.
    Output,
    /// A replay cannot be read whole, or is another game's.
    Replay,
    /// A stored picture cannot be read.
    Picture,
    /// The game does not play as it was recorded, or a picture is not like the stored one.
    Mismatch,
    /// The game panicked.
    Panic,
}

/// A fault that stops a run. Displayed, it says what went wrong and how to mend it.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Error {
        Error { kind, message: message.to_string() }
    }

    pub(crate) fn gpu(error: impl std::error::Error) -> Error {
        Error::new(ErrorKind::Gpu, error)
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// As it is displayed, so that a test which unwraps it shows the message whole.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.message)
    }
}

impl std::error::Error for Error {}
