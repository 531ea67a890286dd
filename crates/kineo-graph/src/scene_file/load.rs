//! Graphs from the assets of a Pack, each with the prefabs that it names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kineo_core::asset::limit::{BYTES_LIMIT, MAX_BYTES};
use kineo_core::scene::id::hash_name;
use kineo_core::scene::{MAX_DEPTH, MAX_NODES};
use kineo_core::{Manifest, Warnings};

use crate::builtin::PrefabBehaviour;
use crate::error::Result;
use crate::scene_file::gltf::from_model;
use crate::scene_file::overrides::{self, Member, Override};
use crate::tree::graph::ROOT;
use crate::{Graph, GraphError, GraphErrorKind, Handle, scene_file};

impl Graph {
    /// The scene file, or the nodes of the glTF file, that a Pack has loaded under this name.
    ///
    /// Each [`PrefabBehaviour`] in it is replaced by a copy of what it names. If that did not
    /// load, it stays, with a warning.
    pub fn from_manifest(manifest: &Manifest, name: &str) -> Result<Graph> {
        load(manifest, name, &[], false).map(|copy| copy.graph)
    }
}

/// A file with its prefabs copied in.
#[derive(Clone)]
pub struct Expanded {
    /// Its entities.
    pub graph: Graph,
    /// How an override names each of them, if that was asked for.
    pub origins: BTreeMap<Handle, Vec<Member>>,
}

pub fn load(
    manifest: &Manifest,
    name: &str,
    overrides: &[Override],
    traces: bool,
) -> Result<Expanded> {
    let (files, open) = Default::default();
    let mut loader = PrefabLoader { manifest, files, open, bytes: 0, traces };
    loader.read(name)?;
    loader.expand(name, overrides)
}

struct PrefabLoader<'a> {
    manifest: &'a Manifest,
    files: BTreeMap<String, File>,
    /// The files whose prefabs are being read.
    open: Vec<String>,
    /// The `bytes` of all files, as each is kept with its copies.
    bytes: u64,
    traces: bool,
}

struct File {
    /// Without its prefabs.
    graph: Graph,
    /// Why each that is missing is.
    missing: BTreeMap<String, GraphError>,
    /// With them and no overrides, once that has been needed.
    plain: Option<Expanded>,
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
        let mut missing = BTreeMap::new();
        self.open.push(name.into());
        for (_, PrefabBehaviour { scene }) in graph.all::<PrefabBehaviour>() {
            match self.read(scene) {
                Ok(Size { nodes, bytes }) => {
                    size = Size { nodes: size.nodes + nodes, bytes: size.bytes + bytes }
                }
                Err(error) if error.kind() == GraphErrorKind::NotFound => {
                    _ = missing.insert(scene.clone(), error)
                }
                Err(error) => return Err(error),
            }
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
        self.files.insert(name.into(), File { graph, missing, plain: None, size });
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
    fn expand(&mut self, name: &str, overrides: &[Override]) -> Result<Expanded> {
        let file = self.files.get_mut(name).expect("it has been read");
        if let Some(plain) = file.plain.as_ref().filter(|_| overrides.is_empty()) {
            return Ok(plain.clone());
        }
        let (mut graph, missing) = (file.graph.clone(), file.missing.clone());
        let mut warnings = Warnings::default();
        let own = std::mem::take(&mut file.graph.warnings);
        graph.warnings = Arc::default();
        let mut origins = if self.traces { self.origins(name, &graph) } else { BTreeMap::new() };
        let mut inner = apply(overrides, &mut graph, name, &mut warnings);

        let mut holders = Vec::from_iter(graph.all::<PrefabBehaviour>().map(|(node, _)| node));
        holders.dedup();
        for node in holders {
            let (holder, outer) = (graph.record(node.slot).entity.clone(), inner.remove(&node));
            graph
                .remove_behaviours(node, |it: &PrefabBehaviour| self.files.contains_key(&it.scene));
            for (scene, mut overrides) in overrides::prefabs(&holder) {
                if !self.files.contains_key(scene) {
                    let cause = missing
                        .get(scene)
                        .map_or(format!("{scene} is not loaded"), ToString::to_string);
                    let what = || format!("{name}: a prefab is left out: {cause}");
                    warnings.warn("missing-prefab", hash_name(scene), what);
                    continue;
                }
                overrides.extend(outer.iter().flatten().cloned());
                let prefab = self.expand(scene, &overrides)?;
                prefab.graph.warnings.iter().for_each(|warning| warnings.relay(warning));
                let copy = graph
                    .instantiate(&prefab.graph, node)
                    .map_err(|error| error.with_file(name))?;
                let above = origins.get(&node).cloned().unwrap_or_default();
                for ((old, _), (new, _)) in
                    prefab.graph.walk(ROOT).zip(graph.walk(copy.slot)).take_while(|_| self.traces)
                {
                    let within = prefab.origins.get(&prefab.graph.handle(old));
                    origins.extend(
                        within.map(|within| (graph.handle(new), [&above[..], within].concat())),
                    );
                }
            }
        }
        let all = [&own[..], warnings.all(), &graph.warnings].concat();
        (graph.events, graph.motion.changing, graph.warnings) = Default::default();
        let mut expanded = Expanded { graph, origins };
        if let Some(file) = self.files.get_mut(name).filter(|_| overrides.is_empty()) {
            file.plain = Some(expanded.clone());
        }
        expanded.graph.warnings = Arc::new(all);
        Ok(expanded)
    }

    /// An id that the file does not spell out was drawn at random, and changes as the file does.
    fn origins(&self, name: &str, graph: &Graph) -> BTreeMap<Handle, Vec<Member>> {
        let text = self.manifest.text(name).filter(|_| self.manifest.mesh(name).is_none());
        let numbers = text.unwrap_or_default().split(|it: char| !it.is_ascii_digit());
        let written = BTreeSet::from_iter(numbers.filter_map(|it| it.parse::<u64>().ok()));
        let origin = |(slot, _)| {
            let entity = &graph.record(slot).entity;
            let name = entity.name().filter(|_| !written.contains(&entity.id.0));
            (
                graph.handle(slot),
                vec![name.map_or(Member::Id(entity.id), |name| Member::Name(name.into()))],
            )
        };
        graph.walk(ROOT).map(origin).collect()
    }
}

/// Applies the overrides of a file's own entities, and gives those for the prefabs that it holds.
fn apply(
    overrides: &[Override],
    graph: &mut Graph,
    name: &str,
    warnings: &mut Warnings,
) -> BTreeMap<Handle, Vec<Override>> {
    let mut inner: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for it in overrides {
        let applied = match (it.of[0].find(graph), &it.of[1..]) {
            (Some(node), []) => it.apply(graph, node),
            (Some(node), rest) if graph.behaviour::<PrefabBehaviour>(node).is_some() => {
                inner.entry(node).or_default().push(Override { of: rest.into(), ..it.clone() });
                continue;
            }
            (Some(node), _) => {
                Err(format!("{} holds no prefab", graph.record(node.slot).entity.title()))
            }
            (None, _) => Err(match &it.of[0] {
                Member::Id(id) => format!("it has no entity {id}"),
                Member::Name(name) => format!("it has no entity named {name:?}"),
            }),
        };
        match applied {
            Ok(told) => told.iter().for_each(|warning| warnings.relay(warning)),
            Err(cause) => warnings.warn("lost-override", hash_name(&cause), || {
                format!("{name}: a copy's override is left out: {cause}")
            }),
        }
    }
    inner
}
