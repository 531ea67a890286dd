//! The edges at which one light's rays leave the casters around it.
//!
//! A shadow starts there, so a caster's own face is lit. Where the pieces of one wall meet, their
//! edges are left out, or each would shade the next. Pieces are of one wall if they share an id or a
//! whole side. So a crate that stands against it is not, and is not lit through it.
//!
//! All is measured from the light.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{IVec2, Vec2, vec2};
use kineo_core::collision::shape::Form;
use kineo_core::memory::sort::CompactSort;
use kineo_core::scene2d::tilemap::visit_shapes;
use kineo_core::{Id, TileMap};

use super::casters::Caster;
use crate::sprites::outline::arc;
use crate::sprites::view::{Pose2d, Rect};

/// The most convex pieces that cast one light's shadows.
pub const MOST_PIECES: usize = 1 << 15;

/// How many neighbours a piece is joined to at most, so that a heap of boxes stays cheap.
const MOST_NEIGHBOURS: u32 = 256;

/// How far, in pixels, the outline of a round shape may stray from the true one.
const TOLERANCE: f32 = 0.1;

/// Four points close around the light. It is inside a shape that holds them all, and so outside a
/// wall on whose very face it hangs.
const PROBES: [Vec2; 4] = [vec2(1.0, 1.3), vec2(-1.3, 1.0), vec2(-1.0, -1.3), vec2(1.3, -1.0)];
const ALL_PROBES: u8 = 0b1111;

/// Anticlockwise and convex, or a line of two points.
struct Piece {
    id: Id,
    points: Range<usize>,
    bounds: Rect,
    /// Round ones are mostly crowds of characters, which would be slow to join, and gain nothing.
    joins: bool,
    neighbours: u32,
}

/// An edge with its caster on its left.
pub struct ShadowEdge {
    pub ends: [Vec2; 2],
    /// The box around the piece that it belongs to.
    pub owner: Rect,
    /// Whether the light's centre is on its left too.
    pub faces_away: bool,
}

/// Makes silhouettes, and keeps their buffers.
#[derive(Default)]
pub struct Silhouette {
    pub edges: Vec<ShadowEdge>,
    pixel: f32,
    /// Distances below this are errors of rounding.
    slack: f32,
    /// That of the caster which is being taken in.
    id: Id,
    points: Vec<Vec2>,
    pieces: Vec<Piece>,
    pairs: Vec<(u32, u32)>,
    covered: Vec<(f32, f32)>,
    holders: Vec<IVec2>,
}

fn edges_of(points: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
}

/// A bit for each of the probes around `center` that a piece holds.
fn probes_in(points: &[Vec2], center: Vec2, slack: f32) -> u8 {
    let holds = |point: Vec2| edges_of(points).all(|[a, b]| (b - a).perp_dot(point - a) > 0.0);
    (0..).zip(PROBES).fold(0, |all, (bit, way)| all | u8::from(holds(center + way * slack)) << bit)
}

/// The part of an edge, from 0 to 1, that lies in a piece or against its side.
fn covered_part([a, b]: [Vec2; 2], piece: &[Vec2], slack: f32) -> Option<(f32, f32)> {
    let (mut start, mut end) = (0.0_f32, 1.0_f32);
    for [from, to] in edges_of(piece) {
        let Some(side) = (to - from).try_normalize() else { continue };
        let (depth_a, depth_b) = (side.perp_dot(a - from), side.perp_dot(b - from));
        if depth_a.abs().max(depth_b.abs()) <= slack {
            // Of two sides that run the same way, neither hides the other.
            end = if side.dot(b - a) < 0.0 { end } else { 0.0 };
        } else if depth_a <= 0.0 && depth_b <= 0.0 {
            return None;
        } else if depth_a < 0.0 {
            start = start.max(depth_a / (depth_a - depth_b));
        } else if depth_b < 0.0 {
            end = end.min(depth_a / (depth_a - depth_b));
        }
    }
    (start < end).then_some((start, end))
}

