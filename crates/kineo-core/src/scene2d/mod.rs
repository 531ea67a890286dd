//! The Nodes and the camera of 2D Scenes.
//!
//! `sprite`, `instances`, `tilemap`, `light` and `emitter` are what a Scene shows, and `camera` views it.
//! `sheet` cuts an image into regions, `aseprite` is the art of that editor, and `sprite_animator`
//! plays both. `tiled` is a map or a world from Tiled or LDtk, with its `properties`.
//!
//! A new 2D Node gets a file here and a variant of [`Node`](crate::Node). `kineo-stage` turns it
//! into quads in `sprites`.

pub mod aseprite;
pub mod camera;
pub(crate) mod emitter;
pub mod instances;
pub mod light;
pub mod properties;
pub mod sheet;
pub mod sprite;
pub(crate) mod sprite_animator;
pub mod tiled;
pub mod tilemap;
