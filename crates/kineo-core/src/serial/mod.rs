//! Serialisation for saves, replays and reloads.
//!
//! `encoding` writes any serde value as bytes, and `digest` hashes one. `register` finds a game's
//! own types by the names that stored values carry, and `nesting` guards the stack against deep
//! trees.

pub mod digest;
pub mod encoding;
pub(crate) mod nesting;
pub mod register;
