//! Skeletal and morph animation: a `clip` holds the keys, and a `pose` is a mesh at one moment of
//! them. It mixes clips and layers in `locals`, with `root` motion taken out, and then applies the
//! game's `modifiers`. `retarget` gives a mesh the clips of another file, and `rigs` answers `step`.

pub mod clip;
mod locals;
mod modifiers;
pub(crate) mod pose;
pub mod properties;
pub(crate) mod retarget;
mod rigs;
mod root;
