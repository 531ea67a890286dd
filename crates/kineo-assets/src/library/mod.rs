//! Loads and unloads Packs.
//!
//! - Each asset is one `job`, in which `decode` calls the reader for its format.
//! - `held` keeps the results by id, with the meshes in a `mesh_table`; a new kind of asset is kept
//!   there. Each Load ends in a `report`.
//! - `reload` follows changed files, `restore` goes back to an earlier step, and `download` waits
//!   for files that are still arriving. Several Libraries can share a `cache`.
//! - `suggest`, `unknown` and `region` word the messages for misspelt names, assets that are not
//!   loaded and regions outside their image.

mod cache;
pub(crate) mod decode;
mod download;
mod held;
pub(crate) mod job;
pub(crate) mod mesh_table;
mod region;
mod reload;
mod report;
mod restore;
pub(crate) mod suggest;
mod unknown;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock, Weak};

use foldhash::{HashMap, HashSet};
use kineo_core::asset::split_node;
use kineo_core::game::command::{Origin, origin};
use kineo_core::scene::id::hash_name;
use kineo_core::{Aseprite, Asset, Font, Image, Manifest, Mesh, Shader, Sound, Warnings};
use kineo_platform::jobs::Background;

pub use self::cache::FileCache;
pub use self::region::region_fits;
pub use self::restore::Packs;
use crate::formats::font::FontFile;
use crate::formats::shader::ShaderFile;
use crate::formats::sound::SoundFile;
use crate::library::decode::{Decoder, Format};
use crate::library::job::{Job, finish, start};
use crate::library::mesh_table::{MeshSlot, MeshTable};
use crate::library::suggest::Listed;
use crate::mesh::MeshAsset;
use crate::mesh::builtin;
use crate::source::Source;
use crate::texture::Texture;

/// Loads Packs from a [`Source`]. An asset is decoded once, however many Packs hold it, and
/// dropped with the last of them.
pub struct Library {
    decoder: Arc<Decoder>,
    /// For Preloads, so that a Load does not stall behind one's large texture.
    background: Background,
    packs: BTreeMap<String, Pack>,
    preloads: BTreeMap<String, Pack>,
    /// The jobs of Commands that wait for downloads.
    awaited: Vec<Arc<Job>>,
    /// The jobs of all Packs, loaded or preloading, by their assets' names.
    jobs: HashMap<String, Weak<Job>>,
    /// The assets of the loaded Packs, with how many of those hold each.
    held: BTreeMap<String, (Arc<Job>, usize)>,
    meshes: MeshTable,
    /// With how many held assets have each: an image itself, and the maps that show it.
    images: HashMap<Image, (Arc<Texture>, usize)>,
    fonts: HashMap<Font, Arc<FontFile>>,
    shaders: HashMap<Shader, Arc<ShaderFile>>,
    lights: HashMap<kineo_core::BakedLight, Arc<crate::LightProbes>>,
    sounds: HashMap<Sound, Arc<SoundFile>>,
    /// How many loaded Packs hold each id that failed.
    failures: HashMap<u64, usize>,
    named: HashMap<u64, String>,
    /// The held Aseprite files with their names, by the images that stand for their unknown tags.
    unknown_tags: HashMap<u64, (String, Aseprite)>,
    /// The Source's files, once a message has needed them.
    listed: OnceLock<Listed>,

    cache: Option<FileCache>,
    fallback_mesh: Arc<MeshAsset>,
    revision: u64,
}

#[derive(Default)]
struct Pack {
    /// As the game listed them.
    asked: Arc<[Asset]>,
    jobs: Vec<Arc<Job>>,
    failures: Vec<u64>,
    /// The revision that its Load made.
    revision: u64,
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
            background: Background::new("kineo-preload"),
            packs: BTreeMap::new(),
            preloads: BTreeMap::new(),
            awaited: Vec::new(),
            jobs: HashMap::default(),
            held: BTreeMap::new(),
            meshes: MeshTable::default(),
            images: HashMap::default(),
            fonts: HashMap::default(),
            shaders: HashMap::default(),
            lights: HashMap::default(),
            sounds: HashMap::default(),
            failures: HashMap::default(),
            named: HashMap::default(),
            unknown_tags: HashMap::default(),
            listed: OnceLock::new(),

            cache: None,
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

