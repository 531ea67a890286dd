//! The loaded assets, counted by Pack and found by id.

mod reload;
mod restore;
mod unknown;

use std::collections::btree_map::Entry as Place;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock, Weak};

use foldhash::{HashMap, HashSet};
use kineo_core::command::{Origin, origin};
use kineo_core::id::hash_name;
use kineo_core::manifest::{Entry, manifest};
use kineo_core::{Asset, AssetErrorKind, Font, Image, Manifest, Mesh, Shader, Sound, Warnings};

pub use self::restore::Packs;
use crate::decode::{Content, Decoded, Decoder, Format};
use crate::fault::{Fault, Result};
use crate::font::FontFile;
use crate::info::mesh_entry;
use crate::job::{Background, Job, finish};
use crate::model::MeshAsset;
use crate::shader::ShaderFile;
use crate::sound::SoundFile;
use crate::source::Source;
use crate::table::{MeshSlot, MeshTable};
use crate::texture::Texture;
use crate::{builtin, misspelt};

/// Loads Packs from a [`Source`]. An asset is decoded once, however many Packs hold it, and
/// dropped with the last of them.
pub struct Library {
    decoder: Arc<Decoder>,
    background: Background,
    packs: BTreeMap<String, Pack>,
    preloads: BTreeMap<String, Pack>,
    /// The jobs of all Packs, loaded or preloading, by their assets' names.
    jobs: HashMap<String, Weak<Job>>,
    /// The assets of the loaded Packs, with how many of those hold each.
    held: BTreeMap<String, (Arc<Job>, usize)>,
    meshes: MeshTable,
    /// With how many held assets have each: an image itself, and the maps that show it.
    images: HashMap<Image, (Arc<Texture>, usize)>,
    fonts: HashMap<Font, Arc<FontFile>>,
    shaders: HashMap<Shader, Arc<ShaderFile>>,
    sounds: HashMap<Sound, Arc<SoundFile>>,
    /// How many loaded Packs hold each id that failed.
    failures: HashMap<u64, usize>,
    named: HashMap<u64, String>,
    /// The Source's files by their ids, once a message has needed them.
    listed: OnceLock<BTreeMap<u64, String>>,

    fallback_mesh: Arc<MeshAsset>,
    revision: u64,
}

#[derive(Default)]
struct Pack {
    /// As the game listed them.
    asked: Arc<[Asset]>,
    jobs: Vec<Arc<Job>>,
    failures: Vec<u64>,
}

impl Default for Library {
    fn default() -> Self {
        Library::new(Source::empty())
    }
}

impl Library {
    /// The code of the warning for an asset that did not load.
    pub const ASSET_FAILED: &str = "asset-failed";
    /// The code of the warning for a model that loaded with a placeholder for one of its images.
    pub const TEXTURE_FAILED: &str = "texture-failed";

    /// A Library with only the built-in meshes.
    pub fn new(source: Source) -> Library {
        let mut library = Library {
            decoder: Arc::new(Decoder::new(source)),
            background: Background::default(),
            packs: BTreeMap::new(),
            preloads: BTreeMap::new(),
            jobs: HashMap::default(),
            held: BTreeMap::new(),
            meshes: MeshTable::default(),
            images: HashMap::default(),
            fonts: HashMap::default(),
            shaders: HashMap::default(),
            sounds: HashMap::default(),
            failures: HashMap::default(),
            named: HashMap::default(),
            listed: OnceLock::new(),

            fallback_mesh: Arc::new(builtin::fallback_mesh()),
            revision: 0,
        };
        for (name, mesh) in builtin::meshes() {
            library.meshes.0.insert(Mesh::named(name), MeshSlot::Whole(Arc::new(mesh)));
            library.named.insert(hash_name(name), name.into());
        }
        library.images.insert(Image::WHITE, (Arc::new(builtin::white_image()), 1));
        library
    }

    /// Where its files come from.
    pub fn source(&self) -> &Source {
        &self.decoder.source
    }

