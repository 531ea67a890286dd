//! Convex polygons that know their neighbours.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, Vec3};
use kineo_core::Bounds;
use kineo_core::serial::digest::Hashed;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};

use super::patch::Patches;
use crate::plane::at_height;

/// One side of a polygon, which is on its left.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: DVec2,
    pub to: DVec2,
    pub polygon: u32,
    /// The same edge in the polygon across it. A wall has none.
    pub twin: Option<u32>,
    /// The Corner at `from`.
    pub corner: Option<u32>,
}

pub struct Polygon {
    pub edges: Range<u32>,
    pub patch: u32,
    /// Polygons that can be walked between have the same.
    pub island: u32,
}

/// A place where two walls jut into the ground, and so where a shortest path may turn.
pub struct Corner {
    pub point: DVec2,
    pub polygon: u32,
    /// The directions in which the walls leave it.
    pub walls: [DVec2; 2],
}

pub struct Surface {
    pub patches: Arc<Hashed<Patches>>,
    /// Those of each polygon in turn, anticlockwise.
    pub edges: Vec<Edge>,
    pub polygons: Vec<Polygon>,
    pub corners: Vec<Corner>,
    pub islands: u32,
    /// Its leaves are the polygons.
    pub tree: Bvh,
    pub tolerance: f64,
}

impl Surface {
    #[inline]
    pub fn edges_of(&self, polygon: u32) -> &[Edge] {
        let Range { start, end } = self.polygons[polygon as usize].edges;
        &self.edges[start as usize..end as usize]
    }

    #[inline]
    pub fn across(&self, edge: &Edge) -> Option<u32> {
        edge.twin.map(|twin| self.edges[twin as usize].polygon)
    }

    pub fn height_at(&self, polygon: u32, point: DVec2) -> f32 {
        self.patches.all[self.polygons[polygon as usize].patch as usize].height_at(point)
    }

    /// Each polygon's corners, and whether a wall starts there.
    pub fn outlines(&self) -> impl Iterator<Item = Vec<(Vec3, bool)>> {
        let corner = |it: &Edge| {
            (at_height(it.from, self.height_at(it.polygon, it.from)), it.twin.is_none())
        };
        (0..self.polygons.len() as u32)
            .map(move |polygon| self.edges_of(polygon).iter().map(corner).collect())
    }
}

/// A tree whose leaves are the boxes' places in the list.
pub fn tree(boxes: impl Iterator<Item = Bounds>) -> Bvh {
    Bvh::from_iter(BvhBuildStrategy::Binned, boxes.map(|it| Aabb::new(it.min, it.max)).enumerate())
}

#[inline]
pub fn overlaps(node: &BvhNode, bounds: Bounds) -> bool {
    node.mins().cmple(bounds.max).all() && node.maxs().cmpge(bounds.min).all()
}
