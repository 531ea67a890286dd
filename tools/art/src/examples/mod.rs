//! The assets of the examples.

mod crate_box;
pub mod fox;
pub mod fox_clips;
mod island;
mod sky;
mod sword;

use crate::Recipe;

pub const FILES: &[Recipe] = &[
    ("crate.glb", crate_box::glb),
    ("fox.glb", fox::glb),
    ("island.glb", island::glb),
    ("sky.hdr", sky::hdr),
    ("sword.glb", sword::glb),
];