    /// Loads a Pack on all cores, taking over from its Preload if there is one, and warns of each
    /// fault. A Pack that is already loaded is left alone, and gives `None`.
    ///
    /// A model whose image is missing or broken still loads, with the placeholder in its place.
    /// The Manifest then has both the mesh and an error under the model's name.
    pub fn load(
        &mut self,
        pack: &str,
        assets: &[Asset],
        warnings: &mut Warnings,
    ) -> Option<Manifest> {
        if self.refuse_loaded(pack, warnings) {
            return None;
        }
        let asked = assets.into();
        let (assets, jobs) = self.with_needs(assets, Format::may_be_scene, warnings);
        let preloaded = self.preloads.remove(pack).unwrap_or_default().jobs;
        let listed: HashSet<&str> = jobs.iter().map(|job| job.name.as_str()).collect();
        if let Some(lost) = preloaded.iter().find(|job| !listed.contains(job.name.as_str())) {
            warnings.warn("preload-dropped", hash_name(pack), || {
                format!(
                    "the Load of {pack:?} lacks {}, which its Preload had; give both the same list",
                    lost.name
                )
            });
        }
        drop(preloaded);
        finish(&jobs, &self.decoder);
        jobs.iter().for_each(|job| self.hold(job));

        let mut entries = BTreeMap::new();
        let mut failures = Vec::new();
        for asset in &assets {
            let (name, id) = (asset.name(), hash_name(asset.name()));
            let Place::Vacant(place) = entries.entry(name.to_owned()) else { continue };
            place.insert(self.entry(asset).unwrap_or_else(|fault| {
                let error = self.with_guess(fault, name).in_asset(name);
                warnings.warn(Library::ASSET_FAILED, id, || error.to_string());
                failures.push(id);
                Entry::Failed(error)
            }));
        }
        for job in &jobs {
            let lost = job.images().filter(|(_, texture)| texture.is_none());
            failures.extend(lost.map(|(name, _)| hash_name(name)));
            match job.outcome() {
                Ok(decoded) => report_flaws(&job.name, decoded, &mut entries, warnings),
                Err(_) => failures.push(hash_name(&job.name)),
            }
        }
        failures.iter().for_each(|&id| *self.failures.entry(id).or_default() += 1);
        self.packs.insert(pack.into(), Pack { asked, jobs, failures });
        self.revision += 1;
        Some(manifest(entries))
    }

    /// Adds to the fault of a missing file which one may have been meant.
    fn with_guess(&self, fault: Fault, name: &str) -> Fault {
        if fault.kind != AssetErrorKind::NotFound || !fault.cause.starts_with("no such file") {
            return fault;
        }
        match misspelt::file(name, self.listed().values()) {
            Some(meant) => Fault::new(fault.kind, format!("{}; is it {meant:?}?", fault.cause)),
            None => fault,
        }
    }

    /// Starts to decode a Pack in the background. Nothing of it can be used, and its faults are
    /// not told, until it is loaded.
    pub fn preload(&mut self, pack: &str, assets: &[Asset], warnings: &mut Warnings) {
        if self.refuse_loaded(pack, warnings) {
            return;
        }
        if self.preloads.contains_key(pack) {
            return warnings.warn("pack-already-preloading", hash_name(pack), || {
                format!("the Pack {pack:?} is already preloading; load or unload it first")
            });
        }
        // A `.json` file may be anything, and large, so it is not waited for.
        let (_, jobs) = self.with_needs(assets, |name| Format::of(name) == Format::Scene, warnings);
        for job in jobs.iter().filter(|job| !job.is_done()) {
            self.background.start(job, &self.decoder);
        }
        self.preloads
            .insert(pack.into(), Pack { asked: assets.into(), jobs, failures: Vec::new() });
    }

    /// Waits until every Preload is decoded, and helps with the work.
    pub fn finish_preloads(&mut self) {
        self.preloads.values().for_each(|pack| finish(&pack.jobs, &self.decoder));
    }

    /// Each Pack that is preloading or preloaded, by name, with the share of its assets that is
    /// decoded.
    pub fn progress(&self) -> impl Iterator<Item = (&str, f32)> {
        self.preloads.iter().map(|(pack, Pack { jobs, .. })| {
            let done = jobs.iter().filter(|job| job.is_done()).count();
            (pack.as_str(), if done == jobs.len() { 1.0 } else { done as f32 / jobs.len() as f32 })
        })
    }

