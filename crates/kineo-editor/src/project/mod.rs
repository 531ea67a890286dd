//! The game that the open files belong to: its assets, and its types.
//!
//! `schema` describes the fields of behaviours, `thumbnails` pictures the assets, and `play` starts
//! the game.

pub mod play;
pub mod schema;
pub mod thumbnails;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;
use kineo_assets::{Format, Library, Source};
use kineo_core::asset::{BUILT_IN, split_node};
use kineo_core::{Asset, Manifest, Mesh, Warnings};
use kineo_graph::editing::{Expanded, Override, Types};

use self::schema::Schema;

/// The kind of an asset, or the one that the name of a field suggests.
pub fn kind_of(name: &str) -> Format {
    let words = [
        ("mesh", Format::Model),
        ("hull", Format::Model),
        ("sound", Format::Sound),
        ("scene", Format::Scene),
        ("shader", Format::Shader),
    ];
    match Format::of(split_node(name).0) {
        _ if name.starts_with("kineo:") && name != "kineo:white" => Format::Model,
        Format::Data if !name.contains('.') => {
            words.into_iter().find(|it| name.contains(it.0)).map_or(Format::Image, |it| it.1)
        }
        Format::Aseprite => Format::Image,
        format => format,
    }
}

pub struct Project {
    /// The assets folder.
    pub folder: PathBuf,
    pub library: Library,
    pub types: Types,
    pub schema: Schema,
    /// Those of loading and of drawing.
    pub warnings: Warnings,
    /// The names of all files in the folder.
    pub files: Vec<String>,
    /// Counts the changes to the assets and the types.
    pub revision: u64,
    /// By Pack, and the Pack of each asset that has been asked for.
    manifests: BTreeMap<String, Manifest>,
    packs: HashMap<String, String>,
    /// Those of the files and of their parts, once they have been needed.
    names: Option<Vec<String>>,
    /// The prefabs without overrides.
    prefabs: HashMap<String, Result<Rc<Expanded>, String>>,
}

impl Project {
    pub fn open(folder: &Path, types: Types) -> Result<Project, String> {
        let source = Source::open(folder)?;
        Ok(Project {
            folder: folder
                .canonicalize()
                .map_err(|error| format!("{}: {error}", folder.display()))?,
            files: source.names(),
            library: Library::new(source),
            types,
            schema: Schema::new(types),
            warnings: Warnings::default(),
            revision: 0,
            manifests: BTreeMap::new(),
            packs: HashMap::default(),
            names: None,
            prefabs: HashMap::default(),
        })
    }

    pub fn set_types(&mut self, types: Types) {
        (self.types, self.schema) = (types, Schema::new(types));
        self.prefabs.clear();
        self.revision += 1;
    }

    /// Loads those that have not been, with all that they need. They stay loaded.
    pub fn require(&mut self, mut names: Vec<String>) {
        // The whole of a 3D model tells what other parts it has.
        names.extend(Vec::from_iter(
            names
                .iter()
                .filter_map(|it| Some(split_node(it)).filter(|it| it.1.is_some()))
                .map(|it| it.0.to_owned()),
        ));
        names.dedup();
        names.retain(|it| {
            !it.is_empty() && !BUILT_IN.contains(&it.as_str()) && !self.packs.contains_key(it)
        });
        if names.is_empty() {
            return;
        }
        let (pack, assets) =
            (self.manifests.len().to_string(), Vec::from_iter(names.iter().map(Asset::from)));
        let manifest = self.library.load(&pack, &assets, &mut self.warnings).unwrap_or_default();
        self.packs.extend(names.into_iter().map(|name| (name, pack.clone())));
        self.manifests.insert(pack, manifest);
        self.names = None;
    }

    fn manifest(&mut self, name: &str) -> Option<&Manifest> {
        self.require(vec![name.into()]);
        self.manifests.get(self.packs.get(name)?)
    }

    pub fn prefab(&mut self, name: &str, overrides: &[Override]) -> Result<Rc<Expanded>, String> {
        if let Some(known) = self.prefabs.get(name).filter(|_| overrides.is_empty()) {
            return known.clone();
        }
        let (expand, none) = (self.types.prefab, Manifest::default());
        let prefab = expand(self.manifest(name).unwrap_or(&none), name, overrides);
        let prefab = prefab.map(Rc::new).map_err(|error| error.to_string());
        prefab.iter().for_each(|it| self.require(it.graph.assets()));
        if overrides.is_empty() {
            self.prefabs.insert(name.into(), prefab.clone());
        }
        prefab
    }

    /// The names of the files, of the built-in assets, and of the top nodes of the 3D models that
    /// have been loaded.
    pub fn asset_names(&mut self) -> &[String] {
        self.names.get_or_insert_with(|| {
            let parts = |name: &String| {
                let nodes = self
                    .manifests
                    .values()
                    .find_map(|it| it.mesh(name))
                    .map_or(&[][..], |it| it.nodes());
                let tops = nodes
                    .iter()
                    .filter(|node| node.parent().is_none())
                    .map(|it| (format!("{name}#{}", it.name()), it.mesh()));
                let tops = Vec::from_iter(
                    tops.filter(|(part, mesh)| *mesh == Some(Mesh::named(part))).map(|it| it.0),
                );
                [name.clone()].into_iter().chain(if tops.len() > 1 { tops } else { Vec::new() })
            };
            self.files.iter().flat_map(parts).chain(BUILT_IN.map(String::from)).collect()
        })
    }

    /// Whether loading an asset loads the other too.
    pub fn needs(&mut self, name: &str, other: &str) -> bool {
        let manifest = self.library.load("needs", &[Asset::from(name)], &mut Warnings::default());
        self.library.unload("needs", &mut Warnings::default());
        manifest.is_some_and(|manifest| manifest.names().any(|it| it == other))
    }

    /// Follows the files that have changed on disk. Tells whether any is in use.
    pub fn reload(&mut self, may_have_changed: impl Fn(&str) -> bool) -> bool {
        (self.files, self.names) = (self.library.source().names(), None);
        let mut warnings = Warnings::default();
        let packs = self.library.reload(may_have_changed, &mut warnings);
        let is_in_use = !packs.is_empty();
        if is_in_use {
            self.warnings = Warnings::default();
            self.manifests.extend(packs);
            self.prefabs.clear();
            self.revision += 1;
        }
        warnings.all().iter().for_each(|warning| self.warnings.relay(warning));
        is_in_use
    }

    /// A file's name as an asset, if it is in the folder.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        let parts = path.strip_prefix(&self.folder).ok()?.iter().map(|part| part.to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// The name of a scene file that does not exist.
    pub fn free_name(&self, stem: &str) -> String {
        let numbered = (2..).map(|count| format!("{stem}-{count}.scene"));
        [format!("{stem}.scene")]
            .into_iter()
            .chain(numbered)
            .find(|name| !self.folder.join(name).exists())
            .unwrap_or_default()
    }

    /// Where a new scene file of this name would be.
    pub fn path_for(&self, name: &str) -> Result<PathBuf, String> {
        let name = name.trim().replace('\\', "/");
        let is_odd = |part: &str| {
            part.is_empty()
                || part.starts_with('.')
                || part.contains(|it: char| it.is_control() || ":*?\"<>|#".contains(it))
        };
        if name.split('/').any(is_odd) {
            return Err("Give a name inside the assets folder, such as levels/dock.scene.".into());
        }
        let path = self.folder.join(if name.ends_with(".scene") { name } else { name + ".scene" });
        if path.symlink_metadata().is_ok() {
            Err("There is a file of that name already.".into())
        } else {
            Ok(path)
        }
    }
}
