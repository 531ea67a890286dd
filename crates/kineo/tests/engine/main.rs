//! The engine as a game's author meets it: through the `kineo` crate alone.

mod calls;
mod cameras;
mod collisions;
mod culling;
mod first_program;
mod lighting;
mod look;
mod materials;
mod menus;
mod overlay;
mod packs;
mod pads;
mod particles;
mod pixels;
mod plane;
mod saves;
mod settings;
mod shaders;
mod shadows;
mod shared;
mod skinning;
mod sky;
mod sound;
mod stills;
