//! Graphs from the assets of a Pack, each with the prefabs that it names.

use std::collections::BTreeMap;
use std::sync::Arc;

use kineo_core::id::hash_name;
use kineo_core::scene::{MAX_DEPTH, MAX_NODES};
use kineo_core::{Manifest, Warnings};

use crate::builtin::PrefabBehaviour;
use crate::error::Result;
use crate::model::from_model;
use crate::{Graph, GraphError, GraphErrorKind, file};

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
