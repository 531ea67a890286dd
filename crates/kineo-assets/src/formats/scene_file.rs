//! Scene files: checks one, lists what it needs, and turns Tristeon's into ours.
//!
//! A Manifest cannot hold a Graph, so it gets the text, which `Graph::from_manifest` reads.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use kineo_core::AssetErrorKind;
use kineo_core::asset::manifest::Entry;
use kineo_graph::tristeon::{Project, guid};
use kineo_graph::{GraphError, GraphErrorKind, read_scene};

use crate::fault::{Fault, Flaws, Result};
use crate::formats::image_file::Picture;
use crate::formats::text;
use crate::library::decode::{Content, Decoded};
use crate::source::{Source, path};

/// Whether the text of a `.json` file is meant as a scene file, even if it is broken.
pub(crate) fn is_scene(text: &str) -> bool {
    text.contains("\"typeID\"") && (text.contains("\"kineo.") || text.contains("\"Tristeon::"))
}

pub(crate) fn load(source: &Source, name: &str, path: &str, bytes: Vec<u8>) -> Result<Decoded> {
    let text = text::decode(&bytes).map_err(Fault::malformed)?;
    let (root, guids, sizes) = Default::default();
    let project = Folder { source, scene: path, root, guids, sizes };
    let fault = |error: GraphError| {
        let placed = error.to_string();
        let cause = placed.strip_prefix(name).and_then(|rest| rest.strip_prefix(':'));
        let kind = match error.kind() {
            GraphErrorKind::TooLarge => AssetErrorKind::TooLarge,
            _ => AssetErrorKind::Malformed,
        };
        Fault::new(kind, cause.unwrap_or(&placed).trim_start())
    };
    let graph = read_scene(&text, Some(name), Some(&project)).map_err(fault)?;
    // Only with the project's other files can such a text be read in full.
    let text = if project.root.get().is_some() { graph.to_json().map_err(fault)? } else { text };
    Ok(Decoded {
        content: Content::Scene(graph.assets()),
        entry: Entry::Data(bytes.into(), Some(text.into())),
        flaws: Flaws { told: graph.warnings(), ..Flaws::default() },
    })
}

/// The Tristeon project that a scene is in. It is looked for only if the scene refers to it.
struct Folder<'a> {
    source: &'a Source,
    scene: &'a str,
    root: OnceCell<&'a str>,
    guids: OnceCell<BTreeMap<u32, String>>,
    /// Of the images that were asked about. Each actor with a clip asks.
    sizes: RefCell<BTreeMap<String, Option<(u32, u32)>>>,
}

impl Folder<'_> {
    /// The nearest folder around the scene that has a project's settings, or else the scene's own,
    /// with its last `/`.
    fn root(&self) -> &str {
        self.root.get_or_init(|| {
            let folders =
                self.scene.rmatch_indices('/').map(|(at, _)| &self.scene[..=at]).chain([""]);
            let is_root = |it: &&str| self.source.read(&format!("{it}settings.tristeon")).is_ok();
            folders.clone().find(is_root).or(folders.clone().next()).unwrap_or_default()
        })
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.source.read(&path::normal(&self.name(path)).ok()?).ok()
    }
}

impl Project for Folder<'_> {
    fn name(&self, path: &str) -> String {
        format!("{}{path}", self.root())
    }

    fn text(&self, path: &str) -> Option<String> {
        text::decode(&self.read(path)?).ok()
    }

    fn image_size(&self, path: &str) -> Option<(u32, u32)> {
        let size = || Some(Picture::open(&self.read(path)?).ok()?.upright().size());
        *self.sizes.borrow_mut().entry(path.into()).or_insert_with(size)
    }

    fn path_of(&self, wanted: u32) -> Option<String> {
        let list = || {
            let sidecars = self.source.names().into_iter().filter_map(|name| {
                let sidecar = name.strip_prefix(self.root())?;
                let neighbour = sidecar.strip_suffix(".meta")?;
                Some((guid(&self.text(sidecar)?)?, neighbour.to_owned()))
            });
            sidecars.collect()
        };
        self.guids.get_or_init(list).get(&wanted).cloned()
    }
}
