//! The host's answers to a Scene.

/// The host's answers to the last Scene's collision Queries. A Scene cannot ask any yet, so this
/// is always the empty default.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct QueryResults {}