        let (manifest, failures) = self.report(&assets, &jobs, warnings);
        failures.iter().for_each(|&id| *self.failures.entry(id).or_default() += 1);
        self.revision += 1;
        self.packs.insert(pack.into(), Pack { asked, jobs, failures, revision: self.revision });
        Some(manifest)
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
        for job in jobs.iter().filter(|job| !job.is_done() && self.source().downloads().is_none()) {
            start(job, &self.decoder, &self.background);
        }
        self.preloads.insert(pack.into(), Pack { asked: assets.into(), jobs, ..Pack::default() });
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

    /// The files, with their checksums, of the Packs that were loaded after the revision `seen`.
    /// That is then brought up to date.
    pub fn files_since(
        &self,
        seen: &mut u64,
    ) -> impl Iterator<Item = (&String, Option<u32>)> + use<'_> {
        let seen = std::mem::replace(seen, self.revision);
        let packs = (seen != self.revision).then(|| self.packs.values()).into_iter().flatten();
        let jobs = packs.filter(move |pack| pack.revision > seen).flat_map(|pack| &pack.jobs);
        jobs.flat_map(|job| job.files()).map(|(path, sum)| (path, *sum))
    }

    /// The name behind an id, if the Source lists it or a Load or Preload ever named it.
    pub fn name(&self, id: u64) -> Option<&str> {
        self.named.get(&id).map(String::as_str).or_else(|| self.listed().name(id))
    }

    fn listed(&self) -> &Listed {
        self.listed.get_or_init(|| Listed::new(self.source().names()))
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
            let needs = scenes.iter().flat_map(|job| job.needs().unwrap_or_default());
            let before = assets.len();
            assets.extend(
                needs
                    .filter(|it| !self.is_made(it) && listed.insert(it.to_string()))
                    .map(Asset::from),
            );
            if assets.len() == before {
                return (assets, jobs);
            }
            jobs = self.jobs_for(&assets, warnings);
        }
    }

    fn is_made(&self, name: &str) -> bool {
        self.held
            .get(name)
            .is_some_and(|(job, _)| !matches!(job.origin, Origin::File | Origin::Animated(_)))
    }

    /// Whether a loaded Pack holds a scene file of this name.
    pub fn is_scene(&self, name: &str) -> bool {
        self.held.get(name).is_some_and(|(job, _)| job.needs().is_some())
    }

    /// One job for each file or made asset that `assets` need, shared with other Packs.
    fn jobs_for(&mut self, assets: &[Asset], warnings: &mut Warnings) -> Vec<Arc<Job>> {
        let mut jobs: BTreeMap<&str, Arc<Job>> = BTreeMap::new();
        let (animated, plain): (Vec<_>, Vec<_>) =
            assets.iter().partition(|asset| matches!(origin(asset), Origin::Animated(_)));
        for asset in animated.into_iter().chain(plain) {
            let name = split(asset).0;
            for name in [asset.name(), name] {
                self.named.entry(hash_name(name)).or_insert_with(|| name.into());
            }
            let in_use = jobs.get(name).or(self.held.get(name).map(|(job, _)| job)).cloned();
            if in_use.as_ref().is_some_and(|job| !serves(&job.origin, origin(asset))) {
                warnings.warn("asset-name-taken", hash_name(name), || {
                    format!(
                        "{name}: another asset has this name, and is kept; \
                         unload the Packs that hold it first, or use another name"
                    )
                });
            }
            let preloading =
                || self.jobs.get(name)?.upgrade().filter(|it| it.origin == *origin(asset));
            let new = || match &self.cache {
                Some(cache) => cache.job(name, origin(asset)),
                None => Job::new(name, origin(asset)),
            };
            let job = in_use.or_else(preloading).unwrap_or_else(new);
            self.jobs.insert(name.into(), Arc::downgrade(&job));
            jobs.insert(name, job);
        }
        jobs.into_values().collect()
    }
}

/// A 3D model with more clips will do for one that is asked for by its name alone.
fn serves(held: &Origin, wanted: &Origin) -> bool {
    held == wanted || matches!((held, wanted), (Origin::Animated(_), Origin::File))
}

/// The file or made asset that `asset` needs, and the node of it that it names.
fn split(asset: &Asset) -> (&str, Option<&str>) {
    match origin(asset) {
        Origin::File | Origin::Animated(_) => split_node(asset.name()),
        _ => (asset.name(), None),
    }
}
