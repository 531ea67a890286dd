//! What a crowd needs of a mesh or a grid.

use glam::{IVec2, Vec2, Vec3, ivec2};
use kineo_core::scene2d::tilemap::{cell_outline, is_sound};
use kineo_core::serial::digest::digest;

use super::agent::Walker;
use crate::mesh::Mesh;
use crate::mesh::locate::Spot;
use crate::plane::{from_2d, from_above, nearest_on_segment, sides, to_2d};
use crate::{NavGrid, NavPath};

pub trait Ground {
    /// Changes when the ground does.
    fn hash(&self) -> u64;
    /// The distance that rounding may lose.
    fn tolerance(&self) -> f32;
    /// How far apart the points of a path are, if it has some where it does not turn.
    fn spacing(&self) -> f32;
    /// Puts a walker on the nearest ground, and tells whether there is any. The rest need that first.
    fn place(&self, walker: &mut Walker) -> bool;
    fn path(&self, walker: &Walker, goal: Vec3) -> Option<NavPath>;
    /// Whether a walker can go straight to a point.
    fn is_clear(&self, walker: &Walker, to: Vec3) -> bool;
    /// Moves a walker, along any wall that is in the way.
    fn slide(&self, walker: &mut Walker, by: Vec2);
}

fn spot_of(walker: &Walker) -> Spot {
    Spot { polygon: walker.polygon, point: from_above(walker.pos), height: walker.pos.y }
}

impl Ground for Mesh {
    fn hash(&self) -> u64 {
        digest(self).map_or(0, |it| it.hash)
    }

    fn tolerance(&self) -> f32 {
        self.surface().tolerance as f32 * 2.0
    }

    fn spacing(&self) -> f32 {
        0.0
    }

    fn place(&self, walker: &mut Walker) -> bool {
        let (surface, point) = (self.surface(), from_above(walker.pos));
        let is_known = (walker.polygon as usize) < surface.polygons.len();
        let last = is_known.then(|| surface.spot(walker.polygon, point));
        if last.is_some_and(|it| it.pos().distance(walker.pos) <= self.tolerance()) {
            return true;
        }
        let Some(spot) = surface.nearest(walker.pos, f64::INFINITY) else { return false };
        (walker.polygon, walker.pos) = (spot.polygon, spot.pos());
        true
    }

    fn path(&self, walker: &Walker, goal: Vec3) -> Option<NavPath> {
        self.path_from(self.surface().spot(walker.polygon, from_above(walker.pos)), goal)
    }

    fn is_clear(&self, walker: &Walker, to: Vec3) -> bool {
        let surface = self.surface();
        let (polygon, point, wall) =
            surface.walk(walker.polygon, from_above(walker.pos), from_above(to));
        let is_there = wall.is_none() || point.distance(from_above(to)) <= self.tolerance().into();
        is_there && (surface.height_at(polygon, point) - to.y).abs() <= walker.radius * 2.0
    }

    fn slide(&self, walker: &mut Walker, by: Vec2) {
        let from = spot_of(walker);
        let spot = self.surface().slide(from, from.point + by.as_dvec2());
        (walker.polygon, walker.pos) = (spot.polygon, spot.pos());
    }
}

/// An agent in a wall is moved out by up to this many cells.
const FURTHEST_RESCUE: i32 = 16;

/// A point that is more than this many cells away counts as out of sight.
const FURTHEST_SIGHT: f32 = 16.0;

pub struct GridGround<'a> {
    grid: &'a NavGrid,
    /// Of a cell, from its middle.
    outline: Vec<Vec2>,
    half_size: Vec2,
    /// From a cell's middle to its nearest side.
    inradius: f32,
    /// Whether its cells have a size and a place.
    is_sound: bool,
}