impl Silhouette {
    pub fn start(&mut self, pixel: f32, slack: f32) {
        self.points.clear();
        self.pieces.clear();
        (self.pixel, self.slack) = (pixel, slack);
    }

    /// Whether it has stopped taking pieces.
    pub fn is_full(&self) -> bool {
        self.pieces.len() >= MOST_PIECES
    }

    /// Takes in what a caster has within `rect`, unless the light, which is at `light`, is inside it.
    pub fn add(&mut self, caster: &Caster, light: Vec2, rect: Rect) {
        let (place, first) =
            (Pose2d { pos: caster.place.pos - light, ..caster.place }, self.pieces.len());
        self.id = caster.id;
        match *caster.form {
            Form::Rectangle(size) if size.min_element() > 0.0 => {
                self.add_box(place, Rect { min: size * -0.5, max: size * 0.5 });
            }
            // A circle that rolls keeps its corners still, or its shadow would tremble.
            Form::Sphere(radius) => self.add_round(Pose2d { right: Vec2::X, ..place }, radius, 0.0),
            Form::Capsule { radius, height } => {
                self.add_round(place, radius, height * 0.5 - radius)
            }
            Form::Polygon(ref pieces) => {
                for piece in pieces.iter() {
                    self.add_piece(place, piece.iter().map(|point| point.truncate()), true);
                }
            }
            Form::Tiles(ref map) => return self.add_tiles(map, place, rect.local_to(caster.place)),
            _ => {}
        }
        // A light that is in no Group is not interpolated, and so runs ahead of its carrier.
        let holds = |center: Vec2| {
            let pieces = self.pieces[first..].iter().map(|it| &self.points[it.points.clone()]);
            pieces.fold(0, |all, points| all | probes_in(points, center, self.slack)) == ALL_PROBES
        };
        if holds(Vec2::ZERO) || holds(-caster.lead) {
            self.pieces.truncate(first);
        }
    }

    fn add_piece(&mut self, place: Pose2d, points: impl Iterator<Item = Vec2>, joins: bool) {
        if self.is_full() {
            return;
        }
        let start = self.points.len();
        self.points.extend(points.map(|point| place.point(point)));
        let points = start..self.points.len();
        let own = self.points[points.clone()].iter().copied();
        if let Some(bounds) = Rect::of(own.clone()).filter(|_| own.clone().all(Vec2::is_finite)) {
            self.pieces.push(Piece { id: self.id, points, bounds, joins, neighbours: 0 });
        }
    }

    fn add_box(&mut self, place: Pose2d, rect: Rect) {
        let [a, b, c, d] = rect.corners();
        self.add_piece(place, [a, b, d, c].into_iter(), true);
    }

    /// A capsule whose two centres are `half_length` from its middle.
    fn add_round(&mut self, place: Pose2d, radius: f32, half_length: f32) {
        if radius > 0.0 {
            let (side, center) = (Vec2::X * radius, Vec2::Y * half_length.max(0.0));
            let tolerance = TOLERANCE * self.pixel;
            let end = |sign: f32| {
                let last = (half_length > 0.0).then_some(-side);
                let points = [side].into_iter().chain(arc(side, PI, tolerance)).chain(last);
                points.map(move |point| (center + point) * sign)
            };
            self.add_piece(place, end(1.0).chain(end(-1.0)), false);
        }
    }

