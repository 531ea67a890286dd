//! The assets of the examples.

pub mod crate_box;
pub mod fox;
pub mod fox_clips;
mod island;
mod sky;
mod sounds;
mod sword;

use crate::Recipe;

pub const FILES: &[Recipe] = &[
    ("bell.flac", sounds::bell),
    ("crate.glb", crate_box::glb),
    ("drone.wav", sounds::drone),
    ("fox.glb", fox::glb),
    ("island.glb", island::glb),
    ("sky.hdr", sky::hdr),
    ("sword.glb", sword::glb),
    ("tune.flac", sounds::tune),
];
