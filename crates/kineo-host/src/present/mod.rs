//! x

pub(crate) mod mix;
pub(crate) mod picture;
pub(crate) mod pictures;
pub(crate) mod sound;
pub(crate) mod stats;
