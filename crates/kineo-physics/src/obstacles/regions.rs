//! The parts of the world in which bodies are.

use glam::{IVec3, Vec3};
use kineo_core::Bounds;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use crate::state::State;

/// A cube of a grid whose side is a power of two, by that side's bits and its place.
pub type Cell = (u32, [i32; 3]);

/// The cells that hold the bodies' origins, sorted. Each is so large that its body, wherever it gets to
/// in this step, is well within half a side of it.
pub fn cells(state: &State, dt: f32) -> Vec<Cell> {
    let mut cells = foldhash::HashSet::default();
    for body in state.bodies() {
        let Some(reach) = body.reach else { continue };
        let impulses = body.pushes.iter().map(|it| it.linear.length() / body.settings.mass);
        let speed = body.velocity.length() + impulses.sum::<f32>();
        let least = 4.0 * (reach + 2.0 * speed * dt).max(state.settings.units_per_meter).min(1e12);
        let side = (least.to_bits() + 0x007f_ffff) & 0xff80_0000;
        let at = (body.pose.pos / f32::from_bits(side))
            .to_array()
            .map(|it| it as i32 - i32::from(it < 0.0 && it > -2e9));
        cells.insert((side, at));
    }
    let mut cells = Vec::from_iter(cells);
    cells.sort_unstable();
    cells
}

/// Some cells, each grown by half its side.
#[derive(Default)]
pub struct Regions {
    pub cells: Vec<Cell>,
    pub boxes: Vec<Bounds>,
    tree: Bvh,
}

impl Regions {
    pub fn new(cells: Vec<Cell>) -> Regions {
        let boxes = Vec::from_iter(cells.iter().map(|(side, at)| {
            let (side, at) = (f32::from_bits(*side), IVec3::from(*at).as_vec3());
            Bounds { min: (at - 0.5) * side, max: (at + Vec3::splat(1.5)) * side }
        }));
        let leaves = boxes.iter().map(|it| Aabb::new(it.min, it.max)).enumerate();
        Regions { tree: Bvh::from_iter(BvhBuildStrategy::Binned, leaves), cells, boxes }
    }

    pub fn touch(&self, bounds: Bounds) -> bool {
        let asked = Aabb::new(bounds.min, bounds.max);
        self.tree.leaves(|node| node.aabb().intersects(&asked)).next().is_some()
    }
}
