//! Gems, hearts, fire, doors, lifts and things that glow.

use std::f32::consts::{PI, TAU};

use glam::vec2;

use super::actors::CELL;
use super::tileset::WOOD;
use crate::pixels::{INK, Pixels, dither, middle, shade};

const IRON: [(char, u32); 7] = [
    ('d', 0x3a3850),
    ('m', 0x6a6c88),
    ('l', 0xa8aec4),
    ('0', WOOD[0]),
    ('1', WOOD[1]),
    ('2', WOOD[2]),
    ('3', WOOD[3]),
];

/// From cell 32 of the sheet on.
pub fn all() -> Vec<Pixels> {
    let mut cells: Vec<Pixels> = (0..6).map(gem).collect();
    cells.extend([[0xffc8c8, 0xf04058, 0xa82050], [0x4a4060, 0x362e4a, 0x2a2440]].map(heart));
    cells.extend((0..6).map(flame));
    cells.push(stood("lmmmmd .mddd. ..21.. ..21.. .lmmd. ..21.. ..10.. ..10..", &IRON, 1));
    let brazier = "...10.21.... ..0121010... llllllllmmmm dmlmmmmmmmdd .dmmmmmmddd. ...dmmddd... .....md..... .....md.....
                   ....lmmd.... ..lmmmmddd..";
    cells.extend([stood(brazier, &IRON, 0), door(), lift()]);
    cells.push(glowing(CRYSTALS, [0xffffff, 0xf0b8ff, 0xb868f0, 0x6c3cb8]));
    cells.push(glowing(CAPS, [0xf0fff8, 0x80f8d8, 0x30b8b0, 0x287080]));
    cells.push(glowing(CRYSTALS, [0xffffe0, 0xffd868, 0xf08c30, 0xa84428]).mirrored());
    cells
}

const CRYSTALS: &str =
    "......w...... .....wlm..... .....wlm..... .....wlmd.... .w...llmd.... wlm..llmd...w
    llmd.llmd..wm .lmmdllmd.wlm .llmdlmmdwlmd ..lmdlmmdlmd. ..lmdlmddlmd.";
const CAPS: &str =
    "...llll...... .llwllllm.... lwlllllwmm... mmmmmmmmmm... .dddwlddd.... ....wl...lll.
    ....wl..lwlmm .l..wl..ddwdd lmm.wl....w.. .w..wl....w..";

fn stood(rows: &str, inks: &[(char, u32)], lift: i32) -> Pixels {
    Pixels::clear(CELL).with_standing(&Pixels::drawn(rows, inks), lift).outlined().rounded()
}

fn glowing(rows: &str, [w, l, m, d]: [u32; 4]) -> Pixels {
    stood(rows, &[('w', w), ('l', l), ('m', m), ('d', d)], 0)
}

fn heart([l, m, d]: [u32; 3]) -> Pixels {
    let rows = ".mmm.mmm. mllmmmmmd mlmmmmmmd mmmmmmmdd .mmmmmdd. ..mmmdd.. ...mdd... ....d....";
    stood(rows, &[('l', l), ('m', m), ('d', d)], 4)
}

/// A cut stone that turns by one facet in six frames.
fn gem(frame: i32) -> Pixels {
    const RAMP: [u32; 5] = [0xb0581c, 0xe8941c, 0xffc838, 0xfff090, 0xffffff];
    let stone = Pixels::flat(CELL, |at| {
        let (row, across) = (at.y - 19, middle(at).x - 16.0);
        let half =
            *[2.0, 3.0, 4.0, 4.0, 4.0, 3.0, 3.0, 2.0, 1.0].get(usize::try_from(row).ok()?)?;
        let turn = frame as f32 / 6.0;
        let facet = (libm::asinf((across / half).clamp(-1.0, 1.0)) / (PI / 3.0) - turn).round();
        let level = 1.6 - (facet + turn) * 1.1 + if row < 3 { 1.3 } else { 0.0 };
        (across.abs() < half).then(|| shade(&RAMP, level))
    });
    stone.outlined()
}

fn flame(frame: i32) -> Pixels {
    const RAMP: [u32; 4] = [0xe0401c, 0xff8c24, 0xffd44c, 0xfffbd8];
    let phase = frame as f32 / 6.0 * TAU;
    Pixels::flat(CELL, |at| {
        let up = (32.0 - middle(at).y) / (12.0 + libm::sinf(phase * 2.0) * 1.5);
        let across = middle(at).x - 16.0 - libm::sinf(up * 5.0 - phase) * up * 1.7;
        let half = 9.0 * (up + 0.08).sqrt() * (1.0 - up).max(0.0) * (1.0 - up * 0.3);
        let heat = (1.0 - across.abs() / half) * 3.4 + 0.5 - up * 2.6;
        (across.abs() < half).then(|| shade(&RAMP, heat))
    })
}

/// A timbered gallery with daylight at its far end.
fn door() -> Pixels {
    const LIGHT: [u32; 6] = [INK, 0x3c2438, 0x7c4040, 0xc87848, 0xf8c070, 0xfff4c8];
    let door = Pixels::flat(CELL, |at| {
        let across = (middle(at).x - 16.0).abs();
        let grain = if (at.x * 7 + at.y * 3) % 11 == 0 { 1.0 } else { 0.0 };
        match (across as i32, at.y) {
            (11, 3) => Some(0xa8aec4),
            (..=14, 1..=5) => Some(shade(&WOOD, 3.4 - at.y as f32 * 0.55 - grain)),
            (9..=12, 6) => Some(WOOD[0]),
            (9..=12, 7..) => Some(shade(&WOOD, 2.4 - ((at.x - 3) % 22) as f32 * 0.55 - grain)),
            (..=8, 6..) if at.y - 6 < across as i32 - 4 => Some(WOOD[1]),
            (..=8, 6..) => {
                let far = ((middle(at) - vec2(16.0, 27.0)) / vec2(9.0, 19.0)).length();
                Some(shade(&LIGHT, 6.0 - far * 5.0 + dither(at) * 0.8))
            }
            _ => None,
        }
    });
    door.outlined()
}

fn lift() -> Pixels {
    let half = "ll3333333233333 lm2222212222122 mm2122221222222 dd1111110111111 .dmd........dmm ..d..........dm";
    let half = Pixels::clear(CELL).with(&Pixels::drawn(half, &IRON), 1, 16);
    half.with(&half.mirrored(), 0, 0).outlined().rounded()
}
