//! Vertices on their way to becoming a [`Primitive`]: normals are made or repaired here.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use kineo_core::Bounds;

use crate::mesh::{Influence, MorphTarget, Primitive, Surface, Topology, Vertex, VertexDetail};

/// The lists of a [`Primitive`], each described there. Its indices are in range.
#[derive(Default)]
pub(crate) struct Geometry {
    pub indices: Vec<u32>,
    pub vertices: Vec<Vertex>,
    pub details: Vec<VertexDetail>,
    pub influences: Vec<Influence>,
    pub targets: Vec<Vec<[Vec3; 3]>>,
}

/// Renumbers `indices` from 0 without gaps, and gives the old number of each new one, in order.
pub(crate) fn compact(indices: &mut [u32]) -> Vec<u32> {
    let least = indices.iter().copied().min().unwrap_or(0);
    let span = indices.iter().map(|&index| (index - least) as usize + 1).max().unwrap_or(0);
    if span / 8 > indices.len() {
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        indices.iter_mut().for_each(|it| *it = used.partition_point(|old| old < it) as u32);
        return used;
    }
    let mut table = vec![0_u32; span];
    indices.iter().for_each(|&index| table[(index - least) as usize] = 1);
    let mut used = Vec::new();
    for (offset, entry) in table.iter_mut().enumerate().filter(|(_, entry)| **entry == 1) {
        *entry = used.len() as u32;
        used.push(least + offset as u32);
    }
    indices.iter_mut().for_each(|index| *index = table[(*index - least) as usize]);
    used
}

/// Gives each index a vertex of its own, and gives the old number of each.
pub(crate) fn unweld(indices: &mut Vec<u32>) -> Vec<u32> {
    let own = (0..indices.len() as u32).collect();
    std::mem::replace(indices, own)
}

/// Four channels from 0 to 1 as a vertex keeps them.
pub(crate) fn vertex_color(channels: [f32; 4]) -> [u16; 4] {
    channels.map(|channel| (channel * 65535.0 + 0.5) as u16)
}

/// Perpendicular to a triangle, and twice as long as its area.
fn across([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

impl Geometry {
    /// Gives each triangle's vertices, which are unwelded, the normal of its face, also as it
    /// is in each morph target.
    pub fn shade_flat(&mut self) {
        for (face, corners) in self.vertices.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            let normal = across(corners.map(|corner| corner.pos)).normalize_or(Vec3::Y);
            corners.iter_mut().for_each(|corner| corner.normal = normal);
            for target in &mut self.targets {
                let deltas = &mut target[3 * face..][..3];
                let morphed = across([0, 1, 2].map(|at| corners[at].pos + deltas[at][0]));
                let change = morphed.normalize_or(normal) - normal;
                deltas.iter_mut().for_each(|delta| delta[1] = change);
            }
        }
    }

    /// Scales the normals to length 1. One that has no direction takes that of its triangles.
    pub fn mend_normals(&mut self, topology: Topology) {
        self.vertices.iter_mut().for_each(|it| it.normal = it.normal.normalize_or_zero());
        if self.vertices.iter().all(|vertex| vertex.normal != Vec3::ZERO) {
            return;
        }
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        if topology == Topology::Triangles {
            for corners in self.indices.as_chunks::<3>().0 {
                let face = across(corners.map(|index| self.vertices[index as usize].pos));
                corners.iter().for_each(|&index| sums[index as usize] += face);
            }
        }
        for (vertex, sum) in self.vertices.iter_mut().zip(sums) {
            if vertex.normal == Vec3::ZERO {
                vertex.normal = sum.normalize_or(Vec3::Y);
            }
        }
    }

    pub fn finish(self, topology: Topology, surface: Arc<Surface>) -> Primitive {
        let points = || self.vertices.iter().map(|vertex| vertex.pos);
        let bounds = Bounds::around(points()).unwrap_or_default();
        let radius = points().map(Vec3::length_squared).fold(0.0, f32::max).sqrt();
        let joint_bounds = self.joint_bounds();
        let targets = self.targets.into_iter().map(|deltas| {
            let bounds = Bounds::around(deltas.iter().map(|delta| delta[0])).unwrap_or_default();
            MorphTarget { deltas, bounds }
        });
        let whole = Primitive {
            topology,
            levels: Vec::new(),
            colored: self.details.iter().any(|detail| detail.color != VertexDetail::PLAIN.color),
            indices: self.indices,
            vertices: self.vertices,
            details: self.details,
            influences: self.influences,
            targets: targets.collect(),
            bounds,
            radius,
            joint_bounds,
            surface,
            variants: Vec::new(),
        };
        cfg_select! {
            feature = "3d" => { Primitive { levels: crate::mesh::lod::generate(&whole), ..whole } }
            _ => { whole }
        }
    }

    fn joint_bounds(&self) -> Vec<(u32, Bounds)> {
        let sets = self.influences.len() / self.vertices.len();
        let mut boxes = BTreeMap::new();
        for (at, influence) in self.influences.iter().enumerate() {
            let pos = self.vertices[at / sets].pos;
            let point = Bounds { min: pos, max: pos };
            let pulls = influence.joints.into_iter().zip(influence.weights);
            for (joint, _) in pulls.filter(|&(_, weight)| weight > 0.0) {
                let bounds = boxes.entry(joint).or_insert(point);
                *bounds = bounds.union(point);
            }
        }
        boxes.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compacting_keeps_the_order_of_the_vertices_in_use() {
        for far in [12, u32::MAX] {
            let mut indices = [far, 5, 7, 5];
            assert_eq!(compact(&mut indices), [5, 7, far]);
            assert_eq!(indices, [2, 0, 1, 0]);
        }
    }
}