    /// Drops a loaded Pack, or cancels a Preload.
    pub fn unload(&mut self, pack: &str, warnings: &mut Warnings) {
        if let Some(Pack { jobs, failures, .. }) = self.packs.remove(pack) {
            jobs.iter().for_each(|job| self.release(&job.name));
            for id in failures {
                self.failures.entry(id).and_modify(|holders| *holders -= 1);
            }
            self.failures.retain(|_, holders| *holders > 0);
            self.revision += 1;
        } else if self.preloads.remove(pack).is_none() {
            return warnings.warn("unknown-pack", hash_name(pack), || {
                format!("the Pack {pack:?} is not loaded, so it cannot be unloaded; check its name")
            });
        }
        self.jobs.retain(|_, job| job.strong_count() > 0);
        self.decoder.sweep();
    }

    /// A number that changes whenever a Pack is loaded or unloaded.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// A built-in mesh, a loaded one, or one node of a loaded file.
    #[inline]
    pub fn mesh(&self, id: Mesh) -> Option<&Arc<MeshAsset>> {
        self.meshes.mesh(id)
    }

    /// Its meshes as they are now, for those who cannot borrow it.
    pub fn mesh_table(&self) -> MeshTable {
        self.meshes.clone()
    }

    /// The magenta cube that stands in for a mesh that is not loaded.
    pub fn fallback_mesh(&self) -> &Arc<MeshAsset> {
        &self.fallback_mesh
    }

    /// The built-in image, or a loaded one.
    #[inline]
    pub fn image(&self, id: Image) -> Option<&Arc<Texture>> {
        self.images.get(&id).map(|(texture, _)| texture)
    }

    /// The magenta checker that stands in for an image that is not loaded.
    pub fn fallback_image(&self) -> &Arc<Texture> {
        self.decoder.fallback_image()
    }

    /// A loaded shader.
    pub fn shader(&self, id: Shader) -> Option<&Arc<ShaderFile>> {
        self.shaders.get(&id)
    }

    /// A loaded sound.
    pub fn sound(&self, id: Sound) -> Option<&Arc<SoundFile>> {
        self.sounds.get(&id)
    }

    /// Whether any sound is loaded.
    pub fn has_sounds(&self) -> bool {
        !self.sounds.is_empty()
    }

    /// A loaded font.
    pub fn font(&self, id: Font) -> Option<&Arc<FontFile>> {
        self.fonts.get(&id)
    }

    /// The loaded fonts, by name.
    pub fn fonts(&self) -> impl Iterator<Item = (Font, &Arc<FontFile>)> {
        self.held.keys().map(|name| Font::named(name)).filter_map(|id| Some((id, self.font(id)?)))
    }

    /// The meshes that Packs loaded, by name; not a file's nodes, which share its primitives.
    pub fn meshes(&self) -> impl Iterator<Item = &Arc<MeshAsset>> {
        self.held.values().filter_map(|(job, _)| match job.outcome() {
            Ok(Decoded { content: Content::Mesh(mesh), .. }) => Some(mesh),
            _ => None,
        })
    }

    /// The images that Packs loaded, and those of their maps; not those that only models refer to.
    pub fn images(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.held.values().flat_map(|(job, _)| job.images()).filter_map(|(_, texture)| texture)
    }

    /// The name behind an id, if the Source lists it or a Load or Preload ever named it.
    pub fn name(&self, id: u64) -> Option<&str> {
        self.named.get(&id).or_else(|| self.listed().get(&id)).map(String::as_str)
    }

    fn listed(&self) -> &BTreeMap<u64, String> {
        let list = || self.source().names().into_iter().map(|it| (hash_name(&it), it)).collect();
        self.listed.get_or_init(list)
    }

    /// Whether a loaded Pack holds this asset and it failed, which has then been warned of.
    pub fn failed(&self, id: u64) -> bool {
        self.failures.contains_key(&id)
    }

    fn refuse_loaded(&self, pack: &str, warnings: &mut Warnings) -> bool {
        let loaded = self.packs.contains_key(pack);
        if loaded {
            warnings.warn("pack-already-loaded", hash_name(pack), || {
                format!("the Pack {pack:?} is already loaded; unload it first, or use another name")
            });
        }
        loaded
    }

