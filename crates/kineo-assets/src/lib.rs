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

pub mod animation;
mod derived;
mod fault;
pub mod formats;
mod library;
mod mesh;
mod source;
pub mod texture;

pub use animation::clip::ClipData;
pub use animation::pose::Posed;
pub use derived::Derived;
pub use formats::font::FontFile;
pub use formats::shader::ShaderFile;
pub use formats::sound::{Encoded, Samples, SoundFile, SoundStream};
pub use formats::unsupported::Foreign;
pub use library::decode::Format;
pub use library::mesh_table::MeshTable;
pub use library::{Library, Packs, region_fits};
pub use mesh::transform::Transform;
pub use mesh::{
    Filter, Influence, Level, Map, MeshAsset, MeshNode, MorphTarget, Part, Primitive, Sampler,
    Skin, Surface, Topology, Vertex, VertexDetail, Wrap,
};
pub use source::{Files, Source, dependencies, read_file};
pub use texture::{Encoding, Texture};
