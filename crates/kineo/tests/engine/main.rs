//! The engine as a game's author meets it: through the `kineo` crate alone.

mod calls;
mod cameras;
mod collisions;
mod culling;
mod first_program;
mod formats;
mod lighting;
mod limits;
mod look;
mod manual;
mod materials;
mod menus;
#[path = "../../../../tools/corpus.rs"]
mod others;
mod overlay;
mod packs;
mod pads;
mod particles;
mod pixels;
mod plane;
mod replays;
mod rewinding;
mod saves;
mod settings;
mod shaders;
mod shadows;
mod shared;
mod skinning;
mod sky;
mod sound;
mod steady;
mod stills;
mod stored;
mod tiled;
