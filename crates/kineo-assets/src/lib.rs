//! Turns asset files into plain data for the kineo game engine.
//!
//! A [`Source`] holds the files, and a [`Library`] loads them by Pack. What comes out is checked
//! and ready to use: [`MeshAsset`]s, which [`Posed`] animates, [`Texture`]s, [`FontFile`]s and
//! [`SoundFile`]s. Nothing here touches a GPU.
//!
//! - `source`: where the files come from.
//! - `library`: loads, reloads and unloads Packs, and holds their assets by id.
//! - `formats`: a reader for each file format. A new format goes there.
//! - `mesh`, `texture` and `animation`: the data that readers produce, and the processing that they
//!   share, such as tangents, levels of detail and mipmaps.
//! - `fault`: what is wrong with a file.
//! - `icon`: the game's icon.
//! - `derived`: a cache, for other crates, of what they work out from an asset or a Shared.

// What several readers share is unused if all of those are left out.
#![cfg_attr(not(feature = "default"), allow(unused))]

pub mod animation;
mod derived;
mod fault;
pub mod formats;
pub mod icon;
mod library;
mod mesh;
mod source;
pub mod texture;

pub use animation::clip::ClipData;
pub use animation::pose::Posed;
pub use animation::properties::SurfaceValues;
pub use derived::Derived;
pub use formats::baked_light::LightProbes;
pub use formats::bitmap_font::Bitmaps;
pub use formats::font::FontFile;
pub use formats::ktx::Blocks;
pub use formats::shader::{ShaderFile, ShaderInputs};
pub use formats::sound::SoundFile;
#[cfg(feature = "sound")]
pub use formats::sound::{Encoded, Samples, SoundStream};
pub use formats::unsupported::Foreign;
pub use library::decode::Format;
pub use library::mesh_table::MeshTable;
pub use library::{FileCache, Library, Packs, region_fits};
pub use mesh::builtin::card;
pub use mesh::transform::Transform;
pub use mesh::{
    Filter, Influence, Layers, Level, Map, MeshAsset, MeshNode, MorphTarget, Part, Primitive,
    Sampler, Skin, Surface, Topology, Vertex, VertexDetail, Wrap,
};
pub use source::{Downloads, Files, Source, read_file};
pub use texture::{Encoding, Texture};
