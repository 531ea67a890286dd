//! Finds a level's rooms, as boxes for reflection probes.

use glam::Vec3;
use kineo_assets::formats::baked_light::Reflection;
use kineo_core::Bounds;
use kineo_platform::jobs;

use crate::grid::LitGrid;
use crate::tracer::Tracer;

/// The least side of a room, in cells. What is smaller is furniture, or the inside of a wall.
const LEAST_SIDE: f32 = 1.5;

/// The boxes that the most light probes agree on, of those that do not hold each other's centres.
pub fn find(tracer: &Tracer, lit: &LitGrid) -> Vec<Bounds> {
    let spacing = lit.grid.spacing;
    let rooms = jobs::map(&lit.points, |point| room_around(tracer, *point, spacing));
    let mut votes = std::collections::BTreeMap::new();
    for room in rooms.into_iter().flatten() {
        let key = [room.min, room.max].map(|it| (it / spacing).round().as_ivec3().to_array());
        votes.entry(key).or_insert((0, room)).0 += 1;
    }
    let mut ranked: Vec<_> = votes.into_values().filter(|(votes, _)| *votes > 1).collect();
    ranked.sort_by_key(|(votes, _)| -votes);
    let holds = |a: &Bounds, b: &Bounds| b.center().clamp(a.min, a.max) == b.center();
    let mut chosen: Vec<Bounds> = Vec::new();
    for (_, room) in ranked {
        if chosen.len() < Reflection::MOST
            && !chosen.iter().any(|it| holds(it, &room) || holds(&room, it))
        {
            chosen.push(room);
        }
    }
    chosen
}

/// The box whose six sides are where most rays around each axis stop, if a point has all six.
fn room_around(tracer: &Tracer, point: Vec3, spacing: f32) -> Option<Bounds> {
    let side = |axis: Vec3| {
        let (one, other) = axis.any_orthonormal_pair();
        let mut reaches: [f32; 25] = std::array::from_fn(|at| {
            let way = (axis
                + one * ((at % 5) as f32 - 2.0) * 0.1
                + other * ((at / 5) as f32 - 2.0) * 0.1)
                .normalize();
            tracer.distance(point, way, f32::MAX).map_or(f32::INFINITY, |it| it * way.dot(axis))
        });
        reaches.sort_by(f32::total_cmp);
        Some(reaches[12]).filter(|it| it.is_finite())
    };
    let ceiling = side(Vec3::Y)?;
    let max = point + Vec3::new(side(Vec3::X)?, ceiling, side(Vec3::Z)?);
    let min = point - Vec3::new(side(Vec3::NEG_X)?, side(Vec3::NEG_Y)?, side(Vec3::NEG_Z)?);
    ((max - min).min_element() >= LEAST_SIDE * spacing).then_some(Bounds { min, max })
}
