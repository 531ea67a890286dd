//! The crate as the engine uses it, on small files that the tests build.

mod animation;
mod bad_files;
mod builder;
mod built_in;
mod corpus;
mod geometry;
mod images;
mod materials;
mod mutation;
mod nodes;
mod packs;
mod reload;
mod skins;
mod sources;
mod tiled;
