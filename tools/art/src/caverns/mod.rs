//! The assets of caverns: three Tiled maps, each with a tileset and backdrops in its own colours,
//! and the sprites, font and sounds that they share.

mod actors;
mod backdrop;
pub mod font;
mod hero;
mod map;
mod props;
mod rock;
pub mod sounds;
mod theme;
mod tileset;

use self::theme::{CRYSTAL, EMBER, MOSS};
use crate::Recipe;

pub const FILES: &[Recipe] = &[
    ("icon.png", crate::icons::caverns),
    ("actors.png", || actors::sheet().color_png()),
    ("actors-normals.png", || actors::sheet().normals_png()),
    ("font.ttf", font::ttf),
    ("maps/actors.tsx", actors::tsx),
    ("maps/normals.png", || tileset::sheet(&MOSS).normals_png()),
    ("maps/moss.tmx", || map::tmx(&MOSS)),
    ("maps/moss.tsx", || tileset::tsx(&MOSS)),
    ("maps/moss.png", || tileset::sheet(&MOSS).color_png()),
    ("maps/moss-far.png", || backdrop::far(&MOSS).color_png()),
    ("maps/moss-near.png", || backdrop::near(&MOSS).color_png()),
    ("maps/crystal.tmx", || map::tmx(&CRYSTAL)),
    ("maps/crystal.tsx", || tileset::tsx(&CRYSTAL)),
    ("maps/crystal.png", || tileset::sheet(&CRYSTAL).color_png()),
    ("maps/crystal-far.png", || backdrop::far(&CRYSTAL).color_png()),
    ("maps/crystal-near.png", || backdrop::near(&CRYSTAL).color_png()),
    ("maps/ember.tmx", || map::tmx(&EMBER)),
    ("maps/ember.tsx", || tileset::tsx(&EMBER)),
    ("maps/ember.png", || tileset::sheet(&EMBER).color_png()),
    ("maps/ember-far.png", || backdrop::far(&EMBER).color_png()),
    ("maps/ember-near.png", || backdrop::near(&EMBER).color_png()),
    ("sounds/defeat.flac", sounds::defeat),
    ("sounds/door.flac", sounds::door),
    ("sounds/fire.flac", sounds::fire),
    ("sounds/gem.flac", sounds::gem),
    ("sounds/hit.flac", sounds::hit),
    ("sounds/hurt.flac", sounds::hurt),
    ("sounds/jump.flac", sounds::jump),
    ("sounds/kindle.flac", sounds::kindle),
    ("sounds/land.flac", sounds::land),
    ("sounds/music.flac", sounds::music),
    ("sounds/swing.flac", sounds::swing),
    ("sounds/win.flac", sounds::win),
];
