//! What was built on the islands. Each stands on the origin and faces +z, with footings below it
//! for uneven ground.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3, vec3};
use kineo_core::Color;

use super::palette::{
    CORAL, DARK_WOOD, GOLD, PLASTER, SANDSTONE, STONE, Shades, TEAL, WOOD, mix, mottled,
};
use crate::noise::{ramp, white};
use crate::shape::{Shape, around};

/// The height of the lighthouse's lamp.
pub const LAMP: f32 = 15.3;
/// Where the windmill's sails turn.
pub const HUB: Vec3 = vec3(0.0, 6.6, 2.35);

/// A bevelled block in a shade of its own.
pub fn brick(size: Vec3, pos: Vec3, shades: Shades) -> Shape {
    let bevel = (size.min_element() * 0.2).min(0.07);
    Shape::block(size, bevel).moved(pos).painted_by(|_| mix(shades, white(pos)))
}

pub fn plank(size: Vec3, pos: Vec3) -> Shape {
    brick(size, pos, [WOOD, 0xd19a62])
}

fn post(pos: Vec3, height: f32) -> Shape {
    let outline = [(0.11, -0.5), (0.1, height - 0.06), (0.06, height), (0.0, height)];
    Shape::lathe(&outline, 6).moved(pos).painted(DARK_WOOD)
}

/// A lathe that is smooth round its axis and creased along its outline, in a colour for each band.
pub fn banded(outline: &[(f32, f32)], sides: u32, color: impl Fn(usize) -> u32) -> Shape {
    let band = |(at, pair)| Shape::lathe(pair, sides).smoothed().painted(color(at));
    outline.windows(2).enumerate().map(band).sum()
}

/// A slab with a round top, whose foot is on the origin.
fn arched(width: f32, height: f32, depth: f32) -> Shape {
    let (radius, half) = (width / 2.0, depth / 2.0);
    let disc = Shape::lathe(&[(radius, -half), (radius, half), (0.0, half)], 12);
    let straight = height - radius;
    disc.turned(Quat::from_rotation_x(FRAC_PI_2)).moved(Vec3::Y * straight)
        + Shape::block(vec3(width * 0.966, straight, depth), 0.0).moved(Vec3::Y * straight / 2.0)
}

/// A door or a window in a round wall.
fn opening(width: f32, height: f32, color: u32, turns: f32, radius: f32, y: f32) -> Shape {
    let frame = arched(width + 0.24, height + 0.2, 0.5).moved(Vec3::Y * -0.1).painted(DARK_WOOD);
    let whole = frame + arched(width, height, 0.56).painted(color);
    whole.moved(vec3(0.0, y, radius - 0.18)).turned(Quat::from_rotation_y(turns * 2.0 * PI))
}

/// A cone of overlapping rows of tiles.
fn roof(radius: f32, height: f32, shades: Shades) -> Shape {
    let row = |at: u32| {
        let (low, high) = (at as f32 / 4.0, (at + 1) as f32 / 4.0);
        let width = |share: f32| radius * (1.0 - share) * (1.0 - 0.3 * share);
        let y = height * low;
        let outline = [(0.0, y), (width(low) + 0.1, y - 0.1), (width(low) + 0.12, y + 0.04)];
        Shape::lathe(&[&outline[..], &[(width(high), height * high)]].concat(), 14)
    };
    let tip = Shape::ball(Vec3::splat(0.2), 8).smoothed().moved(Vec3::Y * height).painted(GOLD);
    (0..4).map(row).sum::<Shape>().shaded_by_facet(|_, it| mix(shades, white(it))) + tip
}

fn footing(radius: f32, height: f32) -> Shape {
    mottled(Shape::lathe(&[(radius + 0.1, -1.5), (radius, height), (0.0, height)], 14), STONE)
}

pub fn cottage() -> Shape {
    let walls = banded(&[(2.3, 0.4), (2.2, 2.9)], 20, |_| PLASTER);
    let windows = [0.17, -0.17, 0.4].map(|at| opening(0.65, 0.9, 0x8fd3f0, at, 2.25, 1.3));
    let chimney = brick(vec3(0.65, 2.2, 0.65), vec3(1.35, 4.2, -0.4), STONE);
    footing(2.4, 0.45)
        + walls
        + opening(1.05, 1.9, TEAL, 0.0, 2.4, 0.15)
        + windows.into_iter().sum()
        + roof(2.95, 3.2, [0xd9503f, 0xf07454]).moved(Vec3::Y * 2.85)
        + chimney
}