    /// A light that is inside a wall's tile shines out of it, as from a niche. Whole cells that
    /// stand side by side become one box.
    fn add_tiles(&mut self, map: &TileMap, place: Pose2d, rect: Rect) {
        let (light, slack) = (place.local(Vec2::ZERO), self.slack);
        let (mut holders, mut probes) = (std::mem::take(&mut self.holders), 0);
        holders.clear();
        visit_shapes(map, light - 2.0 * slack, light + 2.0 * slack, |shape| {
            let held = if shape.shadow { probes_in(shape.points, light, slack) } else { 0 };
            holders.extend((held != 0).then_some(shape.cell));
            probes |= held;
        });
        if probes != ALL_PROBES {
            holders.clear();
        }
        let mut run: Option<(IVec2, Rect)> = None;
        visit_shapes(map, rect.min, rect.max, |shape| {
            if !shape.shadow || holders.contains(&shape.cell) {
                return;
            }
            let points = shape.points.iter().copied();
            let Some(cell) = Rect::of(points.clone()).filter(|_| shape.fills_cell) else {
                return self.add_piece(place, points, true);
            };
            match &mut run {
                Some((last, row)) if last.wrapping_add(IVec2::X) == shape.cell => {
                    (*last, row.max) = (shape.cell, cell.max);
                }
                _ => {
                    let ended = run.replace((shape.cell, cell));
                    ended.into_iter().for_each(|(_, row)| self.add_box(place, row));
                }
            }
        });
        run.into_iter().for_each(|(_, row)| self.add_box(place, row));
        self.holders = holders;
    }

    /// Lists each pair of pieces whose boxes touch, both ways round and in order.
    fn find_pairs(&mut self) {
        let Silhouette { pieces, pairs, slack, .. } = self;
        pieces.compact_sort_by(|a, b| {
            b.joins.cmp(&a.joins).then(a.bounds.min.y.total_cmp(&b.bounds.min.y))
        });
        let count = pieces.partition_point(|piece| piece.joins);
        pairs.clear();
        for one in 0..count {
            let near = pieces[one].bounds.grown(*slack);
            for other in one + 1..count {
                if pieces[other].bounds.min.y > near.max.y
                    || pieces[one].neighbours >= MOST_NEIGHBOURS
                {
                    break;
                }
                if pieces[other].neighbours < MOST_NEIGHBOURS && pieces[other].bounds.touches(near)
                {
                    pairs.extend([(one as u32, other as u32), (other as u32, one as u32)]);
                    pieces[one].neighbours += 1;
                    pieces[other].neighbours += 1;
                }
            }
        }
        pairs.sort_unstable();
    }

    /// Replaces `edges` by those through which any of a source of this radius shines out.
    pub fn finish(&mut self, radius: f32) {
        self.find_pairs();
        let Silhouette { edges, points, pieces, pairs, covered, slack, .. } = self;
        let (mut pairs, slack) = (&pairs[..], *slack);
        edges.clear();
        for piece in pieces.iter() {
            let (own, rest) = pairs.split_at(piece.neighbours as usize);
            pairs = rest;
            for edge @ [a, b] in edges_of(&points[piece.points.clone()]) {
                let (way, length) = (b - a).normalize_and_length();
                let depth = a.perp_dot(way);
                if length == 0.0 || depth + radius <= slack * 0.5 {
                    continue;
                }
                let is_twin =
                    |[c, d]: [Vec2; 2]| a.abs_diff_eq(d, slack) && b.abs_diff_eq(c, slack);
                covered.clear();
                for other in own.iter().map(|(_, other)| &pieces[*other as usize]) {
                    let corners = &points[other.points.clone()];
                    if corners.len() > 2 && (other.id == piece.id || edges_of(corners).any(is_twin))
                    {
                        covered.extend(covered_part(edge, corners, slack));
                    }
                }
                covered.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
                let mut from = 0.0;
                for &(start, end) in covered.iter().chain([&(1.0, 1.0)]) {
                    if (start - from) * length > slack || covered.is_empty() {
                        // Edges overlap a little, so that no light slips between them.
                        let ends = [a.lerp(b, from) - way * slack, a.lerp(b, start) + way * slack];
                        edges.push(ShadowEdge {
                            ends,
                            owner: piece.bounds,
                            faces_away: depth > slack,
                        });
                    }
                    from = end.max(from);
                }
            }
        }
    }
}
