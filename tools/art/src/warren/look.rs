//! The icons and the theme of the UI, each a slice of its file.

use glam::{IVec2, ivec2};

use crate::aseprite::{Document, Slice};
use crate::pixels::{INK, Pixels};

/// The pictures side by side, each with its name and the width of its borders.
fn sliced(parts: Vec<(&'static str, Pixels, Option<i32>)>) -> Vec<u8> {
    let mut canvas = Pixels::clear(ivec2(parts.len() as i32 * 10, 10));
    let mut file = Document { layers: &["Parts"], ..Document::default() };
    for (x, (name, picture, border)) in (0..).step_by(10).zip(parts) {
        canvas = canvas.with(&picture, x, 0);
        file.slices.push(Slice { border, ..Slice::new(name, ivec2(x, 0), picture.size()) });
    }
    file.frames.push((100, vec![canvas]));
    file.bytes()
}

pub fn icons() -> Vec<u8> {
    const CARROT: &str = ".....g. ....ggg ..ooog. .oolo.. .ooo... ooo.... oo.....";
    let icon = |name, rows: &str, body: u32| {
        let picture =
            Pixels::drawn(rows, &[('o', body), ('g', 0x58b848), ('l', 0xfff4c0), ('d', 0x8c5838)]);
        (name, Pixels::clear(IVec2::splat(9)).with(&picture, 1, 1).outlined(), None)
    };
    sliced(vec![
        icon("carrot", CARROT, 0xf07828),
        icon("sun-carrot", CARROT, 0xffd838),
        icon("thorn", "......l .....lo ....lo. .d.lo.. ..do... .d.d... d......", 0xa8c8d8),
        icon("key", "....... ooo.... o.ooooo ooo.o.o ......o", 0xe8b848),
    ])
}

pub fn theme() -> Vec<u8> {
    // Its rings from the outside in, of which the last fills it. A 0 is clear.
    let framed = |name, size: IVec2, rings: &[u32]| {
        let picture = Pixels::flat(size, |at| {
            let inset = at.min(size - 1 - at);
            let color = rings[(inset.min_element() as usize).min(rings.len() - 1)];
            (color != 0 && (inset != IVec2::ZERO || rings.len() == 1)).then_some(color)
        });
        (name, picture, Some(rings.len() as i32 - 1))
    };
    let square = IVec2::splat(8);
    sliced(vec![
        framed("Panel", square, &[INK, 0xac8858, 0x2c2028]),
        framed("Widget", square, &[0x6c4c3c, 0x4a3430]),
        framed("Focus", square, &[0xffc838, 0]),
        framed("Bar", square, &[INK, 0x4a2030]),
        framed("Bar fill", square, &[0xd83848]),
        framed("Track", ivec2(8, 3), &[INK, 0x2c2028]),
        framed("Track fill", ivec2(8, 3), &[INK, 0xffc838]),
        framed("Knob", ivec2(5, 7), &[INK, 0xf4ecd8]),
    ])
}
