//! The games' icons: a few flat shapes on a rounded square.

use glam::{Vec2, vec2};
use kineo_core::Color;

use crate::raster::Raster;

/// `shape` gives a colour for each place from −1 to 1, with +y down, or none for the background.
fn icon(background: u32, shape: impl Fn(Vec2) -> Option<u32>) -> Vec<u8> {
    let paint = |place: Vec2| {
        let at = place * 2.0 - 1.0;
        let outside = (at.abs() - 0.7).max(Vec2::ZERO).length() - 0.29;
        Color::hex(shape(at).unwrap_or(background))
            .with_alpha((0.5 - outside * 128.0).clamp(0.0, 1.0))
    };
    Raster::paint((256, 256), paint).color_png()
}

fn is_in_box(at: Vec2, middle: Vec2, half: Vec2) -> bool {
    (at - middle).abs().cmplt(half).all()
}

/// Two paddles and the ball.
pub fn pong() -> Vec<u8> {
    icon(0x141430, |at| match () {
        () if is_in_box(at, vec2(-0.6, 0.2), vec2(0.1, 0.4)) => Some(0x40a8ff),
        () if is_in_box(at, vec2(0.6, -0.2), vec2(0.1, 0.4)) => Some(0xff9030),
        () => (at.length() < 0.16).then_some(0xffffff),
    })
}

/// A gem.
pub fn caverns() -> Vec<u8> {
    icon(0x241c2c, |at| {
        let facet = [[0xa8f0ff, 0x58c8f0], [0x38a0d8, 0x2870b0]];
        let is_gem = at.x.abs() * 1.25 + at.y.abs() < 0.78;
        is_gem.then_some(facet[usize::from(at.y > 0.0)][usize::from(at.x > 0.0)])
    })
}

/// A floating island with a coin over it.
pub fn islands() -> Vec<u8> {
    icon(0x78b8f0, |at| match () {
        () if is_in_box(at, vec2(0.0, 0.05), vec2(0.72, 0.1)) => Some(0x60b850),
        () if at.y > 0.1 && at.x.abs() + at.y < 0.8 => Some(0x8a6848),
        () => (at.distance(vec2(0.0, -0.42)) < 0.22).then_some(0xffd040),
    })
}

/// A cottage.
pub fn village() -> Vec<u8> {
    icon(0x70a858, |at| match () {
        () if is_in_box(at, vec2(0.0, 0.42), vec2(0.14, 0.23)) => Some(0x604028),
        () if at.y < -0.05 && at.x.abs() - at.y < 0.76 => Some(0xc84838),
        () => is_in_box(at, vec2(0.0, 0.3), vec2(0.5, 0.35)).then_some(0xfbeed6),
    })
}

/// A car, from the side.
pub fn derby() -> Vec<u8> {
    icon(0xe8b860, |at| match () {
        () if (at - vec2(0.42_f32.copysign(at.x), 0.32)).length() < 0.2 => Some(0x202028),
        () if is_in_box(at, vec2(0.0, 0.1), vec2(0.76, 0.2)) => Some(0xd83830),
        () => is_in_box(at, vec2(-0.1, -0.24), vec2(0.36, 0.16)).then_some(0x304058),
    })
}

/// A rabbit's head.
pub fn warren() -> Vec<u8> {
    icon(0x3a2a30, |at| match vec2(at.x.abs(), at.y) {
        at if at.distance(vec2(0.2, 0.24)) < 0.07 => Some(0x17101f),
        at if ((at - vec2(0.0, 0.32)) / vec2(0.5, 0.42)).length() < 1.0 => Some(0xe8d8c0),
        at => (((at - vec2(0.22, -0.35)) / vec2(0.15, 0.45)).length() < 1.0).then_some(0xe8d8c0),
    })
}

/// A sentry's head.
pub fn outpost() -> Vec<u8> {
    icon(0xd88a48, |at| match () {
        () if is_in_box(at, vec2(0.0, -0.05), vec2(0.36, 0.08)) => Some(0xff3020),
        () if is_in_box(at, vec2(0.0, -0.05), vec2(0.46, 0.18)) => Some(0x20242c),
        () if is_in_box(at, vec2(0.0, 0.0), vec2(0.55, 0.5)) => Some(0xf0ece0),
        () => is_in_box(at, vec2(0.35, -0.6), vec2(0.04, 0.2)).then_some(0x20242c),
    })
}
