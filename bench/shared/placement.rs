//! What the scenes hold. Both engines' programs compile this file, so they get the same objects.
//!
//! Each random number is a hash of what it is for, so it does not matter in which order they ask.

use std::array::from_fn;

/// The picture's width and height.
pub const SIZE: (u32, u32) = (640, 360);
pub const STEP_HZ: u32 = 60;

/// How fast the camera among the cubes turns, in radians a second.
pub const YAW_RATE: f32 = 0.1;
pub const LIGHT_DIR: [f32; 3] = [-1.0, -2.0, -1.5];
/// At π, white matte that faces the light shows as 1.
pub const LIGHT_INTENSITY: f32 = 3.0;
/// Past the furthest cube.
pub const SHADOW_DISTANCE: f32 = 1000.0;

/// A hub of `hierarchy` is a cube and ten children.
pub const CUBES_TO_A_HUB: usize = 11;

/// The sheet has this many cells each way, each this many texels wide.
pub const SHEET_COLUMNS: u32 = 4;
pub const CELL_SIDE: u32 = 8;
/// How far from the centre Sprites turn back.
pub const SPRITE_REACH: [f32; 2] = [310.0, 170.0];

pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/islands/assets");
pub const CHARACTER: &str = "fox.glb";
pub const CLIP: &str = "Walk";

#[derive(Clone, Copy)]
#[allow(dead_code, reason = "not every peer has every scene")]
pub enum Purpose {
    Place,
    Velocity,
    Spin,
    Offset,
    Phase,
    Mover,
    Removal,
    Addition,
    Look,
    Finish,
    Texture,
    Bump,
    Lamp,
}

/// From 0 up to 1: SplitMix64's output, at a position in its sequence that the arguments choose.
pub fn random(purpose: Purpose, index: usize, lane: usize) -> f64 {
    let position = ((purpose as u64) << 60) + ((index as u64) << 24) + lane as u64 + 1;
    let mixed = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)]
        .into_iter()
        .fold(position.wrapping_mul(0x9e37_79b9_7f4a_7c15), |bits, (shift, factor)| {
            (bits ^ (bits >> shift)).wrapping_mul(factor)
        });
    (mixed >> 32) as f64 / (1_u64 << 32) as f64
}

pub fn vector(purpose: Purpose, index: usize, reach: f32) -> [f32; 3] {
    from_fn(|axis| (random(purpose, index, axis) as f32 * 2.0 - 1.0) * reach)
}

/// Where a cube or a hub starts: anywhere in a cube of side 1,000.
pub fn place(index: usize) -> [f32; 3] {
    vector(Purpose::Place, index, 500.0)
}

/// Three numbers from -1 to 1.
#[allow(dead_code, reason = "Bevy's scenes do not need it")]
pub fn jitter(index: usize) -> [f32; 3] {
    vector(Purpose::Offset, index, 1.0)
}

pub fn velocity(index: usize) -> [f32; 3] {
    vector(Purpose::Velocity, index, 2.0)
}

/// A hub's turn in one step, as an axis whose length is the angle.
pub fn turn(hub: usize) -> [f32; 3] {
    vector(Purpose::Spin, hub, 1.0 / STEP_HZ as f32)
}

/// Where a hub's cubes are in it. The first is the hub's own, at its origin.
pub fn offsets(hub: usize) -> [[f32; 3]; CUBES_TO_A_HUB] {
    from_fn(|at| {
        vector(Purpose::Offset, hub * CUBES_TO_A_HUB + at, if at == 0 { 0.0 } else { 5.0 })
    })
}

/// One index from each hundred below `count`.
fn one_in_a_hundred(purpose: Purpose, round: u32, count: usize) -> impl Iterator<Item = usize> {
    (0..count / 100)
        .map(move |at| at * 100 + (random(purpose, round as usize, at) * 100.0) as usize)
}

/// The cubes of `graph` that move in this second.
pub fn movers(second: u32, count: usize) -> impl Iterator<Item = usize> {
    one_in_a_hundred(Purpose::Mover, second, count)
}

/// What one step of `churn` does to a list of cubes: 1% leave it, and as many join it.
pub struct Turnover {
    /// The places in the list of those that leave, in order.
    pub removed: Vec<usize>,
    /// The indices of those that join, for [`place`] and [`velocity`].
    pub added: std::ops::Range<usize>,
    /// The place in the list before which each of them goes.
    gaps: Vec<usize>,
}

