//! The ground as it was baked or given, before obstacles are cut out of it.

use glam::{DVec2, Vec3, dvec3};
use kineo_core::Bounds;
use serde::{Deserialize, Serialize};

use super::carve::convex_difference;
use crate::NavError;
use crate::plane::{
    FURTHEST, at_height, from_above, is_in_range, nearest_on_segment, sides, signed_area,
};

/// A piece of ground that is convex as seen from above.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    /// Anticlockwise in the plane.
    pub outline: Vec<Vec3>,
    /// Its heights. Without any, it is a fan of triangles from its first corner.
    pub detail: Vec<[Vec3; 3]>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Patches {
    pub all: Vec<Patch>,
    pub bounds: Bounds,
    /// Of the walker that they were baked for: its height, and its highest step.
    pub height: f32,
    pub step_height: f32,
}

crate::large!(Patches);

impl Patch {
    pub fn level(ring: &[DVec2]) -> Patch {
        Patch {
            outline: ring.iter().map(|point| at_height(*point, 0.0)).collect(),
            detail: Vec::new(),
        }
    }

    pub fn ring(&self) -> Vec<DVec2> {
        self.outline.iter().copied().map(from_above).collect()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.outline.iter().chain(self.detail.as_flattened()).copied())
            .unwrap_or_default()
    }

    /// The height of the ground at a point that is on it, or nearly so.
    pub fn height_at(&self, point: DVec2) -> f32 {
        let Some((&first, rest)) = self.outline.split_first() else { return 0.0 };
        if self.detail.is_empty() && rest.iter().all(|corner| corner.y == first.y) {
            return first.y;
        }
        let fan =
            rest.windows(2).filter(|_| self.detail.is_empty()).map(|it| [first, it[0], it[1]]);
        let mut best = (f64::MIN, first.y);
        for triangle in self.detail.iter().copied().chain(fan) {
            let [a, b, c] = triangle.map(|corner| from_above(corner) - point);
            let weights = dvec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = weights / weights.element_sum();
            if weights.is_finite() && weights.min_element() > best.0 {
                let within = weights.max(glam::DVec3::ZERO);
                let heights = Vec3::from(triangle.map(|corner| corner.y)).as_dvec3();
                best = (weights.min_element(), (within.dot(heights) / within.element_sum()) as f32);
                if best.0 >= 0.0 {
                    break;
                }
            }
        }
        best.1
    }
}

impl Patches {
    pub fn new(all: Vec<Patch>, height: f32, step_height: f32) -> Patches {
        let bounds = all.iter().map(Patch::bounds).reduce(Bounds::union).unwrap_or_default();
        Patches { all, bounds, height, step_height }
    }

    /// `flat` polygons are all at one height, and so may overlap.
    pub fn of_polygons(polygons: Vec<Vec<Vec3>>, flat: bool) -> Result<Patches, NavError> {
        let mut all = Vec::new();
        for (index, outline) in polygons.into_iter().enumerate() {
            if outline.len() < 3 {
                return Err(NavError(format!("polygon {index} has fewer than 3 corners")));
            }
            if let Some(corner) = outline.iter().position(|corner| !is_in_range(*corner)) {
                let cause = format!("is NaN, infinite or past {FURTHEST:e}");
                return Err(NavError(format!("corner {corner} of polygon {index} {cause}")));
            }
            let mut patch = Patch { outline, detail: Vec::new() };
            if signed_area(&patch.ring()) < 0.0 {
                patch.outline.reverse();
            }
            all.push(patch);
        }
        let all = if flat {
            let whole = convex_difference(all.iter().map(Patch::ring).collect(), Vec::new());
            whole.iter().map(|ring| Patch::level(ring)).collect()
        } else {
            all.into_iter().flat_map(convex_parts).collect()
        };
        Ok(Patches::new(all, 0.0, 0.0))
    }

    /// How near two points are that count as one: a few times what 32 bits can tell apart.
    pub fn tolerance(&self) -> f64 {
        let reach = self.bounds.min.abs().max(self.bounds.max.abs()).max_element();
        f64::from(reach.max(1e-3)) / f64::from(1 << 20)
    }

    /// How far a walker at `height` is from ground at `ground`. Its middle counts as on the ground,
    /// and so do its feet while they are a step too low.
    pub fn gap(&self, height: f32, ground: f32) -> f64 {
        (height - ground - self.height / 2.0)
            .max(ground - height - self.step_height)
            .max(0.0)
            .into()
    }

    /// Whether any ground is within a distance of a point.
    pub fn reach(&self, point: Vec3, distance: f32) -> bool {
        let (at, most) = (from_above(point), f64::from(distance) + self.tolerance());
        self.all.iter().any(|patch| {
            let nearest = nearest_in(patch.outline.iter().copied().map(from_above), at);
            let apart = nearest.distance(at);
            apart <= most
                && DVec2::new(apart, self.gap(point.y, patch.height_at(nearest))).length() <= most
        })
    }
}

/// The point of a ring and its inside that is nearest to `point`. Rounding may have dented the ring.
#[inline]
pub fn nearest_in(ring: impl Iterator<Item = DVec2> + Clone, point: DVec2) -> DVec2 {
    let sides = ring.clone().zip(ring.cycle().skip(1));
    let passes_on_the_right = |(from, to): &(DVec2, DVec2)| {
        (from.y <= point.y) != (to.y <= point.y)
            && ((to - from).perp_dot(point - from) > 0.0) == (from.y < to.y)
    };
    if sides.clone().filter(passes_on_the_right).count() % 2 == 1 {
        return point;
    }
    let nearest = sides.map(|(from, to)| nearest_on_segment(point, from, to));
    nearest
        .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
        .unwrap_or(point)
}

/// Each corner of a part is as high as the whole's edge is there.
fn convex_parts(whole: Patch) -> Vec<Patch> {
    let ring = whole.ring();
    let turns = sides(&ring).zip(ring.iter().cycle().skip(2));
    if turns.into_iter().all(|((a, b), c)| (b - a).perp_dot(*c - b) >= 0.0) {
        return vec![whole];
    }
    let lift = |point: DVec2| {
        let on_edges = sides(&whole.outline).map(|(from, to)| {
            let (start, end) = (from_above(from), from_above(to));
            let nearest = nearest_on_segment(point, start, end);
            let share = nearest.distance(start) / end.distance(start).max(f64::MIN_POSITIVE);
            (nearest.distance(point), from.y + (to.y - from.y) * share as f32)
        });
        at_height(point, on_edges.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |it| it.1))
    };
    let part = |ring: Vec<DVec2>| Patch {
        outline: ring.into_iter().map(lift).collect(),
        detail: Vec::new(),
    };
    convex_difference(vec![ring], Vec::new()).into_iter().map(part).collect()
}