impl GridGround<'_> {
    pub fn new(grid: &NavGrid) -> GridGround<'_> {
        let outline = cell_outline(&grid.layout.map);
        let to_sides = sides(&outline).map(|(a, b)| a.perp_dot(b) / a.distance(b));
        GridGround {
            grid,
            inradius: to_sides.fold(f32::MAX, f32::min),
            half_size: outline.iter().fold(Vec2::ZERO, |half, corner| half.max(corner.abs())),
            outline,
            is_sound: is_sound(&grid.layout.map),
        }
    }

    fn is_open_at(&self, point: Vec2) -> bool {
        self.grid.is_open(self.grid.cell_at(point))
    }

    /// Moves a disc whose middle is in this open cell out of the blocked ones around it.
    fn push_out(&self, mut pos: Vec2, cell: IVec2, radius: f32) -> Vec2 {
        let grid = self.grid;
        let around = (0..8).map(|step| grid.layout.neighbor(cell, step));
        for wall in around.filter(|cell| !grid.is_open(*cell)) {
            let local = pos - grid.cell_center(wall);
            if (local.abs() - self.half_size).max_element() > radius {
                continue;
            }
            let local = local.as_dvec2();
            let ways = sides(&self.outline)
                .map(|(a, b)| local - nearest_on_segment(local, a.as_dvec2(), b.as_dvec2()));
            let way = ways.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            if let Some(way) =
                way.map(|it| it.as_vec2()).filter(|it| it.length_squared() < radius * radius)
            {
                pos += way.normalize_or_zero() * radius - way;
            }
        }
        pos
    }
}

impl Ground for GridGround<'_> {
    fn hash(&self) -> u64 {
        digest(self.grid).map_or(0, |it| it.hash)
    }

    fn tolerance(&self) -> f32 {
        self.inradius * 0.01
    }

    fn spacing(&self) -> f32 {
        self.inradius * 2.0
    }

    fn place(&self, walker: &mut Walker) -> bool {
        let (grid, pos) = (self.grid, to_2d(walker.pos));
        if self.is_sound && self.is_open_at(pos) {
            return true;
        }
        let Some((min, max)) = grid.extent().filter(|_| self.is_sound) else { return false };
        let (middle, span) =
            (grid.cell_at(pos).clamp(min, max), -FURTHEST_RESCUE..=FURTHEST_RESCUE);
        let cells = span.clone().flat_map(|y| span.clone().map(move |x| middle + ivec2(x, y)));
        let open =
            cells.filter(|cell| grid.is_open(*cell)).map(|cell: IVec2| grid.cell_center(cell));
        let nearest =
            open.min_by(|a, b| a.distance_squared(pos).total_cmp(&b.distance_squared(pos)));
        nearest.inspect(|it| walker.pos = from_2d(*it)).is_some()
    }

    fn path(&self, walker: &Walker, goal: Vec3) -> Option<NavPath> {
        let (grid, goal) = (self.grid, to_2d(goal));
        let path = grid.path(grid.cell_at(to_2d(walker.pos)), grid.cell_at(goal))?;
        let mut path = path.map(|cell| from_2d(grid.cell_center(cell)));
        let radius = walker.radius.min(self.inradius * 0.98);
        path.points.push(from_2d(self.push_out(goal, grid.cell_at(goal), radius)));
        Some(path)
    }

    fn is_clear(&self, walker: &Walker, to: Vec3) -> bool {
        let (from, to) = (to_2d(walker.pos), to_2d(to));
        let samples = (from.distance(to) / self.inradius * 2.0).ceil();
        samples <= FURTHEST_SIGHT * 4.0
            && (1..=samples as u32).all(|at| self.is_open_at(from.lerp(to, at as f32 / samples)))
    }

    fn slide(&self, walker: &mut Walker, by: Vec2) {
        let (mut pos, radius) = (to_2d(walker.pos), walker.radius.min(self.inradius * 0.98));
        // No part of the move is long enough to take its middle into a wall.
        let parts = ((by.length() / (radius * 0.9)) as u32).min(255) + 1;
        let part = (by / parts as f32).clamp_length_max(radius * 0.9);
        for _ in 0..parts {
            let placed = |at: Vec2| (at, self.grid.cell_at(at));
            let ahead = Some(placed(pos + part)).filter(|(_, cell)| self.grid.is_open(*cell));
            let (next, cell) = ahead.unwrap_or_else(|| placed(pos));
            let clear = self.push_out(next, cell, radius);
            pos = if clear == next || self.is_open_at(clear) { clear } else { pos };
        }
        walker.pos = from_2d(pos);
    }
}
