//! The tiles of the rooms, and the things that stand in them.

use glam::{IVec2, ivec2};

use super::actors::elder;
use crate::aseprite::{Document, Slice};
use crate::pixels::{Pixels, chance, dither, middle, shade};

const TILE: IVec2 = ivec2(16, 16);
const EARTH: [u32; 5] = [0x2c2028, 0x4a3430, 0x6c4c3c, 0x8c6848, 0xac8858];
const STONE: [u32; 4] = [0x484058, 0x686078, 0x8c8498, 0xb0a8b8];
const INKS: [(char, u32); 6] = [
    ('w', 0xa86838),
    ('d', 0x6c3c28),
    ('y', 0xffc838),
    ('k', 0x281820),
    ('o', 0xff8828),
    ('l', 0xfff4c0),
];

/// The first row of [`tiles`]. The floor has four, and a rim is laid over a wall's top.
pub const FLOOR: i32 = 0;
pub const FACE: i32 = 4;
pub const TOP: i32 = 5;
pub const RIM_LEFT: i32 = 6;
pub const RIM_RIGHT: i32 = 7;
pub const RIM_UP: i32 = 8;
pub const SIZE: IVec2 = ivec2(144, 48);

fn chest(is_open: bool) -> Pixels {
    let lid = match is_open {
        true => ".dddddddddd. dwwwwwwwwwwd dwwwwwwwwwwd dkkkkkkkkkkd dkkkkkkkkkkd",
        false => "............ .wwwwwwwwww. wwywwwwwwyww wwywwwwwwyww dddddyyddddd",
    };
    let rows = format!("{lid} wwywwyywwyww wwywwwwwwyww wwywwwwwwyww dddddddddddd");
    Pixels::clear(TILE).with_standing(&Pixels::drawn(&rows, &INKS), 2).outlined()
}

/// A row of tiles, and under it a pillar, a gate, a chest and a nest.
pub fn tiles() -> Pixels {
    let speckled = |level: f32, seed: u32| {
        Pixels::flat(TILE, |at| {
            let speck = chance(at / ivec2(2, 1), seed);
            Some(shade(&EARTH, level + f32::from(speck > 0.96) - f32::from(speck < 0.05)))
        })
    };
    let face = Pixels::flat(TILE, |at| {
        let place = ivec2(at.x + at.y / 5 * 4, at.y);
        let is_joint = place.y % 5 == 4 || place.x % 8 == 7;
        let level = 2.4 + chance(place / ivec2(8, 5) % 2, 3) - at.y as f32 * 0.1;
        Some(shade(
            &EARTH,
            if at.y == 0 {
                4.0
            } else if is_joint {
                0.6
            } else {
                level
            },
        ))
    });
    let rim = |is_on: fn(IVec2) -> bool| Pixels::flat(TILE, |at| is_on(at).then_some(EARTH[2]));
    let mut row = Vec::from_iter((0..4).map(|seed| speckled(3.0, seed)));
    row.extend([
        face,
        speckled(0.0, 7),
        rim(|at| at.x < 2),
        rim(|at| at.x > 13),
        rim(|at| at.y < 2),
    ]);

    let tall = ivec2(16, 32);
    let pillar = Pixels::flat(tall, |at| {
        let is_end = matches!(at.y, 2..=6 | 25..=29);
        let across = (middle(at).x - 8.0) / if is_end { 7.0 } else { 5.0 };
        let level = 2.2 - (across + 0.3).abs() * 1.6 + dither(at) * 0.5 - f32::from(at.y == 7);
        (across.abs() < 1.0 && (2..30).contains(&at.y)).then(|| shade(&STONE, level))
    });
    let gate = Pixels::flat(tall, |at| match at {
        _ if (at - ivec2(8, 16)).abs().max_element() < 3 => Some(0xffc838),
        _ => ((5..12).contains(&at.x) && (at.y % 4 < 2 || at.x == 8)).then_some(STONE[2]),
    });
    let nest = Pixels::flat(TILE, |at| {
        let reach = ((middle(at) - 8.0) * glam::vec2(1.0, 1.4)).length() + chance(at, 5) * 1.5;
        (reach < 8.0)
            .then(|| if reach < 5.5 { 0x100810 } else { shade(&EARTH, 2.0 + chance(at, 6) * 2.5) })
    });
    Pixels::clear(SIZE)
        .with(&Pixels::sheet(9, &row), 0, 0)
        .with(&pillar.outlined(), 0, 16)
        .with(&gate.outlined(), 16, 16)
        .with(&chest(false), 32, 16)
        .with(&nest, 48, 16)
}

/// An open chest, a torch and the elder.
pub fn props() -> Vec<u8> {
    let canvas = Pixels::clear(ivec2(16, 26));
    let mut file = Document { layers: &["Prop"], ..Document::default() };
    file.tag("open", [(100, vec![canvas.with_standing(&chest(true), 0)])]);
    let stand = Pixels::drawn("dwwwwd .dwwd. ..wd.. ..wd.. ..wd.. ..wd.. .dwdd.", &INKS);
    let flames = [
        "..o... ..oo.. .oyoo. .oyyo. oyllyo .ollo.",
        "...o.. ...o.. .ooyo. .oyyoo oyllyo .ollo.",
        "...... .o.o.. .oooo. ooyyo. oyllyo .ollo.",
        "..o... ...... ..ooo. .oyyo. oylyyo .ollo.",
    ];
    let torch = |flame| {
        canvas.with_standing(&stand, 4).outlined().with_standing(&Pixels::drawn(flame, &INKS), 11)
    };
    file.tag("torch", flames.map(|flame| (110, vec![torch(flame)])));
    file.tag("elder", [0, 1].map(|bob| (800, vec![canvas.with_standing(&elder(bob), 1)])));
    file.slices.push(Slice::new("pivot", ivec2(7, 25), IVec2::splat(2)));
    file.bytes()
}
