//! A level's tileset: rock, wall, and then planks, dangers and ornaments.

use std::f32::consts::TAU;
use std::fmt::Write;

use glam::{IVec2, ivec2};

use super::rock::{self, COUNT, TILE};
use super::theme::Theme;
use crate::pixels::{INK, Pixels, chance, dither, shade};

const COLUMNS: i32 = 24;

/// The first tile of each kind.
pub const ROCK: u32 = 0;
pub const WALL: u32 = COUNT;
/// Its left end, middle and right end.
pub const PLANK: u32 = COUNT * 2;
pub const SPIKES: u32 = PLANK + 3;
/// Four frames.
pub const SURFACE: u32 = SPIKES + 1;
pub const DEPTHS: u32 = SURFACE + 4;
/// Four of each: what stands on floors, and what hangs from ceilings.
pub const STANDING: u32 = DEPTHS + 1;
pub const HANGING: u32 = STANDING + 4;
/// With the rest of its row.
pub const TILES: u32 = PLANK + COLUMNS as u32;

pub const WOOD: [u32; 4] = [0x4a2a26, 0x7a4a2e, 0xab7240, 0xdba560];

pub fn sheet(theme: &Theme) -> Pixels {
    let mut tiles = [rock::solid(theme), rock::wall(theme)].concat();
    tiles.extend([plank(true), plank(false), plank(true).mirrored()].map(|it| it.rounded()));
    tiles.push(spikes());
    tiles.extend((0..4).map(|frame| surface(theme, frame)));
    tiles.push(Pixels::flat(TILE, |_| Some(theme.liquid[0])));
    tiles.extend([grass(theme, 1), grass(theme, 2), pebbles(theme), cones(theme, 5, false)]);
    tiles.extend([cones(theme, 6, true), cones(theme, 7, true), vines(theme, 8), vines(theme, 9)]);
    Pixels::sheet(COLUMNS, &tiles)
}

fn plank(is_end: bool) -> Pixels {
    let inks = [('k', INK), ('0', WOOD[0]), ('1', WOOD[1]), ('2', WOOD[2]), ('3', WOOD[3])];
    let middle =
        "3333333233333332 2222122122222221 2k22222122112k21 1111111011111110 kkkkkkkkkkkkkkkk";
    let end = "k333333233333332 k222222122122221 k2k2211122222k21 k111111011111110 .kkkkkkkkkkkkkkk
               ..k10k.k10k ..k21kk10k ..k21k10k ..k2110k ..k210k ..k10k ...kk";
    Pixels::clear(TILE).with(&Pixels::drawn(if is_end { end } else { middle }, &inks), 0, 0)
}

fn spikes() -> Pixels {
    let inks = [('w', 0xffffff), ('l', 0xc8d2e0), ('d', 0x6c7494), ('r', 0xd8404a)];
    let spike = Pixels::drawn(".r. .r. .w. .wd .wd lwd lld lld lld", &inks);
    let spikes = Pixels::clear(TILE).with(&spike, 1, 8).with(&spike, 6, 7).with(&spike, 11, 8);
    spikes.outlined().rounded()
}

fn surface(theme: &Theme, frame: i32) -> Pixels {
    Pixels::flat(TILE, |at| {
        let wave = |turns: f32, speed: f32| {
            libm::sinf((at.x as f32 / 16.0 * turns + frame as f32 / 4.0 * speed) * TAU)
        };
        let depth = at.y as f32 - (4.0 + wave(1.0, 1.0) * 0.9).round();
        let level = 2.2 - depth * 0.2 + wave(1.0, -1.0) * 0.2 + dither(at) * 0.8;
        let bubble = chance(ivec2(at.x, (at.y + frame * 2) % 8), 5) > 0.975 && depth < 9.0;
        let level = if depth == 0.0 { 3.0 } else { level.min(2.0) + f32::from(u8::from(bubble)) };
        (depth >= 0.0).then(|| shade(&theme.liquid, level))
    })
}