    /// `assets` and all that the scene files among them need, with the jobs for those. The files
    /// that `reads` picks are read on the spot to find that out.
    fn with_needs(
        &mut self,
        assets: &[Asset],
        reads: fn(&str) -> bool,
        warnings: &mut Warnings,
    ) -> (Vec<Asset>, Vec<Arc<Job>>) {
        let (mut assets, mut jobs) = (assets.to_vec(), self.jobs_for(assets, warnings));
        let mut listed: BTreeSet<String> = assets.iter().map(|it| it.name().into()).collect();
        loop {
            let scenes = jobs.iter().filter(|job| reads(&job.name));
            let scenes: Vec<_> = scenes.cloned().collect();
            finish(&scenes, &self.decoder);
            let is_made =
                |name: &str| self.held.get(name).is_some_and(|it| it.0.origin != Origin::File);
            let needs = scenes.iter().flat_map(|job| job.needs().unwrap_or_default());
            let before = assets.len();
            assets.extend(
                needs.filter(|it| !is_made(it) && listed.insert(it.to_string())).map(Asset::from),
            );
            if assets.len() == before {
                return (assets, jobs);
            }
            jobs = self.jobs_for(&assets, warnings);
        }
    }

    /// Whether a loaded Pack holds a scene file of this name.
    pub fn is_scene(&self, name: &str) -> bool {
        self.held.get(name).is_some_and(|(job, _)| job.needs().is_some())
    }

    /// One job for each file or made asset that `assets` need, shared with other Packs.
    fn jobs_for(&mut self, assets: &[Asset], warnings: &mut Warnings) -> Vec<Arc<Job>> {
        let mut jobs: BTreeMap<&str, Arc<Job>> = BTreeMap::new();
        for asset in assets {
            let name = split(asset).0;
            for name in [asset.name(), name] {
                self.named.entry(hash_name(name)).or_insert_with(|| name.into());
            }
            let in_use = jobs.get(name).or(self.held.get(name).map(|(job, _)| job)).cloned();
            if in_use.as_ref().is_some_and(|job| job.origin != *origin(asset)) {
                warnings.warn("asset-name-taken", hash_name(name), || {
                    format!(
                        "{name}: another asset has this name, and is kept; \
                         unload the Packs that hold it first, or use another name"
                    )
                });
            }
            let preloading =
                || self.jobs.get(name)?.upgrade().filter(|it| it.origin == *origin(asset));
            let job = in_use.or_else(preloading).unwrap_or_else(|| Job::new(name, origin(asset)));
            self.jobs.insert(name.into(), Arc::downgrade(&job));
            jobs.insert(name, job);
        }
        jobs.into_values().collect()
    }

    fn hold(&mut self, job: &Arc<Job>) {
        let name = &job.name;
        let (_, holders) = self.held.entry(name.clone()).or_insert_with(|| (job.clone(), 0));
        *holders += 1;
        let (1, Ok(decoded)) = (*holders, job.outcome()) else { return };
        match &decoded.content {
            Content::Mesh(mesh) => {
                for (id, node) in node_ids(name, mesh) {
                    let slot = MeshSlot::Node { whole: mesh.clone(), node, built: OnceLock::new() };
                    self.meshes.0.entry(id).or_insert(slot);
                }
                self.meshes.0.insert(Mesh::named(name), MeshSlot::Whole(mesh.clone()));
            }
            Content::Font(font) => {
                self.fonts.insert(Font::named(name), font.clone());
            }
            Content::Shader(shader) => {
                self.shaders.insert(Shader::named(name), shader.clone());
            }
            Content::Sound(sound) => {
                self.sounds.insert(Sound::named(name), sound.clone());
            }
            Content::Image(_) | Content::Tiles(_) | Content::Scene(_) | Content::Data => {}
        }
        for (name, texture) in job.images() {
            self.named.entry(hash_name(name)).or_insert_with(|| name.into());
            let Some(texture) = texture else { continue };
            self.images.entry(Image::named(name)).or_insert_with(|| (texture.clone(), 0)).1 += 1;
        }
    }

