//! Cuts obstacles out of the ground.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, Vec2, Vec3, vec3};
use i_triangle::float::triangulatable::Triangulatable;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::float::single::SingleFloatOverlay;
use kineo_core::collision::results::space;
use kineo_core::collision::survey::{Part, Survey};
use kineo_core::{Bounds, Colliders};
use serde::{Deserialize, Serialize};

use super::patch::{Patch, Patches, nearest_in};
use super::surface::{overlaps, tree};
use crate::plane::{at_height, from_2d, from_above, hull, is_in_range, sides};

/// A walker's disc is taken as the polygon around it with this many sides.
const DISC_SIDES: u32 = 8;

/// An upright prism.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Obstacle {
    footprint: Vec<Vec2>,
    bottom: f32,
    top: f32,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Obstacles(Vec<Obstacle>);

crate::large!(Obstacles);

impl Obstacles {
    /// Those of some Colliders that are near the ground.
    pub fn of(colliders: &Colliders, flat: bool, mask: u32, ground: &Patches) -> Obstacles {
        let margin = ground.bounds.size().max_element() / 8.0 + ground.height;
        let bounds = Bounds { min: ground.bounds.min - margin, max: ground.bounds.max + margin };
        Obstacles::within(colliders, Survey { flat, mask, bounds, bodies: true, hulls: true })
    }

    pub fn within(colliders: &Colliders, survey: Survey) -> Obstacles {
        let Survey { flat, bounds, .. } = survey;
        let upright = |point: Vec3| if flat { vec3(point.x, point.z, point.y) } else { point };
        let bounds = Bounds { min: upright(bounds.min), max: upright(bounds.max) };
        let mut all = Vec::new();
        let mut add = |part: Part<'_>| {
            let Part::Convex(points) = part else { return };
            let points = points.iter().copied().map(upright);
            let Bounds { min, max } = Bounds::around(points.clone()).unwrap_or_default();
            let footprint =
                hull(points.map(from_above).collect()).iter().map(|it| it.as_vec2()).collect();
            all.push(Obstacle { footprint, bottom: min.y, top: max.y });
        };
        if let Some(space) = space(colliders) {
            space.survey(Survey { bounds, ..survey }, &mut add);
        }
        Obstacles(all)
    }

    /// Whether each is within a distance of its counterpart.
    pub fn are_near(&self, others: &Obstacles, distance: f32) -> bool {
        let is_within = |one: &Obstacle, other: &Obstacle| {
            let ring = other.footprint.iter().map(|it| it.as_dvec2());
            let mut corners = one.footprint.iter().map(|it| it.as_dvec2());
            corners.all(|it| nearest_in(ring.clone(), it).distance(it) <= distance.into())
        };
        let is_near = |(one, other): (&Obstacle, &Obstacle)| {
            let rise = (one.bottom - other.bottom).abs().max((one.top - other.top).abs());
            one == other || (rise <= distance && is_within(one, other) && is_within(other, one))
        };
        self.0.len() == others.0.len() && self.0.iter().zip(&others.0).all(is_near)
    }

    /// Where a walker's middle cannot be, for each.
    pub fn grown(&self, radius: f32) -> Vec<Vec<DVec2>> {
        let reach = f64::from(radius) / libm::cos(PI / f64::from(DISC_SIDES));
        let turns = (0..DISC_SIDES).map(|at| (f64::from(at) + 0.5) * TAU / f64::from(DISC_SIDES));
        let disc: Vec<DVec2> = turns.map(|turn| DVec2::from(libm::sincos(turn)) * reach).collect();
        let grow = |obstacle: &Obstacle| {
            let corners = obstacle.footprint.iter().filter(|it| is_in_range(from_2d(**it)));
            hull(corners.flat_map(|corner| disc.iter().map(|it| corner.as_dvec2() + *it)).collect())
        };
        self.0.iter().map(grow).collect()
    }
}

/// What is in `rings` and not in `holes`, as convex polygons. All are anticlockwise.
pub fn convex_difference(rings: Vec<Vec<DVec2>>, holes: Vec<Vec<DVec2>>) -> Vec<Vec<DVec2>> {
    let [rings, holes] = [rings, holes].map(|all| -> Vec<Vec<[f64; 2]>> {
        all.iter().map(|ring| ring.iter().map(DVec2::to_array).collect()).collect()
    });
    let shapes = rings.overlay(&holes, OverlayRule::Difference, FillRule::NonZero);
    let polygons = shapes.triangulate().into_delaunay().to_convex_polygons();
    polygons.into_iter().map(|ring| ring.into_iter().map(DVec2::from).collect()).collect()
}

/// The convex polygons that the obstacles leave, each with its patch.
pub fn carved(patches: &Patches, obstacles: &Obstacles, radius: f32) -> Vec<(u32, Vec<DVec2>)> {
    let holes = obstacles.grown(radius);
    // The heights of ground from which a walker would run into each.
    let slack = patches.tolerance() as f32;
    let heights = |it: &Obstacle| (it.bottom - patches.height - slack, it.top + slack);
    let boxes = tree(holes.iter().zip(&obstacles.0).map(|(hole, obstacle)| {
        let (low, high) = heights(obstacle);
        let corners = hole.iter().flat_map(|it| [at_height(*it, low), at_height(*it, high)]);
        Bounds::around(corners).unwrap_or_default()
    }));
    let mut polygons = Vec::new();
    for (patch, index) in patches.all.iter().zip(0..) {
        if !patch.outline.iter().all(|corner| is_in_range(*corner)) {
            continue;
        }
        let (ring, bounds) = (patch.ring(), patch.bounds());
        let mut near = Vec::from_iter(boxes.leaves(|node| overlaps(node, bounds)));
        near.sort_unstable();
        let near =
            near.into_iter().map(|at| (&holes[at as usize], heights(&obstacles.0[at as usize])));
        let cuts = near.filter(|(hole, heights)| blocks(hole, *heights, patch, &ring));
        match Vec::from_iter(cuts.map(|(hole, _)| hole.clone())) {
            cuts if cuts.is_empty() => polygons.push((index, ring)),
            cuts => polygons
                .extend(convex_difference(vec![ring], cuts).into_iter().map(|it| (index, it))),
        }
    }
    polygons
}

/// Whether a hole overlaps a patch where that is between two heights.
fn blocks(hole: &[DVec2], (low, high): (f32, f32), patch: &Patch, ring: &[DVec2]) -> bool {
    let is_apart = |one: &[DVec2], other: &[DVec2]| {
        sides(one).any(|(from, to)| {
            from != to && other.iter().all(|it| (to - from).perp_dot(*it - from) <= 0.0)
        })
    };
    let under =
        hole.iter().map(|corner| patch.height_at(nearest_in(ring.iter().copied(), *corner)));
    let (least, most) = under.fold((f32::MAX, f32::MIN), |all, it| (all.0.min(it), all.1.max(it)));
    hole.len() >= 3
        && !is_apart(hole, ring)
        && !is_apart(ring, hole)
        && least <= high
        && most >= low
}
