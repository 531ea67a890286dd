//! How far from its origin a model can get, in any mix of its clips.
//!
//! A mix keeps each position, scale and morph weight within the hull of its keys, and is taken to
//! turn each moving node any way at all.

use glam::{Affine3A, Vec3};
use kineo_core::Bounds;
use kineo_core::math::bounds::placed_box;

use crate::animation::clip::Keys;

use crate::mesh::{MeshAsset, MeshNode, Part};

/// A bound on a transform: it takes a point at distance d no further than `offset + gain × d`.
#[derive(Clone, Copy, Default)]
struct Stretch {
    offset: f32,
    gain: f32,
}

impl Stretch {
    /// The gain squared is the greatest eigenvalue of MᵀM, which no row's absolute sum is below.
    fn of(matrix: &Affine3A) -> Stretch {
        let squared = (matrix.matrix3.transpose() * matrix.matrix3).abs() * Vec3::ONE;
        Stretch { offset: matrix.translation.length(), gain: squared.max_element().sqrt() }
    }

    fn apply(self, distance: f32) -> f32 {
        self.offset + self.gain * distance
    }
}

type Moves = fn(&MeshNode) -> bool;

pub(crate) fn reach(mesh: &MeshAsset, moves: Moves) -> f32 {
    let (nodes, weights) = extremes(mesh, moves);
    let parts = mesh.parts.iter().map(|part| part_reach(mesh, moves, part, &nodes, &weights));
    // `min` also turns a NaN, from an overflow, into the greatest reach.
    parts.map(|reach| (reach * 1.0001).min(f32::MAX)).fold(0.0, f32::max)
}

/// The bound on each node's transform in the model's space, and on the size of each weight.
fn extremes(mesh: &MeshAsset, moves: Moves) -> (Vec<Stretch>, Vec<f32>) {
    // Under a parent that stays still, a position can be measured in the model's space at once.
    let still_parent = |node: usize| match mesh.nodes[node].parent {
        Some(parent) => {
            let parent = &mesh.nodes[parent as usize];
            (!moves(parent)).then_some(parent.matrix)
        }
        None => Some(mesh.origin),
    };
    let distance = |node: usize, pos: Vec3| {
        still_parent(node).map_or(pos, |parent| parent.transform_point3(pos)).length()
    };
    let mut nodes: Vec<Stretch> = (mesh.nodes.iter().enumerate())
        .map(|(at, node)| Stretch {
            offset: distance(at, node.rest.pos),
            gain: node.rest.scale.abs().max_element(),
        })
        .collect();
    let mut weights: Vec<f32> = mesh.weights.iter().map(|weight| weight.abs()).collect();

    for track in mesh.clips.iter().flat_map(|clip| &clip.tracks) {
        let at = track.node as usize;
        let Stretch { offset, gain } = &mut nodes[at];
        match &track.keys {
            Keys::Pos(keys) => {
                track.hull(|key| keys[key], |pos| *offset = offset.max(distance(at, pos)))
            }
            Keys::Scale(keys) => {
                track.hull(|key| keys[key], |scale| *gain = gain.max(scale.abs().max_element()));
            }
            Keys::Rot(_) | Keys::Properties { .. } => {}
            Keys::Weights { first, count, values } => {
                let count = *count as usize;
                for (at, most) in weights[*first as usize..][..count].iter_mut().enumerate() {
                    track.hull(|key| values[key * count + at], |it| *most = most.max(it.abs()));
                }
            }
        }
    }

    for (at, node) in mesh.nodes.iter().enumerate() {
        let own = nodes[at];
        if let Some(parent) = still_parent(at) {
            nodes[at].gain *= Stretch::of(&parent).gain;
        } else if let Some(parent) = node.parent {
            let parent = nodes[parent as usize];
            nodes[at] = Stretch { offset: parent.apply(own.offset), gain: parent.gain * own.gain };
        }
    }
    (nodes, weights)
}

fn part_reach(
    mesh: &MeshAsset,
    moves: Moves,
    part: &Part,
    nodes: &[Stretch],
    weights: &[f32],
) -> f32 {
    let primitive = &*part.primitive;
    let morph: f32 = (primitive.targets.iter().zip(&weights[part.first_weight as usize..]))
        .map(|(target, weight)| furthest(target.bounds) * weight)
        .sum();
    let under = |node: u32, inner: Affine3A, bounds: Bounds| {
        let (outer, inner) = match &mesh.nodes[node as usize] {
            moving if moves(moving) => (nodes[node as usize], inner),
            still => (Stretch { offset: 0.0, gain: 1.0 }, still.matrix * inner),
        };
        let stretch = Stretch::of(&inner);
        let unmorphed = furthest(placed_box(&inner, bounds)).min(stretch.apply(primitive.radius));
        outer.apply(unmorphed + stretch.gain * morph).min(f32::MAX)
    };
    let Some(skin) = part.skin else {
        return under(part.node, part.instance.unwrap_or_default(), primitive.bounds);
    };
    let joints = &mesh.skins[skin as usize].joints;
    let pulled = primitive.joint_bounds.iter().map(|&(joint, bounds)| {
        let (node, inverse_bind) = joints[joint as usize];
        under(node, inverse_bind, bounds)
    });
    pulled.fold(0.0, f32::max)
}

fn furthest(bounds: Bounds) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).length()
}