fn grass(theme: &Theme, seed: u32) -> Pixels {
    Pixels::flat(TILE, |at| {
        let up = 15 - at.y;
        let root = at.x - if up > 2 { (at.x - 8).signum() } else { 0 };
        let hump = 1.0 - (root - 8).abs() as f32 / 8.0;
        let height = chance(ivec2(root, 0), seed) * hump * if root % 2 == 0 { 10.0 } else { 3.0 };
        ((up as f32) < height - 0.5).then(|| shade(&theme.growth, 1.0 + up as f32 * 0.45))
    })
}

fn pebbles(theme: &Theme) -> Pixels {
    let inks = [('2', theme.rock[2]), ('3', theme.rock[3]), ('4', theme.rock[4])];
    let pebbles = Pixels::drawn("..443 .43332 443332...43 333222..4332", &inks);
    Pixels::clear(TILE).with_standing(&pebbles, 0).rounded()
}

/// Stalagmites, or stalactites.
fn cones(theme: &Theme, seed: u32, hanging: bool) -> Pixels {
    let texel = |at: IVec2| {
        let along = (if hanging { at.y } else { 15 - at.y }) as f32;
        (0..3).rev().find_map(|cone| {
            let luck = |salt| chance(ivec2(cone, salt), seed);
            let is_main = f32::from(u8::from(cone == 1));
            let length = (5.0 + luck(0) * 4.0 + is_main * 7.0) * if hanging { 1.0 } else { 0.7 };
            let half = (2.3 + is_main) * (1.0 - along / length);
            let across = at.x as f32 - (3.0 + cone as f32 * 4.5).floor();
            (across.abs() < half).then(|| shade(&theme.rock, 2.7 - across / half.max(1.0) * 1.3))
        })
    };
    Pixels::flat(TILE, texel).rounded()
}

fn vines(theme: &Theme, seed: u32) -> Pixels {
    Pixels::flat(TILE, |at| {
        [3, 8, 12].into_iter().find_map(|root| {
            let length = 5.0 + chance(ivec2(root, 0), seed) * 11.0;
            let across = at.x - root - (at.y + root) / 4 % 2;
            let is_leaf = (at.y + root) % 3 == 0 && across == (at.y % 2) * 2 - 1;
            let shows = (at.y as f32) < length && (across == 0 || is_leaf);
            shows.then_some(theme.growth[if is_leaf { 2 } else { 1 }])
        })
    })
}

pub fn tsx(theme: &Theme) -> Vec<u8> {
    let (name, (width, height)) = (theme.name, (COLUMNS * 16, TILES / COLUMNS as u32 * 16));
    let mut xml = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="{name}" tilewidth="16" tileheight="16" tilecount="{TILES}" columns="{COLUMNS}">
 <properties>
  <property name="normal_map" type="file" value="normals.png"/>
 </properties>
 <image source="{name}.png" width="{width}" height="{height}"/>
"#
    );
    let flag = |name| {
        format!(r#"<properties><property name="{name}" type="bool" value="true"/></properties>"#)
    };
    let shape = |[x, y, width, height]: [u32; 4]| {
        format!(
            r#"<objectgroup><object id="1" x="{x}" y="{y}" width="{width}" height="{height}"/></objectgroup>"#
        )
    };
    let frame = |tile| format!(r#"<frame tileid="{tile}" duration="160"/>"#);
    let waves: String = (SURFACE..SURFACE + 4).map(frame).collect();
    let tiles = (ROCK..WALL).map(|tile| (tile, flag("solid")));
    let tiles =
        tiles.chain((PLANK..SPIKES).map(|it| (it, flag("one_way") + &shape([0, 0, 16, 4]))));
    let dangers = [
        (SPIKES, shape([2, 10, 12, 6])),
        (SURFACE, shape([0, 8, 16, 8]) + &format!("<animation>{waves}</animation>")),
        (DEPTHS, flag("solid")),
    ];
    for (tile, details) in tiles.chain(dangers) {
        writeln!(xml, r#" <tile id="{tile}">{details}</tile>"#).expect("a String takes any text");
    }
    (xml + "</tileset>\n").into_bytes()
}