pub fn windmill() -> Shape {
    let outline = [(2.3, 0.8), (1.95, 3.9), (2.1, 3.9), (2.1, 4.15), (1.92, 4.15), (1.65, 6.4)];
    let tower = banded(&outline, 18, |at| if at % 4 == 0 { PLASTER } else { DARK_WOOD });
    let axle = Shape::tube(&[(HUB.with_z(1.0), 0.22), (HUB, 0.22)], 8).painted(DARK_WOOD);
    footing(2.4, 0.9)
        + tower
        + opening(1.05, 1.9, CORAL, 0.0, 2.45, 0.1)
        + opening(0.55, 0.8, 0x8fd3f0, 0.2, 1.9, 4.7)
        + opening(0.55, 0.8, 0x8fd3f0, -0.2, 2.15, 2.3)
        + roof(2.05, 2.7, [0x258a99, 0x3fb0b0]).moved(Vec3::Y * 6.35)
        + axle
}

/// They turn about z.
pub fn sails() -> Shape {
    let sail = |at: u32| {
        let spar = plank(vec3(0.16, 4.3, 0.14), Vec3::Y * 2.15);
        let cloth = Shape::block(vec3(1.05, 3.0, 0.04), 0.0).moved(vec3(0.58, 2.7, -0.03));
        let ribs = (0..4)
            .map(|rib| plank(vec3(1.2, 0.07, 0.09), vec3(0.55, 1.25 + 0.97 * rib as f32, 0.0)));
        (spar + cloth.painted(PLASTER) + ribs.sum())
            .turned(Quat::from_rotation_z(at as f32 * FRAC_PI_2))
    };
    (0..4).map(sail).sum::<Shape>() + Shape::ball(Vec3::splat(0.36), 9).smoothed().painted(CORAL)
}

pub fn lighthouse() -> Shape {
    let outline: Vec<_> =
        (0..=5).map(|at| (2.9 - 0.22 * at as f32, 1.0 + 2.45 * at as f32)).collect();
    let tower = banded(&outline, 24, |at| if at % 2 == 0 { PLASTER } else { CORAL });
    let gallery = [(1.8, 13.2), (2.7, 13.8), (2.7, 14.05), (1.3, 14.05), (1.3, 14.4), (0.0, 14.4)];
    let bars = |count: u32, radius: f32, y: f32, height: f32| {
        let bar = Shape::lathe(&[(0.07, y), (0.07, y + height)], 4).painted(DARK_WOOD);
        (0..count).map(|at| bar.clone().moved(around(at as f32 / count as f32) * radius)).sum()
    };
    let rail = [(2.45, 14.8), (2.65, 14.8), (2.65, 14.92), (2.45, 14.92), (2.45, 14.8)];
    let windows = [(0.0, 2.5, 6.6), (0.12, 2.05, 11.3), (-0.2, 2.7, 4.1)];
    footing(3.1, 1.1)
        + tower
        + banded(&gallery, 20, |_| TEAL)
        + bars(14, 2.55, 14.0, 0.85)
        + bars(6, 1.25, 14.4, 2.0)
        + banded(&rail, 20, |_| DARK_WOOD)
        + roof(1.9, 2.0, [0xd9503f, 0xf07454]).moved(Vec3::Y * 16.4)
        + opening(1.3, 2.3, TEAL, 0.0, 3.15, 0.1)
        + windows
            .map(|(at, radius, y)| opening(0.6, 1.0, 0x8fd3f0, at, radius, y))
            .into_iter()
            .sum()
}

/// A stretch of 1.6 along x.
pub fn fence() -> Shape {
    let rails = [0.35, 0.7].map(|y| plank(vec3(1.9, 0.13, 0.07), vec3(0.0, y, 0.1)));
    post(Vec3::X * 0.75, 0.95).paired() + rails.into_iter().sum()
}

pub fn signpost() -> Shape {
    let lines = [(0.6, 1.22), (0.44, 1.04)].map(|(width, y)| {
        Shape::block(vec3(width, 0.06, 0.02), 0.0).moved(vec3(0.0, y, 0.17)).painted(DARK_WOOD)
    });
    post(Vec3::ZERO, 1.55)
        + plank(vec3(0.95, 0.58, 0.1), vec3(0.0, 1.13, 0.12))
        + lines.into_iter().sum()
}

/// The pole of a checkpoint.
pub fn flagpole() -> Shape {
    let base = mottled(Shape::lathe(&[(0.5, -0.4), (0.42, 0.16), (0.0, 0.2)], 7), STONE);
    let pole = banded(&[(0.06, 0.0), (0.05, 3.1)], 8, |_| PLASTER);
    base + pole + Shape::ball(Vec3::splat(0.13), 9).smoothed().moved(Vec3::Y * 3.15).painted(GOLD)
}

