//! The sheet of all that moves or can be placed: the hero, the enemies, and then the props.

use std::f32::consts::TAU;

use glam::{IVec2, vec2};

use super::{hero, props};
use crate::pixels::{INK, Pixels, middle, shade};

pub const CELL: IVec2 = IVec2::splat(32);
const COLUMNS: i32 = 8;

/// The cell that shows each class of object in Tiled.
pub const CLASSES: [(u32, &str); 11] = [
    (0, "start"),
    (24, "slime"),
    (28, "bat"),
    (32, "gem"),
    (38, "heart"),
    (46, "torch"),
    (47, "brazier"),
    (48, "door"),
    (50, "glow"),
    (51, "glow"),
    (52, "glow"),
];

pub fn sheet() -> Pixels {
    let mut cells = hero::frames();
    cells.extend((0..4).map(slime).chain((0..4).map(bat)));
    cells.extend(props::all());
    Pixels::sheet(COLUMNS, &cells)
}

fn slime(frame: i32) -> Pixels {
    const RAMP: [u32; 5] = [0x7a2058, 0xb83468, 0xec5a78, 0xff9a96, 0xffe8dc];
    let squash = libm::sinf(frame as f32 / 4.0 * TAU);
    let radii = vec2(7.0 + squash, 9.0 - squash * 1.5);
    let body = Pixels::flat(CELL, |at| {
        let point = (middle(at) - vec2(16.0, 30.0)) / radii;
        let light = point.distance(vec2(-0.35, -0.62));
        let level = if light < 0.17 { 4.0 } else { (3.3 - light * 2.1).min(3.0) };
        (point.length() < 1.0).then(|| shade(&RAMP, level))
    });
    let eyes = Pixels::drawn("ww.ww wk.wk wk.wk", &[('w', 0xffffff), ('k', INK)]);
    body.with(&eyes, 16, 25 + squash.round() as i32).outlined().rounded()
}

fn bat(frame: usize) -> Pixels {
    let inks =
        [('d', 0x4c3478), ('m', 0x7c54ac), ('l', 0xb488dc), ('y', 0xffe050), ('w', 0xffffff)];
    let wings = [
        ("ll..... mlll... .mmmll. .dmmmml ..dmdmm ...d.dm", 19),
        ("..lll.. llmmmll mmmmmmm mddmddm d..d...", 23),
        (".....ll ...llmm ..lmmmm .lmmdmd .lmd.d. .md....", 25),
        ("...lll. .llmmml lmmmmmm mddmddm d..d...", 24),
    ];
    let body = Pixels::drawn("l....l lm..ml mmllmm mymmym mmmmmm dwmmwd .dmmd. ..dd..", &inks);
    let (wing, top) = (Pixels::drawn(wings[frame].0, &inks), wings[frame].1);
    let winged = Pixels::clear(CELL).with(&wing, 6, top).with(&wing.mirrored(), 19, top);
    winged.with(&body, 13, 22).outlined().rounded()
}

pub fn tsx() -> Vec<u8> {
    let tiles: String =
        CLASSES.map(|(cell, class)| format!(" <tile id=\"{cell}\" type=\"{class}\"/>\n")).concat();
    let xml = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="actors" tilewidth="32" tileheight="32" tilecount="56" columns="{COLUMNS}" objectalignment="bottom">
 <properties>
  <property name="normal_map" type="file" value="../actors-normals.png"/>
 </properties>
 <image source="../actors.png" width="256" height="224"/>
{tiles}</tileset>
"#
    );
    xml.into_bytes()
}
