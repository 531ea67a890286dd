//! The Nodes and the camera of 2D Scenes.

pub mod camera;
pub(crate) mod emitter;
pub mod light;
pub mod properties;
pub mod sheet;
pub mod sprite;
pub mod tiled;
pub mod tilemap;
