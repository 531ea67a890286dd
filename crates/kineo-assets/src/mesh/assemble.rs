//! Completes a [`MeshAsset`] with all that follows from its nodes, parts and clips.

use std::sync::Arc;

use glam::Affine3A;
use kineo_core::scene::id::hash_name;

use crate::animation::pose::Posed;
use crate::animation::properties::Visibility;
use crate::fault::{Fault, Result};
use crate::mesh::pose_bounds::reach;
use crate::mesh::{MeshAsset, MeshNode, Part, Primitive};

/// Fills in the nodes' `matrix` and `moves`, the parts' `matrix`, `names`, `bounds` and the reaches.
pub(crate) fn complete(mut mesh: MeshAsset) -> MeshAsset {
    mesh.nodes.iter_mut().for_each(|node| node.moves = false);
    for track in mesh.clips.iter().flat_map(|clip| &clip.tracks) {
        mesh.nodes[track.node as usize].moves |= track.moves_node();
    }
    for at in 0..mesh.nodes.len() {
        let parent = mesh.nodes[at].parent.map(|parent| &mesh.nodes[parent as usize]);
        let (above, moves) = parent.map_or((mesh.origin, false), |it| (it.matrix, it.moves));
        let node = &mut mesh.nodes[at];
        node.matrix = above * node.rest.matrix();
        node.moves |= moves;
    }
    for part in &mut mesh.parts {
        let matrix = mesh.nodes[part.node as usize].matrix;
        part.matrix = part.instance.map_or(matrix, |instance| matrix * instance);
    }

    mesh.has_hidden = mesh.nodes.iter().any(|node| node.visibility != Visibility::Shown);
    let named = mesh.nodes.iter().zip(0..).filter(|(node, _)| !node.name.is_empty());
    mesh.names = named.map(|(node, at)| (hash_name(&node.name), at)).collect();
    mesh.names.sort_unstable();
    mesh.names.dedup_by_key(|&mut (hash, _)| hash);

    mesh.bounds = mesh.tight_bounds(&Posed::rest(&mesh));
    mesh.reach = reach(&mesh, |node| node.moves);
    // A root that is held keeps its height from one moment, and its place on the ground from another.
    mesh.loose_reach = (reach(&mesh, |_| true) * 2.0).min(f32::MAX);
    mesh
}

/// Completes a mesh from a file, unless it is too large. `place` says where a node is in that.
pub(crate) fn finish(
    mesh: MeshAsset,
    place: impl Fn(&MeshNode, u32) -> String,
) -> Result<MeshAsset> {
    let mesh = complete(mesh);
    if let Some(node) = overflowed(&mesh) {
        let cause = "its transform, with those above it, is too large for 32-bit numbers";
        return Err(Fault::malformed(cause).at(place(&mesh.nodes[node as usize], node)));
    }
    if !mesh.bounds.size().is_finite() {
        return Err(Fault::malformed("the scene is too large to measure with 32-bit numbers"));
    }
    Ok(mesh)
}

/// The first node of a completed mesh whose transform, or that of one of its parts, overflowed.
pub(crate) fn overflowed(mesh: &MeshAsset) -> Option<u32> {
    let nodes = (0..).zip(&mesh.nodes).map(|(at, node)| (at, node.matrix));
    let mut matrices = nodes.chain(mesh.parts.iter().map(|part| (part.node, part.matrix)));
    matrices.find(|(_, matrix)| !matrix.is_finite()).map(|(node, _)| node)
}

/// A mesh of one primitive, on one node at the origin.
pub(crate) fn lone(primitive: Primitive) -> MeshAsset {
    let part = Part {
        primitive: Arc::new(primitive),
        node: 0,
        instance: None,
        matrix: Affine3A::IDENTITY,
        skin: None,
        first_weight: 0,
    };
    complete(MeshAsset {
        nodes: vec![MeshNode::default()],
        parts: vec![part],
        ..Default::default()
    })
}
