//! Mixes clips and layers, as each node's transform in its parent.

use glam::{Quat, Vec3};
use kineo_core::Animation;
use kineo_core::animation::layer::Layer;
use kineo_core::animation::root_motion::Root;
use kineo_core::animation::{self, Mix};
use kineo_core::math::pose::unit;

use super::clip::ClipData;
use super::root;
use crate::mesh::MeshAsset;
use crate::mesh::transform::Transform;

/// A pose, or for an additive layer a change to one.
#[derive(Clone, Debug, Default)]
pub(super) struct Locals {
    pub nodes: Vec<Transform>,
    pub weights: Vec<f32>,
}

/// Buffers to reuse.
#[derive(Clone, Debug, Default)]
pub(super) struct Mixer {
    spare: Locals,
    layer: Locals,
    reference: Locals,
    mask: Vec<Option<f32>>,
}

impl Locals {
    #[inline]
    fn sample(
        &mut self,
        mesh: &MeshAsset,
        clip: Option<&ClipData>,
        time: f32,
        weights: &[f32],
        root: Option<Root>,
    ) {
        self.nodes.clear();
        self.nodes.extend(mesh.nodes.iter().map(|node| node.rest));
        weights.clone_into(&mut self.weights);
        let Some(clip) = clip else { return };
        clip.sample(time, &mut self.nodes, &mut self.weights);
        if let Some(root) = root {
            root::hold(mesh, root, clip, time, &mut self.nodes);
        }
    }

    /// Becomes the mix of what `sample` gives for each clip. One that the mesh lacks counts as none.
    #[inline]
    fn mix(
        &mut self,
        mesh: &MeshAsset,
        Mix { clip, time, fades }: Mix,
        spare: &mut Locals,
        mut sample: impl FnMut(&mut Locals, Option<&ClipData>, f32),
    ) {
        let mut sample = |into: &mut Locals, at: usize| {
            let (clip, time) =
                at.checked_sub(1).map_or((clip, time), |it| (fades[it].clip, fades[it].time));
            sample(into, clip.and_then(|clip| mesh.clip(clip)), time);
        };
        // Clips behind a fade of weight 0 have no share.
        let oldest = fades.iter().take_while(|fade| fade.weight > 0.0).count();
        sample(self, oldest);
        for (at, fade) in fades[..oldest].iter().enumerate().rev().filter(|it| it.1.weight < 1.0) {
            sample(spare, at);
            for (older, newer) in self.nodes.iter_mut().zip(&spare.nodes) {
                *older = newer.mix(older, fade.weight);
            }
            for (older, newer) in self.weights.iter_mut().zip(&spare.weights) {
                *older = newer + (*older - newer) * fade.weight;
            }
        }
    }

    /// Becomes the change from `reference` to itself.
    fn subtract(&mut self, reference: &Locals) {
        for (own, from) in self.nodes.iter_mut().zip(&reference.nodes) {
            let scale = (own.scale / from.scale).map(|it| if it.is_finite() { it } else { 1.0 });
            *own =
                Transform { pos: own.pos - from.pos, rot: from.rot.conjugate() * own.rot, scale };
        }
        self.weights.iter_mut().zip(&reference.weights).for_each(|(own, from)| *own -= from);
    }
}

impl Mixer {
    /// Puts an Animation's clips and layers in `pose`.
    #[inline]
    pub fn pose(&mut self, mesh: &MeshAsset, animation: &Animation, pose: &mut Locals) {
        let rare = animation::rare(animation);
        let root = rare.and_then(|rare| rare.root);
        pose.mix(mesh, animation::base(animation), &mut self.spare, |into, clip, time| {
            into.sample(mesh, clip, time, &mesh.weights, root);
        });
        for layer in rare.iter().flat_map(|rare| &rare.layers).filter(|it| it.weight != 0.0) {
            self.find_mask(mesh, layer);
            match layer.is_additive {
                true => self.add(mesh, layer, layer.root.or(root), pose),
                false => self.cover(mesh, layer, layer.root.or(root), pose),
            }
        }
    }

    fn find_mask(&mut self, mesh: &MeshAsset, layer: &Layer) {
        self.mask.clear();
        self.mask.resize(mesh.nodes.len(), None);
        let named = layer.mask.iter().filter_map(|&(name, it)| Some((mesh.node_named(name)?, it)));
        named.for_each(|(node, weight)| self.mask[node as usize] = Some(weight));
        let outside = Some(if layer.is_masked { 0.0 } else { 1.0 });
        for (at, node) in mesh.nodes.iter().enumerate() {
            let above = node.parent.map_or(outside, |parent| self.mask[parent as usize]);
            self.mask[at] = self.mask[at].or(above);
        }
    }

    /// Each node that a layer moves, with the layer's transform and its weight there.
    fn masked<'a>(
        &'a self,
        layer: &Layer,
        pose: &'a mut Locals,
    ) -> impl Iterator<Item = (&'a mut Transform, &'a Transform, f32)> {
        let weights = self.mask.iter().map(|weight| weight.unwrap_or(0.0) * layer.weight);
        let all = pose.nodes.iter_mut().zip(&self.layer.nodes).zip(weights);
        all.map(|((under, over), weight)| (under, over, weight)).filter(|it| it.2 != 0.0)
    }

    /// Morph weights belong to no joint, so a layer changes those that its clips have keys for.
    fn cover(&mut self, mesh: &MeshAsset, layer: &Layer, root: Option<Root>, pose: &mut Locals) {
        self.layer.mix(mesh, layer.clips.mix(), &mut self.spare, |into, clip, time| {
            into.sample(mesh, clip, time, &pose.weights, root);
            if clip.is_none() {
                into.nodes.clone_from(&pose.nodes);
            }
        });
        for (under, over, weight) in self.masked(layer, pose) {
            *under = under.mix(over, weight.clamp(0.0, 1.0));
        }
        for (under, over) in pose.weights.iter_mut().zip(&self.layer.weights) {
            *under += (over - *under) * layer.weight.clamp(0.0, 1.0);
        }
    }

    fn add(&mut self, mesh: &MeshAsset, layer: &Layer, root: Option<Root>, pose: &mut Locals) {
        let sample = |into: &mut Locals, clip: Option<&ClipData>, time| {
            into.sample(mesh, clip, time, &mesh.weights, root)
        };
        if let Some(reference) = &layer.reference {
            self.reference.mix(mesh, reference.mix(), &mut self.spare, sample);
        }
        self.layer.mix(mesh, layer.clips.mix(), &mut self.spare, |into, clip, time| {
            sample(into, clip, time);
            let Some(first) = clip.map(|clip| clip.start) else {
                into.nodes.fill(Transform::default());
                return into.weights.fill(0.0);
            };
            if layer.reference.is_none() {
                sample(&mut self.reference, clip, first);
            }
            into.subtract(&self.reference);
        });
        for (under, change, weight) in self.masked(layer, pose) {
            under.pos += change.pos * weight;
            under.rot = unit(under.rot * scaled_turn(change.rot, weight));
            under.scale *= Vec3::ONE.lerp(change.scale, weight);
        }
        for (under, change) in pose.weights.iter_mut().zip(&self.layer.weights) {
            *under += change * layer.weight;
        }
    }
}

/// A turn the short way round, `times` as far.
pub(super) fn scaled_turn(turn: Quat, times: f32) -> Quat {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    let sine = turn.xyz().length();
    if times == 1.0 || sine < 1e-9 {
        return turn;
    }
    Quat::from_axis_angle(turn.xyz() / sine, 2.0 * libm::atan2f(sine, turn.w) * times)
}
