//! Places on a Surface, and straight moves between them.

use glam::{DVec2, Vec3, vec3};
use kineo_core::Bounds;

use super::patch::nearest_in;
use super::surface::{Edge, Surface, overlaps};
use crate::plane::{at_height, from_above, is_in_range, nearest_on_segment};

/// A place on the ground.
#[derive(Clone, Copy)]
pub struct Spot {
    pub polygon: u32,
    pub point: DVec2,
    pub height: f32,
}

impl Spot {
    pub fn pos(self) -> Vec3 {
        at_height(self.point, self.height)
    }
}

impl Surface {
    /// The place on a polygon that is nearest to a point, as seen from above.
    pub fn spot(&self, polygon: u32, point: DVec2) -> Spot {
        let point = nearest_in(self.edges_of(polygon).iter().map(|edge| edge.from), point);
        Spot { polygon, point, height: self.height_at(polygon, point) }
    }

    /// The nearest place within `limit`.
    pub fn nearest(&self, pos: Vec3, limit: f64) -> Option<Spot> {
        if self.polygons.is_empty() || !is_in_range(pos) {
            return None;
        }
        let (limit, mut reach) = (limit + self.tolerance, self.tolerance * 4.0);
        loop {
            match self.nearest_in_box(pos, reach) {
                Some((distance, spot)) if distance <= reach => {
                    return (distance <= limit).then_some(spot);
                }
                _ if reach >= limit => return None,
                Some((distance, _)) => reach = distance.min(limit),
                None => reach = (reach * 16.0).min(limit),
            }
        }
    }

    /// Of at least the polygons within `reach`, the nearest place and its distance.
    fn nearest_in_box(&self, pos: Vec3, reach: f64) -> Option<(f64, Spot)> {
        let (patches, point) = (&self.patches, from_above(pos));
        let half = Vec3::splat((reach * 1.001 + self.tolerance) as f32);
        let min = pos - half - vec3(0.0, patches.height / 2.0, 0.0);
        let bounds = Bounds { min, max: pos + half + vec3(0.0, patches.step_height, 0.0) };
        let measured = self.tree.leaves(|node| overlaps(node, bounds)).map(|polygon| {
            let spot = self.spot(polygon, point);
            (DVec2::new(spot.point.distance(point), patches.gap(pos.y, spot.height)).length(), spot)
        });
        let rise = |spot: &Spot| (spot.height - pos.y).abs();
        measured.min_by(|(one, a), (other, b)| {
            one.total_cmp(other).then(rise(a).total_cmp(&rise(b))).then(a.polygon.cmp(&b.polygon))
        })
    }

    /// Whether a point is on an edge.
    #[inline]
    pub fn touches(&self, edge: &Edge, point: DVec2) -> bool {
        nearest_on_segment(point, edge.from, edge.to).distance_squared(point)
            <= self.tolerance * self.tolerance
    }

    /// Lists a polygon, and the others that a point of it is on the edge of.
    pub fn polygons_at(&self, polygon: u32, point: DVec2, found: &mut Vec<u32>) {
        found.clear();
        found.push(polygon);
        let mut done = 0;
        while let Some(&polygon) = found.get(done) {
            for edge in self
                .edges_of(polygon)
                .iter()
                .filter(|it| it.twin.is_some() && self.touches(it, point))
            {
                let across = self.across(edge).filter(|it| !found.contains(it));
                found.extend(across);
            }
            done += 1;
        }
    }

    /// The edges of a polygon that a point is outside of, each with how far, times its length. One
    /// that is within the tolerance of the polygon is outside none.
    #[inline]
    fn beyond(&self, polygon: u32, point: DVec2) -> impl Iterator<Item = (&Edge, f64)> + Clone {
        let edges = self.edges_of(polygon).iter();
        let outside = edges
            .map(move |it| (it, (it.to - it.from).perp_dot(it.from - point)))
            .filter(|it| it.1 > 0.0);
        // The lines of the edges do not settle it: those of a sliver stay close far past its tip, and
        // rounding can turn that of a short edge across the polygon.
        let is_clear = |(edge, far): (&Edge, f64)| {
            let lever = point.distance(edge.from) + point.distance(edge.to);
            far > self.tolerance * 2.0 * lever
        };
        let is_out = outside.clone().any(is_clear)
            || (outside.clone().next().is_some()
                && self.spot(polygon, point).point.distance(point) > self.tolerance);
        outside.take_while(move |_| is_out)
    }

    /// If `at` is an end of a wall, the polygon there that leads towards `to`, and that end.
    fn round_end(&self, wall: &Edge, at: DVec2, to: DVec2) -> Option<(u32, DVec2)> {
        let end =
            [wall.from, wall.to].into_iter().find(|end| end.distance(at) <= self.tolerance)?;
        let mut polygons = Vec::new();
        self.polygons_at(wall.polygon, end, &mut polygons);
        let leads_on =
            |polygon: &u32| self.beyond(*polygon, to).all(|(edge, _)| !self.touches(edge, end));
        Some((polygons.into_iter().find(leads_on)?, end))
    }

    /// Goes straight towards a point. Gives the polygon and the point at which it stops, and the wall
    /// that has stopped it, if one has.
    pub fn walk(
        &self,
        mut polygon: u32,
        mut from: DVec2,
        to: DVec2,
    ) -> (u32, DVec2, Option<&Edge>) {
        let mut at = from;
        for _ in 0..self.polygons.len() {
            let exits = self.beyond(polygon, to).map(|(edge, beyond)| {
                let inside = (edge.to - edge.from).perp_dot(from - edge.from);
                // The line leaves by the edge that it meets, and not only in line with.
                let crossing = from.lerp(to, inside.max(0.0) / (inside.max(0.0) + beyond));
                let nearest = nearest_on_segment(crossing, edge.from, edge.to);
                let handicap = if edge.twin.is_none() { self.tolerance } else { 0.0 };
                (nearest.distance(crossing) + handicap, edge, nearest)
            });
            let Some((_, edge, exit)) = exits.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return (polygon, to, None);
            };
            (polygon, at) = match self.across(edge) {
                Some(across) => (across, exit),
                None => {
                    let Some(round) = self.round_end(edge, exit, to) else {
                        return (polygon, exit, Some(edge));
                    };
                    from = round.1;
                    round
                }
            };
        }
        (polygon, at, None)
    }

    /// Goes towards a point, and along any wall that is in the way.
    pub fn slide(&self, from: Spot, mut to: DVec2) -> Spot {
        let (mut polygon, mut at) = (from.polygon, from.point);
        for _ in 0..3 {
            let wall;
            (polygon, at, wall) = self.walk(polygon, at, to);
            let Some(wall) = wall else { break };
            to = at + (to - at).project_onto(wall.to - wall.from);
        }
        self.spot(polygon, at)
    }
}
