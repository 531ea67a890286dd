//! Skeletal and morph animation: a `clip` holds the keys, and a `pose` is a mesh at one moment of
//! them.

pub mod clip;
pub(crate) mod pose;
