//! The tiles of solid rock and of the wall behind it. Each is drawn for which of its eight
//! neighbours are rock too, and for its place in a pattern of stones that repeats.

use glam::{IVec2, Vec2, ivec2, vec2};

use super::theme::Theme;
use crate::pixels::{Pixels, Texel, chance, middle, places, shade};

pub const TILE: IVec2 = IVec2::splat(16);

/// The pattern repeats after this many cells.
const PERIOD: IVec2 = ivec2(3, 2);

/// Clockwise from the top. A set of neighbours has a bit for each.
const AROUND: [IVec2; 8] = [
    ivec2(0, -1),
    ivec2(1, -1),
    ivec2(1, 0),
    ivec2(1, 1),
    ivec2(0, 1),
    ivec2(-1, 1),
    ivec2(-1, 0),
    ivec2(-1, -1),
];

/// Room for 47 sets of neighbours, at each place in the pattern.
pub const COUNT: u32 = 48 * (PERIOD.x * PERIOD.y) as u32;

/// A neighbour across a corner only shows if those on both sides of it are there.
fn without_lone_corners(neighbours: u8) -> u8 {
    neighbours & (0x55 | neighbours.rotate_left(1) & neighbours.rotate_right(1))
}

fn sets() -> impl Iterator<Item = u8> {
    (0..=255).filter(|&neighbours| without_lone_corners(neighbours) == neighbours)
}

/// The tile for a cell, among the [`COUNT`] of its kind.
pub fn index(cell: IVec2, is_rock: impl Fn(IVec2) -> bool) -> u32 {
    let neighbours = (0..8).map(|bit| u8::from(is_rock(cell + AROUND[bit])) << bit).sum();
    let set = sets().take_while(|&set| set < without_lone_corners(neighbours)).count() as u32;
    let place = cell.rem_euclid(PERIOD);
    (place.y * PERIOD.x + place.x) as u32 * 48 + set
}

/// `paint` is given the neighbours, the texel in the tile, and the texel in the pattern.
fn tiles(paint: impl Fn(u8, IVec2, IVec2) -> Option<Texel>) -> Vec<Pixels> {
    let mut tiles = Vec::new();
    for place in places(PERIOD) {
        tiles
            .extend(sets().map(|set| Pixels::relief(TILE, |at| paint(set, at, at + place * TILE))));
        tiles.push(Pixels::clear(TILE));
    }
    tiles
}

#[derive(Clone, Copy)]
struct Stone {
    /// From 0 to 1, the same all over the stone.
    tone: f32,
    /// How far the point is from the crack around it, and the way there.
    inside: f32,
    outwards: Vec2,
}

/// Voronoi cells of about `size` texels.
fn stone(at: IVec2, size: IVec2, seed: u32) -> Stone {
    let (point, count) = (middle(at), PERIOD * TILE / size);
    let cells = (0..25).map(|near| at.div_euclid(size) + ivec2(near % 5, near / 5) - 2);
    let sites = cells.map(|cell| {
        let luck = |salt| chance(cell.rem_euclid(count), seed + salt);
        let within = vec2(luck(0) * 0.6 + 0.5 * (cell.y & 1) as f32, luck(1) * 0.7 + 0.15);
        ((cell.as_vec2() + within) * size.as_vec2(), luck(2))
    });
    let mut sites: Vec<_> = sites.collect();
    sites.sort_by(|a, b| a.0.distance(point).total_cmp(&b.0.distance(point)));
    let (own, tone) = sites[0];
    let edges = sites[1..6].iter().map(|&(other, _)| {
        let outwards = (other - own).normalize();
        Stone { tone, inside: (own.midpoint(other) - point).dot(outwards), outwards }
    });
    edges.min_by(|a, b| a.inside.total_cmp(&b.inside)).expect("there are five edges")
}

/// The stone at each texel of the pattern.
fn pattern(size: IVec2, seed: u32) -> impl Fn(IVec2) -> Stone {
    let whole = PERIOD * TILE;
    let stones: Vec<Stone> = places(whole).map(|at| stone(at, size, seed)).collect();
    move |at| stones[(at.y * whole.x + at.x) as usize]
}

