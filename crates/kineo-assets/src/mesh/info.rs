//! What a Manifest tells the game about a mesh.

use std::sync::Arc;

use kineo_core::asset::manifest::{MeshFacts, NodeFacts, clip_info, mesh_info, node_info};
use kineo_core::scene::camera;
use kineo_core::scene::light::placed;
use kineo_core::{Mesh, MeshInfo, Pose};

use crate::mesh::MeshAsset;
use crate::mesh::transform::Transform;

pub(crate) fn describe(name: &str, mesh: &MeshAsset) -> Arc<MeshInfo> {
    let mut shown = Vec::new();
    mesh.find_shown(&mesh.weights, &mut shown);
    let nodes = mesh.nodes.iter().zip(shown).map(|(node, is_shown)| {
        let placement = Transform::of_matrix(&node.matrix);
        let pose = Pose::new(placement.pos, placement.rot);
        let at_rest = node.parent.is_some() || node.matrix == node.rest.matrix();
        let local = if at_rest { node.rest } else { placement };
        node_info(NodeFacts {
            name: node.name.clone(),
            parent: node.parent.map(|parent| parent as usize),
            local_matrix: node.parent.map_or(node.matrix, |_| node.rest.matrix()).into(),
            local: (Pose::new(local.pos, local.rot), local.scale),
            matrix: node.matrix.into(),
            pose,
            scale: placement.scale,
            mesh: node.mesh,
            own_mesh: node.own_mesh.clone(),
            light: node.light.filter(|_| is_shown).map(|light| placed(&light, pose)),
            camera: node.camera.map(|camera| camera::placed(&camera, pose)),
            is_hidden: !is_shown,
            extras: node.extras.clone(),
        })
    });
    let clips = mesh
        .clips
        .iter()
        .map(|clip| clip_info(clip.id, clip.name.clone(), [clip.cue, clip.start, clip.duration]));
    Arc::new(mesh_info(MeshFacts {
        id: Mesh::named(name),
        bounds: mesh.bounds,
        triangles: mesh.triangles(),
        clips: clips.collect(),
        nodes: nodes.collect(),
        variants: mesh.variants.clone(),
    }))
}
