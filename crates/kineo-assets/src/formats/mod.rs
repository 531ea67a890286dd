//! One reader for each file format. `library::decode` picks among them by a file's name.

pub(crate) mod font;
pub(crate) mod gltf;
pub(crate) mod image_file;
pub(crate) mod json;
pub(crate) mod scene_file;
pub(crate) mod shader;
pub(crate) mod sound;
pub mod text;
pub(crate) mod tiled;
pub(crate) mod unsupported;
