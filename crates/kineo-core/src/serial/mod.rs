//! Serialisation for saves, replays and reloads.
//!
//! `encoding` writes any serde value as bytes, and `digest` hashes one. `register` finds a game's
//! own types by the names that stored values carry, and `nesting` guards the stack against deep
//! trees.

pub mod digest;
pub mod encoding;
pub(crate) mod nesting;
pub mod register;

/// For `skip_serializing_if`: a field that was added later is left out while it holds its default.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
