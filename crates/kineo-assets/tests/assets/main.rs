//! The crate as the engine uses it, on small files that the tests build.

mod animation;
mod as_saved;
mod aseprite;
mod bad_files;
mod builder;
mod built_in;
mod corpus;
mod costs;
#[path = "../../../../fuzz/src/targets/garble.rs"]
mod garble;
mod geometry;
mod images;
mod imports;
mod ktx;
mod ldtk;
mod materials;
#[path = "../../../../fuzz/src/targets/model.rs"]
mod model;
mod mutation;
mod nodes;
#[path = "../../../../tools/corpus.rs"]
mod others;
mod packs;
mod reload;
mod skins;
mod sounds;
mod sources;
mod tiled;
mod unread;
