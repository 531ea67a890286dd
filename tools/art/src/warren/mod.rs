//! The assets of warren: an LDtk project, Aseprite files, a sheet of letters and sounds.

mod actors;
mod font;
mod ldtk;
mod look;
mod rooms;
mod scenery;
mod sounds;

use crate::Recipe;
use crate::caverns::sounds as chip;

pub const FILES: &[Recipe] = &[
    ("icon.png", crate::icons::warren),
    ("warren.ldtk", ldtk::project),
    ("tiles.png", || scenery::tiles().color_png()),
    ("font.png", || font::sheet().color_png()),
    ("bramble.aseprite", || actors::rabbit(0xe8d8c0, 0x3f8f5a)),
    ("sorrel.aseprite", || actors::rabbit(0xb87848, 0x4868b8)),
    ("rat.aseprite", || actors::rat(false)),
    ("king.aseprite", || actors::rat(true)),
    ("props.aseprite", scenery::props),
    ("icons.aseprite", look::icons),
    ("theme.aseprite", look::theme),
    ("sounds/eat.flac", chip::gem),
    ("sounds/fight.flac", sounds::fight),
    ("sounds/hit.flac", chip::hit),
    ("sounds/home.flac", sounds::home),
    ("sounds/hurt.flac", chip::hurt),
    ("sounds/open.flac", chip::door),
    ("sounds/swing.flac", chip::swing),
    ("sounds/win.flac", chip::win),
];
