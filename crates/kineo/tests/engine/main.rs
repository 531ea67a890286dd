//! The engine as a game's author meets it: through the `kineo` crate alone.

mod collisions;
mod effects;
mod host;
mod manual;
mod menus;
mod motion;
#[cfg(feature = "net")]
mod online;
#[path = "../../../../tools/corpus.rs"]
mod others;
mod packs;
mod pads;
mod pictures;
mod pixels;
mod plane;
mod quads;
mod rigs;
mod sound;
mod source_tree;
mod tiled;
mod words;
