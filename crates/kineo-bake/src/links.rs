//! Finds which neighbouring light probes have no wall between them.

use glam::{IVec3, Vec3, ivec3};
use kineo_assets::formats::baked_light::Grid;
use kineo_platform::jobs;

use crate::tracer::Tracer;

/// The ways to the 3 × 3 × 3 probes around one, in the order of their bits.
fn shifts() -> impl Iterator<Item = IVec3> + Clone {
    (0..27).map(|bit| ivec3(bit % 3, bit / 3 % 3, bit / 9) - 1)
}

/// The bit for the neighbour that is this way, or 0 for a probe that is no neighbour.
pub fn bit(shift: IVec3) -> u32 {
    if shift.abs().max_element() > 1 { 0 } else { 1 << (shift + 1).dot(ivec3(1, 3, 9)) }
}

/// For each probe, the neighbours that it sees, or that one of those sees: a pillar parts no two.
pub fn bake(tracer: &Tracer, grid: Grid, points: &[Vec3]) -> Vec<u32> {
    let counts = grid.counts.as_ivec3();
    let index = |cell: IVec3| {
        let is_inside = cell.cmpge(IVec3::ZERO).all() && cell.cmplt(counts).all();
        is_inside.then(|| ((cell.z * counts.y + cell.y) * counts.x + cell.x) as usize)
    };
    let cell = |at: i32| ivec3(at % counts.x, at / counts.x % counts.y, at / (counts.x * counts.y));
    let cells = Vec::from_iter((0..points.len() as i32).map(cell));
    let seen = jobs::map(&cells, |cell| {
        let is_seen = |shift: &IVec3| {
            index(*cell).zip(index(cell + shift)).is_some_and(|(from, to)| {
                let (way, length) = (points[to] - points[from]).normalize_and_length();
                from == to || tracer.distance(points[from], way, length).is_none()
            })
        };
        shifts().filter(is_seen).map(bit).sum::<u32>()
    });
    let sights = |cell: IVec3| {
        let bits = index(cell).map_or(0, |at| seen[at]);
        shifts().filter(move |shift| bits & bit(*shift) != 0)
    };
    jobs::map(&cells, |cell| {
        let reached = sights(*cell).flat_map(|one| sights(cell + one).map(move |two| one + two));
        reached.fold(0, |bits, shift| bits | bit(shift))
    })
}
