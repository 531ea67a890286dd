//! Graphs from the assets of a Pack: scene files with their prefabs, and the nodes of models.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use kineo_core::id::hash_name;
use kineo_core::limit::{BYTES_LIMIT, MAX_BYTES};
use kineo_core::manifest::{local_transform, own_mesh};
use kineo_core::scene::{MAX_DEPTH, MAX_NODES};
use kineo_core::{Manifest, Mesh, MeshInfo, NodeInfo, Warnings};

use crate::builtin::{LightBehaviour, MeshBehaviour, PrefabBehaviour};
use crate::error::Result;
use crate::{
    ContainerKind, Entity, Graph, GraphError, GraphErrorKind, Handle, Transform, file, json,
};

impl Graph {
    /// The scene file, or the nodes of the glTF file, that a Pack has loaded under this name.
    ///
    /// Each [`PrefabBehaviour`] in it is replaced by a copy of what it names. If that did not
    /// load, it stays, with a warning.
    pub fn from_manifest(manifest: &Manifest, name: &str) -> Result<Graph> {
        let mut loading = Loading { manifest, files: BTreeMap::new(), open: Vec::new(), bytes: 0 };
        loading.read(name)?;
        loading.expand(name)
    }
}

struct Loading<'a> {
    manifest: &'a Manifest,
    files: BTreeMap<String, File>,
    /// The files whose prefabs are being read.
    open: Vec<String>,
    /// The `bytes` of all files, as each is kept with its copies.
    bytes: u64,
}

struct File {
    graph: Graph,
    /// The prefabs that are yet to be copied in, each with why it cannot be.
    prefabs: Vec<(Handle, String, Option<GraphError>)>,
    size: Size,
}

/// What a file comes to with its prefabs. It is known before any is copied, since a few small
/// files can multiply to any size.
#[derive(Clone, Copy)]
struct Size {
    nodes: u64,
    /// Of text.
    bytes: u64,
}

impl Loading<'_> {
    /// Reads a file and all that it names.
    fn read(&mut self, name: &str) -> Result<Size> {
        let fault = |kind, message: String| Err(GraphError::new(kind, message).with_file(name));
        if let Some(file) = self.files.get(name) {
            return Ok(file.size);
        } else if self.open.iter().any(|open| open == name) {
            let message = format!("it holds itself as a prefab, through {}", self.open.join(", "));
            return fault(GraphErrorKind::Cycle, message);
        } else if self.open.len() > MAX_DEPTH {
            let message = format!("prefabs nest past the limit of {MAX_DEPTH} levels");
            return fault(GraphErrorKind::TooLarge, message);
        }
        let graph = self.alone(name)?;
        let bytes = self.manifest.text(name).map_or(0, str::len) as u64;
        let mut size = Size { nodes: graph.records.len() as u64, bytes };
        let mut prefabs = Vec::new();
        self.open.push(name.into());
        for (node, PrefabBehaviour { scene }) in graph.all::<PrefabBehaviour>() {
            let missing = match self.read(scene) {
                Ok(Size { nodes, bytes }) => {
                    size = Size { nodes: size.nodes + nodes, bytes: size.bytes + bytes };
                    None
                }
                Err(error) if error.kind() == GraphErrorKind::NotFound => Some(error),
                Err(error) => return Err(error),
            };
            prefabs.push((node, scene.clone(), missing));
        }
        self.open.pop();
        self.bytes += size.bytes;
        if size.nodes > MAX_NODES as u64 {
            let message = format!("with its prefabs it is past the limit of {MAX_NODES} nodes");
            return fault(GraphErrorKind::TooLarge, message);
        } else if self.bytes > MAX_BYTES {
            let message = format!("with its prefabs it unpacks to more than {BYTES_LIMIT}");
            return fault(GraphErrorKind::TooLarge, message);
        }
        self.files.insert(name.into(), File { graph, prefabs, size });
        Ok(size)
    }

    /// A file without its prefabs.
    fn alone(&self, name: &str) -> Result<Graph> {
        match (self.manifest.mesh(name), self.manifest.text(name)) {
            (Some(model), _) => from_model(model).map_err(|error| error.with_file(name)),
            (_, Some(text)) => file::read(text, Some(name), None),
            _ => {
                let absent = || format!("the Pack has no scene file or model named {name:?}");
                let message = self.manifest.error(name).map_or_else(absent, ToString::to_string);
                Err(GraphError::new(GraphErrorKind::NotFound, message))
            }
        }
    }

    /// A file that has been read, with its prefabs copied in. Only the first copy of it has its
    /// warnings.
    fn expand(&mut self, name: &str) -> Result<Graph> {
        let File { mut graph, prefabs, size } = self.files.remove(name).expect("it has been read");
        let (mut warnings, mut missing) = (graph.warnings.to_vec(), Warnings::default());
        for (node, scene, fault) in prefabs {
            graph.remove_behaviour::<PrefabBehaviour>(node);
            if let Some(fault) = fault {
                let what = || format!("{name}: a prefab is left out: {fault}");
                missing.warn("missing-prefab", hash_name(&scene), what);
                graph.add_behaviour(node, PrefabBehaviour::new(&scene))?;
            } else {
                let prefab = self.expand(&scene)?;
                warnings.extend(prefab.warnings.iter().cloned());
                graph.instantiate(&prefab, node).map_err(|error| error.with_file(name))?;
            }
        }
        (graph.events, graph.motion.changing, graph.warnings) = Default::default();
        self.files.insert(name.into(), File { graph: graph.clone(), prefabs: Vec::new(), size });
        graph.warnings = Arc::new([&warnings, missing.all()].concat());
        Ok(graph)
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