/// How far a point is inside the rock, up to a tile. Outer corners are rounded by `radius`.
fn depth(neighbours: u8, point: Vec2, radius: f32) -> f32 {
    let is_open = |bit: usize| neighbours >> (bit % 8) & 1 == 0;
    let depths = (0..8).filter(|&bit| is_open(bit)).map(|bit| {
        let gap = (8.0 - (point - 8.0) * AROUND[bit].as_vec2()) * AROUND[bit].abs().as_vec2();
        let is_outer = bit % 2 == 1 && is_open(bit - 1) && is_open(bit + 1);
        let within = (radius - gap).max(Vec2::ZERO);
        if is_outer && within.min_element() > 0.0 { radius - within.length() } else { gap.length() }
    });
    depths.fold(16.0, f32::min)
}

fn edge_slope(neighbours: u8, point: Vec2, radius: f32, width: f32) -> Vec2 {
    let height = |point: Vec2| depth(neighbours, point, radius).min(width);
    Vec2::from(
        [Vec2::X, Vec2::Y].map(|axis| height(point + axis * 0.4) - height(point - axis * 0.4)),
    )
}

pub fn solid(theme: &Theme) -> Vec<Pixels> {
    let stones = pattern(ivec2(12, 8), 10);
    tiles(|neighbours, at, in_pattern| {
        let stone = stones(in_pattern);
        let depth = depth(neighbours, middle(at), 5.0);
        let rim = edge_slope(neighbours, middle(at), 5.0, 3.5);
        let tuft = |width: i32, seed| chance(ivec2(in_pattern.x / width, 0), seed);
        let cover = 2.5 + tuft(3, 1) * 2.5 + if tuft(1, 2) > 0.8 { 2.0 } else { 0.0 };
        if depth < 0.0 {
            return None;
        }
        let is_floor = neighbours & 1 == 0;
        if is_floor && (at.y as f32) < cover {
            let level = 3.4 - depth * 0.75 + (chance(in_pattern, 3) - 0.5) * 0.7;
            let level = if at.y as f32 + 1.0 >= cover { level.min(0.9) } else { level };
            return Some(Texel { color: shade(&theme.growth, level), slope: rim });
        }
        // Cracks notch the edge, so that walls and ceilings look built of stones.
        if depth < 2.0 - stone.inside {
            return None;
        }
        let bevel = if stone.inside < 1.8 { stone.outwards } else { Vec2::ZERO };
        let lit = -(bevel.y * 0.95 + bevel.x * 0.3);
        let fade = ((depth - 3.0 - stone.tone * 4.0) / 3.2).max(0.0);
        let shadow = if is_floor && (at.y as f32) < cover + 1.0 { 1.5 } else { 0.0 };
        let level = 3.0 + stone.tone * 0.7 + lit - fade - shadow;
        let buried = if stone.tone > 0.45 && stone.inside > 1.2 { 1.0 } else { 0.0 };
        let level = match () {
            _ if depth > 14.0 => buried,
            _ if stone.inside < 0.6 => 1.4 - fade * 0.6,
            _ => level.max(buried),
        };
        Some(Texel { color: shade(&theme.rock, level), slope: rim - bevel * 0.7 })
    })
}

pub fn wall(theme: &Theme) -> Vec<Pixels> {
    let stones = pattern(ivec2(16, 8), 20);
    tiles(|neighbours, at, in_pattern| {
        let stone = stones(in_pattern);
        let depth = depth(neighbours, middle(at), 12.0) - 3.5 + stone.inside.min(3.0) * 0.8;
        let bevel = if stone.inside < 1.9 { stone.outwards } else { Vec2::ZERO };
        let speck = if chance(in_pattern, 4) > 0.95 { 0.7 } else { 0.0 };
        let level = match () {
            _ if stone.inside < 0.55 || depth < 1.0 => 0.0,
            _ => 1.2 + stone.tone * 0.8 - bevel.y * 0.7 - speck,
        };
        let slope = edge_slope(neighbours, middle(at), 12.0, 5.0) - bevel * 0.8;
        (depth >= 0.0).then_some(Texel { color: shade(&theme.wall, level), slope })
    })
}