impl Turnover {
    pub fn new(step: u32, count: usize) -> Turnover {
        let places = |purpose| {
            let mut places: Vec<usize> = (0..count / 100)
                .map(|at| {
                    (random(purpose, step as usize, at) * (count - count / 100) as f64) as usize
                })
                .collect();
            places.sort_unstable();
            // Sorted places, each moved on by its rank, are all different.
            places.into_iter().enumerate().map(|(rank, place)| place + rank).collect()
        };
        let first = count + step as usize * (count / 100);
        Turnover {
            removed: places(Purpose::Removal),
            added: first..first + count / 100,
            gaps: places(Purpose::Addition),
        }
    }

    /// The list after the step, with `newcomers` for the cubes that join it.
    pub fn apply<T: Clone>(&self, list: &[T], newcomers: impl IntoIterator<Item = T>) -> Vec<T> {
        let (mut next, mut from) = (Vec::with_capacity(list.len()), 0);
        let mut removed = self.removed.iter().copied().peekable();
        let mut keep_until = |next: &mut Vec<T>, end: usize| {
            while let Some(place) = removed.next_if(|place| *place < end) {
                next.extend_from_slice(&list[from..place]);
                from = place + 1;
            }
            next.extend_from_slice(&list[from..end]);
            from = end;
        };
        for (gap, newcomer) in self.gaps.iter().zip(newcomers) {
            keep_until(&mut next, *gap);
            next.push(newcomer);
        }
        keep_until(&mut next, list.len());
        next
    }
}

/// A Sprite's first position, and its velocity.
pub fn sprite(index: usize) -> ([f32; 2], [f32; 2]) {
    let (place, velocity) =
        (vector(Purpose::Place, index, 1.0), vector(Purpose::Velocity, index, 60.0));
    (from_fn(|axis| place[axis] * SPRITE_REACH[axis]), [velocity[0], velocity[1]])
}

pub fn cell(index: usize) -> u32 {
    index as u32 % (SHEET_COLUMNS * SHEET_COLUMNS)
}

/// The sheet's side, and its sRGB texels.
pub fn sheet() -> (u32, Vec<[u8; 4]>) {
    let side = SHEET_COLUMNS * CELL_SIDE;
    let shade = |texel: u32| (texel * 256 / side) as u8;
    (side, (0..side * side).map(|at| [shade(at % side), shade(at / side), 200, 255]).collect())
}

/// The side of a square field that gives each of `count` things 4 square units.
pub fn field_side(count: usize) -> f32 {
    (count as f32).sqrt().ceil() * 2.0
}

/// From here, a camera that looks at the origin sees all of that field.
pub fn field_eye(count: usize) -> [f32; 3] {
    [0.0, 0.7, 1.0].map(|share| share * field_side(count))
}

/// Where one of `count` things stands in the field's rows.
pub fn field_place(index: usize, count: usize) -> [f32; 3] {
    let side = field_side(count);
    let columns = side as usize / 2;
    let along = |cell: usize| cell as f32 * 2.0 + 1.0 - side / 2.0;
    [along(index % columns), 0.0, along(index / columns)]
}

/// How far through the clip a character starts, from 0 to 1.
pub fn phase(index: usize) -> f32 {
    random(Purpose::Phase, index, 0) as f32
}

/// The grid of `ui`: its columns, a button's width and height, and its label's font size.
pub const BUTTON_COLUMNS: usize = 100;
pub const BUTTON_SIZE: [f32; 2] = [6.0, 3.0];
pub const LABEL_SIZE: f32 = 2.0;
/// A button's linear grey.
pub const BUTTON_SHADE: f32 = 0.05;

/// The button whose label changes at a step, and its new label.
pub fn relabelled(step: u32, buttons: usize) -> (usize, String) {
    (step as usize * 7919 % buttons, (step % 10_000).to_string())
}

/// Where the pointer is at a step. It is on another button at each.
pub fn pointer(step: u32) -> [f32; 2] {
    [(step * 7 % 600) as f32 + 0.5, (step * 5 % 300) as f32 + 0.5]
}
