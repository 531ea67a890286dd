//! The miner, who faces right, put together from parts for each frame.

use glam::{IVec2, vec2};

use super::actors::CELL;
use super::tileset::WOOD;
use crate::pixels::{Pixels, middle};

const INKS: &[(char, u32)] = &[
    ('H', 0xffe070),
    ('h', 0xf2a830),
    ('d', 0xb86a24),
    ('L', 0xffffff),
    ('l', 0x9aa6bc),
    ('b', 0x6a3428),
    ('S', 0xffd0a4),
    ('s', 0xdc9470),
    ('e', 0x2a1a30),
    ('R', 0xf0504a),
    ('r', 0xb02c44),
    ('T', 0x58a8e0),
    ('t', 0x3868b4),
    ('p', 0x4c4470),
    ('q', 0x342c50),
    ('B', 0x8a5434),
    ('w', WOOD[2]),
];

const HEAD: &str = "...hHHh... ..hHHHhh.. .hHHhhhhlL .hhhhhhhlL dddddddddd .bbssssss. .bbSSeSSe. .bsSSeSSe. ..bsSSSSs.";
const WINCE: &str = "...hHHh... ..hHHHhh.. .hHHhhhhlL .hhhhhhhlL dddddddddd .bbssssss. .bbSeeSee. .bsSSSSSS. ..bsSSees.";
const BODY: &str = "rRRRRRr tTTTTRr tTTTTTt BBBBHBB";

const STAND: &str = "..ppp.qq.. ..pp..qq.. ..BBB.bbb.";
const RUN: [&str; 6] = [
    "..qq.ppp.. bqq....pp. b......BBB",
    "..qqppp... .bq..pp... .b...BBB..",
    "...ppqq... ...ppbb... ...BBB....",
    "..pp.qqq.. Bpp....qq. B......bbb",
    "..ppqqq... .Bp..qq... .B...bbb..",
    "...qqpp... ...qqBB... ...bbb....",
];
const RISE: &str = "..pp..qqq. ..pp...bb. ..B.......";
const FALL: &str = ".ppp..qq.. BB.....qq. ........bb";

const SCARVES: [&str; 3] = ["...r ..rR ..r. ..r.", ".... rRrR r... ....", "rR.. .rRR .... ...."];
const PICKS: [(&str, i32, i32); 3] = [
    ("..lLLL. .lLw... lL.w... l...w.. l....w. ......S", 5, 11),
    ("......l.. .......L. .......LL SSwwwwwlL .......LL .......L. ......l..", 18, 21),
    ("SS..... ..w...l ...w..L ....wLL ....LL. ..lLL..", 18, 25),
];

#[derive(Clone, Copy)]
struct Pose {
    head: &'static str,
    legs: &'static str,
    /// How far the upper body is moved, to the right and down.
    lean: i32,
    sink: i32,
    scarf: usize,
    /// Where the hand is, from the hip; or else which swing of the pick it holds.
    hand: Result<(i32, i32), usize>,
}

const REST: Pose = Pose { head: HEAD, legs: STAND, lean: 0, sink: 0, scarf: 0, hand: Ok((0, 0)) };

fn frame(pose: Pose) -> Pixels {
    let (part, Pose { lean, sink, .. }) = (|rows| Pixels::drawn(rows, INKS), pose);
    let figure = Pixels::clear(CELL)
        .with(&part(pose.legs), 11, 29)
        .with(&part(SCARVES[pose.scarf]), 9 + lean, 24 + sink)
        .with(&part(BODY), 13, 25 + sink.min(0))
        .with(&part(pose.head), 11 + lean, 16 + sink);
    let figure = match pose.hand {
        Ok((x, y)) => figure.with(&part("tt SS"), 14 + x, 26 + y + sink),
        Err(swing) => figure.with(&part(PICKS[swing].0), PICKS[swing].1, PICKS[swing].2),
    };
    figure.outlined().rounded()
}

/// The streak that the pick leaves, thinning as it fades.
fn streak(age: i32) -> Pixels {
    Pixels::flat(CELL, |at: IVec2| {
        let point = (middle(at) - vec2(12.0, 21.0)) / vec2(17.0, 11.0);
        let bite = point + vec2(0.42 - age as f32 * 0.15, 0.08 + age as f32 * 0.06);
        let shows = point.length() < 1.0 && bite.length() > 1.0 && point.x > 0.0;
        shows.then_some(if point.length() > 0.86 { 0xffffff } else { 0xa8d8ff })
    })
}

/// Three rows: at rest, rising, falling and hurt; running; and swinging, with the streak.
pub fn frames() -> Vec<Pixels> {
    let mut frames: Vec<Pixels> = [0, 0, 1, 1].map(|sink| frame(Pose { sink, ..REST })).into();
    frames.extend([
        frame(Pose { legs: RISE, hand: Ok((-2, 0)), ..REST }),
        frame(Pose { legs: FALL, scarf: 2, hand: Ok((-3, -2)), ..REST }),
        frame(Pose { head: WINCE, legs: FALL, lean: -1, scarf: 2, hand: Ok((4, -1)), ..REST }),
    ]);
    frames.resize(8, Pixels::clear(CELL));
    frames.extend((0..6).map(|at| {
        let (sink, hand) = ([0, 1, 0][at % 3], Ok(([-2, -1, 1, 3, 2, 0][at], 0)));
        frame(Pose { legs: RUN[at], lean: 1, sink, scarf: 1 + at % 2, hand, ..REST })
    }));
    frames.resize(16, Pixels::clear(CELL));
    frames.extend((0..3).map(|swing| {
        frame(Pose { legs: RUN[3], lean: [-1, 1, 1][swing], scarf: 1, hand: Err(swing), ..REST })
    }));
    frames.resize(20, Pixels::clear(CELL));
    frames.extend((0..3).map(streak));
    frames.resize(24, Pixels::clear(CELL));
    frames
}
