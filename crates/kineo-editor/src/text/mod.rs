//! JSON as text that is edited in place, with its comments and its layout.
//!
//! `layout` finds the items of a list or an object, `patch` changes them, and new values are written
//! in the file's `style`. `values` has small helpers for trees.

pub mod layout;
pub mod patch;
pub mod style;
pub mod values;
