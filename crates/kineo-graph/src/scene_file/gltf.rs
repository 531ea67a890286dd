//! The nodes of a glTF model as a Graph.

use glam::Vec3;
use kineo_core::asset::manifest::{local_transform, own_mesh};
use kineo_core::asset::split_node;
use kineo_core::scene::MAX_DEPTH;
use kineo_core::{Mesh, MeshInfo, NodeInfo};

use crate::builtin::{LightBehaviour, MeshBehaviour};
use crate::error::Result;
use crate::scene_file::json;
use crate::{ContainerKind, Entity, Graph, GraphError, GraphErrorKind, Transform};

/// A model's nodes as entities under a nameless root, with their meshes, lights and `extras`.
pub fn from_model(model: &MeshInfo) -> Result<Graph> {
    let nodes = model.nodes();
    let file = nodes
        .iter()
        .find_map(own_mesh)
        .map(split_node)
        .and_then(|(file, node)| node.and(Some(file)));
    let mut flat_tree = vec![(Entity::default().with_container(ContainerKind::Array), 0)];
    // For each node, the entity above it whose mesh shows it too, unless that hides it.
    let mut shown_by: Vec<Option<usize>> = Vec::with_capacity(nodes.len());
    for (at, node) in nodes.iter().enumerate() {
        let parent = node.parent().filter(|parent| *parent < at);
        let depth = flat_tree[parent.map_or(0, |parent| parent + 1)].1 + 1;
        if depth > MAX_DEPTH {
            let message = format!("its nodes nest past the limit of {MAX_DEPTH} levels");
            return Err(GraphError::new(GraphErrorKind::TooLarge, message));
        }
        let (mut entity, mut above) =
            (node_entity(node), parent.and_then(|parent| shown_by[parent]));
        if let Some(owner) = above.filter(|_| can_be_hidden(node, file)) {
            let mesh = flat_tree[owner]
                .0
                .behaviours
                .iter_mut()
                .find(|it| it.value.cast::<MeshBehaviour>().is_some());
            if let Some(mesh) = mesh.and_then(|held| held.value.cast_mut::<MeshBehaviour>()) {
                mesh.hidden.push(node.name().into());
            }
            above = None;
        }
        if let (None, Some(mesh)) = (above, own_mesh(node).filter(|_| !node.is_hidden())) {
            (entity, above) = (entity.with(MeshBehaviour::new(mesh)), Some(flat_tree.len()));
        }
        if let Some(parent) = parent {
            flat_tree[parent + 1].0.edit_rare(|rare| rare.container = ContainerKind::Array);
        }
        shown_by.push(above);
        flat_tree.push((entity, depth));
    }
    Ok(Graph::from_flat_tree(model.id().into(), flat_tree, |_, _, _| {}))
}

/// A node's mesh includes its children's. Only one that its name selects can be hidden in that.
fn can_be_hidden(node: &NodeInfo, file: Option<&str>) -> bool {
    let by_name = file.map(|file| Mesh::named(&format!("{file}#{}", node.name())));
    node.mesh().is_some() && node.mesh() == by_name
}

fn node_entity(node: &NodeInfo) -> Entity {
    let (mut entity, (pose, scale)) = (Entity::named(node.name()), local_transform(node));
    let transform =
        Transform::default().with_location(pose.pos).with_rotation(pose.rot).with_scaling(scale);
    if transform != Transform::default() {
        entity = entity.with_part(transform);
    }
    if let Some(light) = node.light() {
        entity = entity.with(LightBehaviour::from(light).with_dir(Vec3::NEG_Z));
    }
    if let Some(Ok(extras)) = node.extras().map(json::parse) {
        entity.edit_rare(|rare| json::print(&extras, 0, rare.extras.insert(String::new())));
    }
    entity
}
