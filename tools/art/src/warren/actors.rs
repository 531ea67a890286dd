//! Rabbits and rats.

use glam::{IVec2, Vec2, ivec2};

use crate::aseprite::{Document, Slice};
use crate::pixels::{INK, Pixels, middle};

const CANVAS: IVec2 = ivec2(44, 44);
const FEET: IVec2 = ivec2(22, 24);

const FRONT: &str = "
    ..ff....ff.. ..fp....pf.. ..fp....pf.. ..fp....pf.. ..ffffffff.. .ffffffffff. .ffkffffkff.
    .ffkffffkff. .fffwppwfff. ..ffwwwwff.. ..cccccccc.. .fccccccccf. .fccccccccf. ..cccccccc..";
const BACK: &str = "
    ..ff....ff.. ..ff....ff.. ..ff....ff.. ..ff....ff.. ..ffffffff.. .ffffffffff. .ffffffffff.
    .ffffffffff. .ffffffffff. ..ffffffff.. ..cccccccc.. .fccccccccf. .fcccwwcccf. ..cccwwccc..";
const SIDE: &str = "
    .ff.ff...... .ff.fp...... ..ffffp..... ...fffp..... ...fffffff.. ..fffffffff. ..fffffkfff.
    ..fffffkfffp ..fffffffww. ...fffffww.. ...cccccc... ..cccffccc.. wwcccffccc.. wwcccccccc..";

/// A rabbit, with its head `bob` texels down and each foot lifted or not.
fn figure(rows: &str, fur: u32, coat: u32, bob: i32, lifted: [i32; 2]) -> Pixels {
    let inks = [('f', fur), ('c', coat), ('p', 0xe890a0), ('w', 0xfff8f0), ('k', INK)];
    let foot = Pixels::drawn("fff fff", &inks);
    Pixels::clear(ivec2(14, 19))
        .with(&foot, 3, 16 - lifted[0])
        .with(&foot, 8, 16 - lifted[1])
        .with(&Pixels::drawn(rows, &inks), 1, 2 + bob)
        .outlined()
}

pub fn elder(bob: i32) -> Pixels {
    figure(FRONT, 0xb8b8c8, 0x8050a0, bob, [0, 0])
}

/// The streak of a blow, which has swept this far from −1 to 1.
fn streak(way: IVec2, from: f32, to: f32) -> Pixels {
    Pixels::flat(CANVAS, |at| {
        let offset = middle(at) - FEET.as_vec2() + Vec2::Y * 3.0;
        let (along, across) = (offset.dot(way.as_vec2()), offset.perp_dot(way.as_vec2()) / 14.0);
        let thickness = 5.0 * (1.0 - across * across);
        let is_on = (19.0 - thickness..19.0).contains(&offset.length()) && along > 0.0;
        (is_on && (from..to).contains(&across)).then_some(0xfff4d0)
    })
}

pub fn rabbit(fur: u32, coat: u32) -> Vec<u8> {
    let mut file = Document { layers: &["Body", "Blow"], ..Document::default() };
    let mut blow = Slice { name: "blow", ..Slice::default() };
    let ways = [
        ("down", FRONT, IVec2::Y),
        ("up", BACK, -IVec2::Y),
        ("right", SIDE, IVec2::X),
        ("left", SIDE, -IVec2::X),
    ];
    for (name, rows, way) in ways {
        let body = |bob, lifted, lunge: i32| {
            let body = figure(rows, fur, coat, bob, lifted);
            let corner = FEET - ivec2(7, 15) + way * lunge;
            Pixels::clear(CANVAS).with(
                &if way.x < 0 { body.mirrored() } else { body },
                corner.x,
                corner.y,
            )
        };
        let plain = |milliseconds, bob, lifted| (milliseconds, vec![body(bob, lifted, 0)]);
        file.tag(&format!("idle-{name}"), [plain(600, 0, [0, 0]), plain(400, 1, [0, 0])]);
        let walk = [(-1, [2, 0]), (0, [0, 0]), (-1, [0, 2]), (0, [0, 0])];
        file.tag(&format!("walk-{name}"), walk.map(|(bob, lifted)| plain(110, bob, lifted)));
        let (lands, size) = (file.frames.len() + 1, IVec2::splat(26) - way.abs() * 4);
        blow.keys
            .extend([(lands, FEET + way * 11 - size / 2, size), (lands + 1, FEET, IVec2::ZERO)]);
        let strike = [(50, -1, -1.0, -0.6), (90, 2, -1.0, 1.0), (140, 1, 0.5, 1.0)];
        let strike = strike.map(|(time, lunge, from, to)| {
            (time, vec![body(0, [0, 0], lunge), streak(way, from, to)])
        });
        file.tag(&format!("strike-{name}"), strike);
    }
    file.slices = vec![Slice::new("pivot", FEET - 1, IVec2::splat(2)), blow];
    file.bytes()
}

pub fn rat(is_king: bool) -> Vec<u8> {
    const BODY: &str = "
        .........pp.... .....ggggpgg... ...gggggggggg.. ..ggggggggrggg. ..ggggggggggggp
        p.ddgggggggww.. .ppdddddddd....";
    let scale = if is_king { 2 } else { 1 };
    let canvas = ivec2(22, 16) * scale;
    let picture = |fur: u32, x: i32, y: i32, stride: i32| {
        let inks = [
            ('g', fur),
            ('d', 0x584858),
            ('p', 0xd88898),
            ('r', 0xff3828),
            ('w', 0xfff8f0),
            ('y', 0xffc838),
        ];
        let legs = Pixels::drawn(["...pp....pp", "..pp.......pp"][stride as usize], &inks);
        let crown = Pixels::drawn(if is_king { "y.y.y yyyyy" } else { "." }, &inks);
        let small = Pixels::clear(canvas / scale)
            .with(&Pixels::drawn(BODY, &inks), 3 + x, 6 + y)
            .with(&legs, 3 + x, 13 + y)
            .with(&crown, 11 + x, 5 + y);
        Pixels::relief(canvas, |at| small.get(at / scale)).outlined()
    };
    let fur = if is_king { 0x786078 } else { 0x908490 };
    let mut file = Document { layers: &["Rat"], ..Document::default() };
    let frame = |milliseconds, picture| (milliseconds, vec![picture]);
    file.tag("run", [frame(110, picture(fur, 0, 0, 0)), frame(110, picture(fur, 0, -1, 1))]);
    let bite = [(380, 0xc87870, -2, 1), (110, fur, 3, 0), (300, fur, 0, 0)];
    file.tag("bite", bite.map(|(time, fur, x, stride)| frame(time, picture(fur, x, 0, stride))));
    file.tag("hurt", [frame(80, picture(0xffffff, -1, -2, 1)), frame(120, picture(fur, -1, 0, 1))]);
    let fallen = |level: f32| {
        let whole = picture(0xffffff, 0, 0, 1);
        Pixels::relief(canvas, |at| whole.get(at).filter(|_| crate::pixels::dither(at) < level))
    };
    file.tag("fall", [0.5, 0.1, -0.25].map(|level| frame(130, fallen(level))));
    file.slices.push(Slice::new("pivot", ivec2(10, 10) * scale, IVec2::splat(2 * scale)));
    file.bytes()
}
