//! One reader for each file format. `library::decode` picks among them by a file's name.
//!
//! `text` and `json` are shared by the formats that are text, and `map_files` by the maps.
//! `unsupported` recognises common formats that have no reader, for the error message.
//!
//! A new format gets a file or a folder here, whose reader gives a `Fault` for bad input and keeps
//! to the limits in `kineo_core::asset::limit`. Add its extensions to `Format` in
//! `library::decode`, call it from there, and take it out of `unsupported`. Another image or sound
//! encoding goes in `image_file` or `sound`, and a 3D format in `model`.
//! A large one is also listed in `readers`, and gets a feature.

pub(crate) mod aseprite;
pub mod baked_light;
pub(crate) mod bitmap_font;
mod fbx;
pub(crate) mod fluent;
pub(crate) mod font;
#[cfg(feature = "gltf")]
mod gltf;
pub(crate) mod image_file;
pub(crate) mod json;
pub(crate) mod ktx;
pub(crate) mod ldtk;
pub(crate) mod lut;
pub(crate) mod map_files;
pub(crate) mod model;
mod obj;
pub mod readers;
pub(crate) mod scene_file;
pub(crate) mod shader;
#[cfg_attr(not(feature = "sound"), path = "sound/absent.rs")]
pub(crate) mod sound;
pub mod text;
pub(crate) mod tiled;
pub(crate) mod unsupported;
