//! Graphs from the assets of a Pack, each with the prefabs that it names.

use std::collections::BTreeMap;
use std::sync::Arc;

use kineo_core::asset::limit::{BYTES_LIMIT, MAX_BYTES};
use kineo_core::scene::id::hash_name;
use kineo_core::scene::{MAX_DEPTH, MAX_NODES};
use kineo_core::{Manifest, Warnings};

use crate::builtin::PrefabBehaviour;
use crate::error::Result;
use crate::scene_file::gltf::from_model;
use crate::{Graph, GraphError, GraphErrorKind, Handle, scene_file};

impl Graph {
    /// The scene file, or the nodes of the glTF file, that a Pack has loaded under this name.
    ///
    /// Each [`PrefabBehaviour`] in it is replaced by a copy of what it names. If that did not
    /// load, it stays, with a warning.
    pub fn from_manifest(manifest: &Manifest, name: &str) -> Result<Graph> {
        let mut loading =
            PrefabLoader { manifest, files: BTreeMap::new(), open: Vec::new(), bytes: 0 };
        loading.read(name)?;
        loading.expand(name)
    }
}

struct PrefabLoader<'a> {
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

impl PrefabLoader<'_> {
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
            (_, Some(text)) => scene_file::read(text, Some(name), None),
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
        let own = warnings.len();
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
        warnings.extend_from_slice(&graph.warnings[own..]);
        (graph.events, graph.motion.changing, graph.warnings) = Default::default();
        self.files.insert(name.into(), File { graph: graph.clone(), prefabs: Vec::new(), size });
        graph.warnings = Arc::new([&warnings, missing.all()].concat());
        Ok(graph)
    }
}
