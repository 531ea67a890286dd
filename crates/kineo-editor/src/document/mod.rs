//! A scene file that is open: its text as a `tree` of entities, each with its own `source`.
//!
//! Saving joins the pieces again, so all that no edit has touched stays as it was, byte for byte.
//! The `history` undoes by putting old pieces back. `file` is the text's place on disk, and
//! `recovery` keeps what has not been saved there.

pub mod file;
pub mod history;
pub mod recovery;
pub mod source;
pub mod tree;
