//! Stands in for `sound` in a build without that feature.

/// A sound that loaded, of which there is none.
pub enum SoundFile {}
