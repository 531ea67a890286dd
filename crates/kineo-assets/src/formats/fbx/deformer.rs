//! Reads a mesh's skin and its blend shapes.

use bytemuck::Zeroable;
use foldhash::HashMap;
use glam::{Affine3A, DAffine3, DMat4, DVec3, Vec3};

use super::document::Object;
use super::hierarchy::Hierarchy;
use super::placement::narrowed;
use crate::fault::{Fault, Result};
use crate::formats::model::import::Import;
use crate::mesh::{Influence, Skin};

/// A vertex keeps this many of its strongest joints.
const MOST_PULLS: usize = 8;

/// How a mesh's points are bound to joints.
pub struct Weights {
    /// Each joint's node, and what takes the model's space to the joint's when they are bound.
    joints: Vec<(u32, Affine3A)>,
    /// By point: weights, from the strongest, and places in `joints`.
    pulls: HashMap<i64, Vec<(f64, u32)>>,
}

fn deformers<'a>(geometry: Object<'a>, kind: &'a str) -> impl Iterator<Item = Object<'a>> {
    geometry.children("Deformer").filter(move |it| it.kind() == kind)
}

impl Weights {
    pub fn read(
        hierarchy: &Hierarchy,
        geometry: Object,
        import: &mut Import,
    ) -> Result<Option<Weights>> {
        let Some(skin) = deformers(geometry, "Skin").next() else { return Ok(None) };
        let (mut joints, mut pulls) = (Vec::new(), HashMap::<i64, Vec<_>>::default());
        for cluster in skin.children("Deformer") {
            let joint = cluster.children("Model").find_map(|it| hierarchy.places.get(&it.id));
            let (Some(&joint), points @ [_, ..]) = (joint, cluster.record.wholes("Indexes")) else {
                continue;
            };
            let bind = <[f64; 16]>::try_from(&*cluster.record.reals("Transform")).ok();
            let bind = bind.map(|it| {
                narrowed(DAffine3::from_mat4(DMat4::from_cols_array(&it)), hierarchy.document.unit)
            });
            let fault =
                || Fault::malformed("its Transform is not 16 finite numbers").at(cluster.place());
            import.spend(points.len(), size_of::<(f64, u32)>())?;
            for (&point, &weight) in points.iter().zip(&*cluster.record.reals("Weights")) {
                if weight > 0.0 && (weight as f32).is_finite() {
                    pulls.entry(point).or_default().push((weight, joints.len() as u32));
                }
            }
            joints.push((
                hierarchy.models[joint].node,
                bind.filter(Affine3A::is_finite).ok_or_else(fault)?,
            ));
        }
        for pulls in pulls.values_mut() {
            pulls.sort_by(|a, b| b.0.total_cmp(&a.0));
            pulls.truncate(MOST_PULLS);
        }
        Ok((!pulls.is_empty()).then_some(Weights { joints, pulls }))
    }

    /// Its last joint is the model's own node, for the points that no other pulls.
    pub fn skin(&self, import: &mut Import, node: u32, geometric: Affine3A) -> Result<Skin> {
        import.spend(self.joints.len(), size_of::<(u32, Affine3A)>())?;
        let joints = self.joints.iter().map(|&(joint, bind)| (joint, bind * geometric));
        Ok(Skin { joints: joints.chain([(node, geometric)]).collect() })
    }

    pub fn influences(&self, import: &mut Import, points: &[u32]) -> Result<Vec<Influence>> {
        let alone = vec![(1.0, self.joints.len() as u32)];
        let pulls = || points.iter().map(|&point| self.pulls.get(&point.into()).unwrap_or(&alone));
        let sets = pulls().map(|pulls| pulls.len().div_ceil(4)).max().unwrap_or(1);
        import.spend(points.len(), sets * size_of::<Influence>())?;
        let mut influences = vec![Influence::zeroed(); points.len() * sets];
        for (vertex, pulls) in influences.chunks_mut(sets).zip(pulls()) {
            let total: f64 = pulls.iter().map(|(weight, _)| weight).sum();
            for (at, &(weight, joint)) in pulls.iter().enumerate() {
                (vertex[at / 4].joints[at % 4], vertex[at / 4].weights[at % 4]) =
                    (joint, (weight / total) as f32);
            }
        }
        Ok(influences)
    }
}

/// The morph weights of one node.
pub struct Morph {
    pub node: u32,
    pub first_weight: u32,
    /// The id of each weight's channel, and its value at rest.
    pub channels: Vec<(i64, f32)>,
}

/// A mesh's blend shapes.
pub struct Morphs {
    pub channels: Vec<(i64, f32)>,
    /// For each channel, the change to the position and the normal of some points.
    changes: Vec<HashMap<i64, [DVec3; 2]>>,
}

impl Morphs {
    pub fn read(geometry: Object, import: &mut Import) -> Result<Morphs> {
        let (mut channels, mut changes) = (Vec::new(), Vec::new());
        for channel in deformers(geometry, "BlendShape").flat_map(|it| it.children("Deformer")) {
            let shapes = Vec::from_iter(channel.children("Geometry"));
            let Some(shape) = shapes.last().map(|shape| shape.record) else { continue };
            if shapes.len() > 1 {
                import.mend(
                    channel.place(),
                    "its in-between shapes are left out; make each a blend shape of its own",
                );
            }
            let ([offsets, normals], points) =
                (["Vertices", "Normals"].map(|it| shape.reals(it)), shape.wholes("Indexes"));
            import.spend(points.len() + 1, size_of::<[DVec3; 2]>())?;
            let vector = |all: &[f64], at: usize| {
                all.as_chunks().0.get(at).map_or(DVec3::ZERO, |it| DVec3::from_array(*it))
            };
            changes.push(
                (0..)
                    .zip(points)
                    .map(|(at, &point)| (point, [vector(&offsets, at), vector(&normals, at)]))
                    .collect(),
            );
            let weight = channel.number("DeformPercent").map(|it| it as f32 / 100.0);
            channels.push((channel.id, weight.filter(|it| it.is_finite()).unwrap_or(0.0)));
        }
        Ok(Morphs { channels, changes })
    }

    pub fn targets(
        &self,
        import: &mut Import,
        points: &[u32],
        unit: f64,
    ) -> Result<Vec<Vec<[Vec3; 3]>>> {
        import.spend(self.changes.len(), points.len() * size_of::<[Vec3; 3]>())?;
        let finite = |change: DVec3| {
            Some(change.as_vec3()).filter(|it| it.length_squared().is_finite()).unwrap_or_default()
        };
        let target = |changes: &HashMap<i64, [DVec3; 2]>| {
            let changes =
                points.iter().map(|&point| changes.get(&point.into()).copied().unwrap_or_default());
            changes
                .map(|[offset, normal]| [finite(offset * unit), finite(normal), Vec3::ZERO])
                .collect()
        };
        Ok(self.changes.iter().map(target).collect())
    }
}
