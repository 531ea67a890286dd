//! Graphs from the assets of a Pack: scene files with their prefabs, and the nodes of models.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use kineo_core::id::hash_name;
use kineo_core::manifest::{local_transform, own_mesh};
use kineo_core::scene::{MAX_DEPTH, MAX_NODES};
use kineo_core::{Manifest, Mesh, MeshInfo, NodeInfo, Warnings};

use crate::builtin::{LightBehaviour, MeshBehaviour, PrefabBehaviour};
use crate::error::Result;
use crate::{ContainerKind, Entity, Graph, GraphError, GraphErrorKind, Transform, file, json};

impl Graph {
    /// The scene file, or the nodes of the glTF file, that a Pack has loaded under this name.
    ///
    /// Each [`PrefabBehaviour`] in it is replaced by a copy of what it names. If that did not
    /// load, it stays, with a warning.
    pub fn from_manifest(manifest: &Manifest, name: &str) -> Result<Graph> {
        Loading { manifest, loaded: BTreeMap::new(), open: Vec::new() }.graph(name)
    }
}

struct Loading<'a> {
    manifest: &'a Manifest,
    loaded: BTreeMap<String, Graph>,
    /// The files whose prefabs are being loaded.
    open: Vec<String>,
}

impl Loading<'_> {
    fn graph(&mut self, name: &str) -> Result<Graph> {
        if let Some(graph) = self.loaded.get(name) {
            return Ok(graph.clone());
        } else if self.open.iter().any(|open| open == name) || self.open.len() > MAX_DEPTH {
            let message = format!("it holds itself as a prefab, through {}", self.open.join(", "));
            return Err(GraphError::new(GraphErrorKind::Cycle, message).with_file(name));
        }
        let mut graph = match (self.manifest.mesh(name), self.manifest.text(name)) {
            (Some(model), _) => from_model(model).map_err(|error| error.with_file(name))?,
            (_, Some(text)) => file::read(text, Some(name), None)?,
            _ => {
                let absent = || format!("the Pack has no scene file or model named {name:?}");
                let message = self.manifest.error(name).map_or_else(absent, ToString::to_string);
                return Err(GraphError::new(GraphErrorKind::NotFound, message));
            }
        };
        self.open.push(name.into());
        let expanded = self.expand(&mut graph, name);
        self.open.pop();
        expanded.map_err(|error| error.with_file(name))?;
        self.loaded.insert(name.into(), graph.clone());
        Ok(graph)
    }

    fn expand(&mut self, graph: &mut Graph, name: &str) -> Result<()> {
        let wanted = graph.all().map(|(node, it): (_, &PrefabBehaviour)| (node, it.scene.clone()));
        let (mut copies, mut total) = (Vec::new(), graph.records.len());
        let (mut warnings, mut missing) = (graph.warnings.to_vec(), Warnings::default());
        for (node, scene) in wanted.collect::<Vec<_>>() {
            let first = !self.loaded.contains_key(&scene);
            match self.graph(&scene) {
                Ok(prefab) => {
                    warnings.extend(prefab.warnings.iter().filter(|_| first).cloned());
                    total += prefab.records.len();
                    copies.push((node, Ok(prefab)));
                }
                Err(error) if error.kind() == GraphErrorKind::NotFound => {
                    let what = || format!("{name}: a prefab is left out: {error}");
                    missing.warn("missing-prefab", hash_name(&scene), what);
                    copies.push((node, Err(scene)));
                }
                Err(error) => return Err(error),
            }
        }
        if total > MAX_NODES {
            let message = format!("with its prefabs it is past the limit of {MAX_NODES} nodes");
            return Err(GraphError::new(GraphErrorKind::TooLarge, message));
        }
        for (node, prefab) in copies {
            graph.remove_behaviour::<PrefabBehaviour>(node);
            match prefab {
                Ok(prefab) => _ = graph.instantiate(&prefab, node)?,
                Err(scene) => _ = graph.add_behaviour(node, PrefabBehaviour::new(&scene))?,
            }
        }
        graph.warnings = Arc::new([&warnings, missing.all()].concat());
        (graph.events, graph.motion.changing) = Default::default();
        Ok(())
    }
}

/// A model's nodes as entities under a nameless root, with their meshes, lights and `extras`.
fn from_model(model: &MeshInfo) -> Result<Graph> {
    let nodes = model.nodes();
    let file = nodes.iter().find_map(own_mesh).and_then(file_of);
    let mut outline = vec![(Entity::default().with_container(ContainerKind::Array), 0)];
    // For each node, the entity above it whose mesh shows it too, unless that hides it.
    let mut shown_by: Vec<Option<usize>> = Vec::with_capacity(nodes.len());
    for (at, node) in nodes.iter().enumerate() {
        let parent = node.parent().filter(|parent| *parent < at);
        let depth = outline[parent.map_or(0, |parent| parent + 1)].1 + 1;
        if depth > MAX_DEPTH {
            let message = format!("its nodes nest past the limit of {MAX_DEPTH} levels");
            return Err(GraphError::new(GraphErrorKind::TooLarge, message));
        }
        let (mut entity, mut above) =
            (node_entity(node), parent.and_then(|parent| shown_by[parent]));
        if let Some(owner) = above.filter(|_| can_be_hidden(node, file)) {
            let mesh = outline[owner]
                .0
                .behaviours
                .iter_mut()
                .find(|it| it.value.cast::<MeshBehaviour>().is_some());
            if let Some(mesh) = mesh.and_then(|held| held.value.cast_mut::<MeshBehaviour>()) {
                mesh.hidden.push(node.name().into());
            }
            above = None;
        }
        if let (None, Some(mesh)) = (above, own_mesh(node)) {
            (entity, above) = (entity.with(MeshBehaviour::new(mesh)), Some(outline.len()));
        }
        if let Some(parent) = parent {
            outline[parent + 1].0.edit_rare(|rare| rare.container = ContainerKind::Array);
        }
        shown_by.push(above);
        outline.push((entity, depth));
    }
    Ok(Graph::from_outline(model.id().into(), outline, |_, _, _| {}))
}

/// A node's mesh includes its children's. Only one that its name selects can be hidden in that.
fn can_be_hidden(node: &NodeInfo, file: Option<&str>) -> bool {
    let by_name = file.map(|file| Mesh::named(&format!("{file}#{}", node.name())));
    node.mesh().is_some() && node.mesh() == by_name
}

/// `level.glb` for `level.glb#Door`.
fn file_of(mesh: &str) -> Option<&str> {
    let mut files = mesh.match_indices('#').map(|(at, _)| &mesh[..at]);
    files.find(|file| [".glb", ".gltf"].iter().any(|it| file.to_lowercase().ends_with(it)))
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