/// A column with a flat top to stand on.
pub fn column(radius: f32, height: f32) -> Shape {
    let shaft = Shape::lathe(&[(radius * 0.8, 0.3), (radius * 0.72, height - 0.3)], 12);
    let cap =
        |y: f32, tall: f32| brick(vec3(radius * 2.0, tall, radius * 2.0), Vec3::Y * y, SANDSTONE);
    shaft.shaded(|at| mix(SANDSTONE, ramp(0.0, height, at.y)))
        + cap(-0.1, 0.9)
        + cap(height - 0.18, 0.36)
}

/// A gate, 3.6 wide inside.
pub fn arch() -> Shape {
    let stones = (0..9).map(|at| {
        let size = if at == 4 { vec3(0.95, 1.15, 1.15) } else { vec3(0.88, 0.85, 1.0) };
        let stone = brick(size, vec3(0.0, 2.3, 0.001 * at as f32), SANDSTONE);
        stone.turned(Quat::from_rotation_z((at as f32 - 4.0) * PI / 9.0)).moved(Vec3::Y * 3.4)
    });
    column(0.6, 3.4).moved(Vec3::X * 2.3).paired() + stones.sum()
}

/// A ruined wall along x, of five blocks at the bottom.
pub fn wall() -> Shape {
    let rows = [(0, 5), (0, 5), (0, 4), (1, 4), (1, 2)].into_iter().enumerate();
    let blocks = rows.flat_map(|(row, (from, to))| {
        (from..to).map(move |at| {
            let pos = vec3((at as f32 - 2.0 + 0.4 * (row % 2) as f32) * 1.1, 0.7 * row as f32, 0.0);
            brick(vec3(1.1, 0.7, 0.8 + 0.12 * white(pos)), pos, SANDSTONE)
        })
    });
    blocks.sum()
}

/// A rope bridge along +z, and the plain deck and sides that stand for it in collisions.
pub fn bridge(length: f32) -> (Shape, Shape) {
    let deck = |share: f32| vec3(0.0, -2.0 * share * (1.0 - share), length * share);
    let count = (length / 0.48) as u32;
    let along = |at: u32| deck(at as f32 / count as f32);
    let planks = (0..=count).map(|at| {
        let plank =
            plank(vec3(2.3 + 0.25 * white(along(at)), 0.1, 0.42), Vec3::Z * 1e-3 * at as f32);
        let tilt = Quat::from_rotation_x(2.0 * (1.0 - 2.0 * at as f32 / count as f32) / length);
        plank.turned(tilt).moved(along(at) - Vec3::Y * 0.03)
    });
    let rope = |y: f32| {
        let path: Vec<_> =
            (0..=8).map(|at| (deck(at as f32 / 8.0) + vec3(1.15, y, 0.0), 0.04)).collect();
        Shape::tube(&path, 5).smoothed()
    };
    let ties = (1..6).map(|at| {
        Shape::lathe(&[(0.025, 0.0), (0.025, 0.95)], 4)
            .moved(deck(at as f32 / 6.0) + Vec3::X * 1.15)
    });
    let ropes = (rope(0.95) + rope(-0.08) + ties.sum()).painted(0xe8d0a0);
    let side = ropes + post(Vec3::X * 1.15, 1.25) + post(vec3(1.15, 0.0, length), 1.25);

    let trough = [(-1.3, -0.2), (1.3, -0.2), (1.3, 1.0), (1.1, 1.0), (1.1, 0.0)];
    let trough = trough.into_iter().chain([(-1.1, 0.0), (-1.1, 1.0), (-1.3, 1.0)]);
    let rings = (0..=8)
        .map(|at| trough.clone().map(|(x, y)| deck(at as f32 / 8.0) + vec3(x, y, 0.0)).collect());
    (planks.sum::<Shape>() + side.paired(), Shape::loft(&rings.collect::<Vec<_>>()))
}

/// How far each of [`stairs`]' steps climbs and goes on.
pub const STEP: Vec3 = vec3(0.0, 0.22, 0.6);

/// A flight that floats, along +z.
pub fn stairs(steps: u32) -> Shape {
    let step = |at: u32| {
        let top = STEP * at as f32 + vec3(0.0, STEP.y, STEP.z / 2.0);
        let kerb = brick(vec3(0.4, 1.0, 0.6), top + vec3(1.75, -0.05, 0.0), STONE);
        brick(vec3(3.2, 0.6, 0.72), top - Vec3::Y * 0.3, SANDSTONE) + kerb.paired()
    };
    (0..steps).map(step).sum::<Shape>().with_corners(|it| {
        it.color = it.color.lerp(Color::hex(0xb99a8c), ramp(0.9, 0.0, it.normal.y) * 0.5);
    })
}
