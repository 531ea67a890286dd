//! Turns asset files into plain data for the kineo game engine.
//!
//! A [`Source`] holds the files, and a [`Library`] loads them by Pack. What comes out is checked
//! and ready to use: [`MeshAsset`]s, which [`Posed`] animates, [`Texture`]s, [`FontFile`]s and
//! [`SoundFile`]s. Nothing here touches a GPU.
//!
//! - The `library` has a `job` for each asset, in which `decode` picks its reader: `gltf`, `tiled`,
//!   `scene`, `picture`, `sound`, `font` or `shader`. `made` checks what a game made, and `builtin`
//!   needs no file. `foreign` names the formats that have no reader.
//! - `geometry`, `tangent` and `levels` finish a `model`'s triangles, and `mipmap` a `texture`.
//!   `alpha` and `hdr` give a texture the forms that the renderer filters.
//! - `posed` plays a `clip`. `extent` and `reach` bound a model, and `subtree` cuts a node out of one.
//! - `derived` is how the crates above keep what they work out from an asset or a Shared.

mod alpha;
mod assemble;
mod builtin;
pub mod clip;
mod decode;
mod derived;
mod extent;
mod fault;
mod font;
mod foreign;
mod geometry;
mod gltf;
mod hdr;
mod info;
mod job;
mod json;
mod levels;
mod library;
mod made;
mod mipmap;
mod misspelt;
mod model;
mod picture;
mod posed;
mod reach;
mod scene;
mod shader;
mod sound;
mod source;
mod subtree;
mod table;
mod tangent;
pub mod text;
pub mod texture;
mod tiled;
mod transform;

pub use clip::ClipData;
pub use decode::Format;
pub use derived::Derived;
pub use font::FontFile;
pub use foreign::Foreign;
pub use library::{Library, Packs, region_fits};
pub use model::{
    Filter, Influence, Level, Map, MeshAsset, MeshNode, MorphTarget, Part, Primitive, Sampler,
    Skin, Surface, Topology, Vertex, VertexDetail, Wrap,
};
pub use posed::Posed;
pub use shader::ShaderFile;
pub use sound::{Encoded, Samples, SoundFile, SoundStream};
pub use source::{Files, Source, dependencies, read_file};
pub use table::MeshTable;
pub use texture::{Encoding, Texture};
pub use transform::Transform;
