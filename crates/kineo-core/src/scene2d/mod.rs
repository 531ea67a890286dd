//! The Nodes and the camera of 2D Scenes.
//!
//! `sprite`, `tilemap`, `light` and `emitter` are what a Scene shows, and `camera` views it.
//! `sheet` cuts an image into regions. `tiled` is a map from the Tiled editor, with its
//! `properties`.
//!
//! A new 2D Node gets a file here and a variant of [`Node`](crate::Node). `kineo-stage` turns it
//! into quads in `sprites`.

pub mod camera;
pub(crate) mod emitter;
pub mod light;
pub mod properties;
pub mod sheet;
pub mod sprite;
pub mod tiled;
pub mod tilemap;