    fn release(&mut self, name: &str) {
        let Place::Occupied(mut held) = self.held.entry(name.into()) else { return };
        held.get_mut().1 -= 1;
        if held.get().1 > 0 {
            return;
        }
        let (job, _) = held.remove();
        if let Ok(Decoded { content: Content::Mesh(mesh), .. }) = job.outcome() {
            for (id, _) in node_ids(name, mesh) {
                if matches!(self.meshes.0.get(&id), Some(MeshSlot::Node { .. })) {
                    self.meshes.0.remove(&id);
                }
            }
            self.meshes.0.remove(&Mesh::named(name));
        }
        for (name, _) in job.images().filter(|(_, texture)| texture.is_some()) {
            let id = Image::named(name);
            self.images.entry(id).and_modify(|(_, holders)| *holders -= 1);
            if matches!(self.images.get(&id), Some((_, 0))) {
                self.images.remove(&id);
            }
        }
        self.fonts.remove(&Font::named(name));
        self.shaders.remove(&Shader::named(name));
        self.sounds.remove(&Sound::named(name));
    }

    /// What the Manifest says of an asset whose file is held.
    fn entry(&self, asset: &Asset) -> Result<Entry> {
        let (file, node) = split(asset);
        let decoded = self.held[file].0.outcome().as_ref().map_err(Fault::clone)?;
        let (Some(node), Content::Mesh(whole)) = (node, &decoded.content) else {
            return Ok(decoded.entry.clone());
        };
        match self.mesh(Mesh::named(asset.name())) {
            Some(mesh) => Ok(mesh_entry(asset.name(), mesh)),
            None => Err(no_such_node(whole, node)),
        }
    }
}

/// The file or made asset that `asset` needs, and the node of it that it names.
fn split(asset: &Asset) -> (&str, Option<&str>) {
    match origin(asset) {
        Origin::File => Format::split_node(asset.name()),
        _ => (asset.name(), None),
    }
}

/// The id of each node that can be drawn alone: by its name, or as its NodeInfo gives it.
fn node_ids<'a>(file: &'a str, mesh: &'a MeshAsset) -> impl Iterator<Item = (Mesh, u32)> + 'a {
    let named = mesh.names.iter().map(move |&(_, node)| {
        (Mesh::named(&format!("{file}#{}", mesh.nodes[node as usize].name)), node)
    });
    named.chain(mesh.nodes.iter().zip(0..).filter_map(|(node, at)| Some((node.mesh?, at))))
}

fn no_such_node(mesh: &MeshAsset, wanted: &str) -> Fault {
    let names = || mesh.nodes.iter().map(|node| &node.name).filter(|name| !name.is_empty());
    if let Some(name) = names().find(|name| name.to_lowercase() == wanted.to_lowercase()) {
        let cause = format!("the node is named {name:?}, and letter case matters");
        return Fault::new(AssetErrorKind::WrongCase, cause);
    }
    let some: Vec<String> = names().take(8).map(|name| format!("{name:?}")).collect();
    let others = match names().count() {
        0 => "its nodes have no names".into(),
        1..=8 => format!("it has {}", some.join(", ")),
        count => format!("it has {} and {} more", some.join(", "), count - 8),
    };
    Fault::new(AssetErrorKind::NotFound, format!("the scene has no node {wanted:?}; {others}"))
}

fn report_flaws(
    name: &str,
    decoded: &Decoded,
    entries: &mut BTreeMap<String, Entry>,
    warnings: &mut Warnings,
) {
    for (place, fault) in &decoded.flaws.lost {
        let (key, error) = (format!("{name}#{place}"), fault.clone().at(place).in_asset(name));
        warnings.warn(Library::TEXTURE_FAILED, hash_name(&key), || error.to_string());
        entries.entry(key).or_insert(Entry::Failed(error));
    }
    decoded.flaws.told.iter().for_each(|warning| warnings.relay(warning));
    for flaw in &decoded.flaws.mended {
        let message = format!("{name}: {flaw}");
        warnings.warn("asset-flawed", hash_name(&message), || message);
    }
}
