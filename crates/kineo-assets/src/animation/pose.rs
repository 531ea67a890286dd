//! A model's nodes and morph weights at one moment of its clips.

use glam::{Affine3A, Quat};
use kineo_core::math::pose::unit;
use kineo_core::{Animation, Clip, Pose, animation};

use crate::animation::clip::ClipData;
use crate::animation::locals::{Locals, Mixer};
use crate::animation::modifiers::Skeleton;
use crate::mesh::lanes::product;
use crate::mesh::{MeshAsset, Part};

/// The pose of one model. Keep it from frame to frame: it allocates only to grow.
#[derive(Clone, Debug, Default)]
pub struct Posed {
    /// Each node's transform, in the model's space.
    pub nodes: Vec<Affine3A>,
    /// All nodes' morph weights, laid out as [`MeshAsset::weights`].
    pub weights: Vec<f32>,
    locals: Locals,
    mixer: Mixer,
}

impl Posed {
    /// The Pose of one node, where `matrix` places the model. Scale moves it, but is not passed
    /// on; a node that is scaled to nothing is turned by `otherwise`.
    pub fn joint(&self, node: u32, matrix: &Affine3A, otherwise: Quat) -> Pose {
        let (_, rot, pos) = (*matrix * self.nodes[node as usize]).to_scale_rotation_translation();
        Pose::new(pos, if rot.is_finite() { unit(rot) } else { otherwise })
    }

    /// `mesh` at rest.
    pub fn rest(mesh: &MeshAsset) -> Posed {
        let nodes = mesh.nodes.iter().map(|node| node.matrix).collect();
        Posed { nodes, weights: mesh.weights.clone(), ..Posed::default() }
    }

    /// Poses `mesh`, by an Animation whose points are in its own space. If that names a clip which the
    /// mesh lacks, the pose under the clip stands in for it and it is returned.
    pub fn evaluate(&mut self, mesh: &MeshAsset, animation: &Animation) -> Option<Clip> {
        self.mixer.pose(mesh, animation, &mut self.locals);
        self.weights.clone_from(&self.locals.weights);
        self.nodes.clear();
        self.nodes.reserve(mesh.nodes.len());
        for (node, local) in mesh.nodes.iter().zip(&self.locals.nodes) {
            let matrix = match node.parent {
                _ if !node.moves => node.matrix,
                Some(parent) => product(&self.nodes[parent as usize], &local.matrix()),
                None => mesh.origin * local.matrix(),
            };
            self.nodes.push(matrix);
        }
        if let Some(rare) = animation::rare(animation) {
            let mut skeleton =
                Skeleton { mesh, locals: &mut self.locals.nodes, nodes: &mut self.nodes };
            rare.modifiers.iter().for_each(|modifier| skeleton.apply(modifier));
        }
        animation::clips(animation).find(|&clip| mesh.clip(clip).is_none())
    }
}

impl MeshAsset {
    /// The clip that `id` selects, by name or by index.
    #[inline]
    pub fn clip(&self, id: Clip) -> Option<&ClipData> {
        match u32::try_from(u64::from(id)) {
            Ok(index) => self.clips.get(index as usize),
            Err(_) => self.clips.iter().find(|clip| clip.id == id),
        }
    }
}

impl Part {
    /// Its transform in the model's space, in this pose. That of a skinned part is the identity,
    /// since its joints place it.
    #[inline]
    pub fn matrix_in(&self, posed: &Posed) -> Affine3A {
        match (self.skin, &self.instance) {
            (Some(_), _) => Affine3A::IDENTITY,
            (None, Some(instance)) => posed.nodes[self.node as usize] * *instance,
            (None, None) => posed.nodes[self.node as usize],
        }
    }

    /// The weight of each of its morph targets, in this pose.
    #[inline]
    pub fn weights_in<'a>(&self, posed: &'a Posed) -> &'a [f32] {
        &posed.weights[self.first_weight as usize..][..self.primitive.targets.len()]
    }
}
