//! Where asset files come from: a folder, a zip or downloads, which all behave alike.

mod archive;
mod folder;
pub(crate) mod path;
mod remote;
pub(crate) mod spelling;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use kineo_core::AssetErrorKind;
use kineo_core::asset::limit::MAX_BYTES;
use kineo_platform::files::{self, File, Kind};

use self::archive::Archive;
use self::folder::Folder;
pub use self::remote::Downloads;
use self::remote::Remote;
use crate::fault::{Fault, Result};
use crate::library::decode::lock;

/// The files that Packs are loaded from. A clone is cheap, and reads the same files.
#[derive(Clone, Debug)]
pub struct Source {
    store: Arc<Store>,
    /// Its files are read in place of those of the same names.
    stand_ins: Option<Arc<Source>>,
    /// What has been read through it, if that is being noted.
    noted: Option<Arc<Mutex<Noted>>>,
    /// All that it and its clones have ever been asked to read.
    asked: Arc<Mutex<BTreeSet<String>>>,
}

/// Files by name, each with a checksum of its contents, or `None` if it could not be read.
pub type Files = BTreeMap<String, Option<u32>>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Noted {
    pub files: Files,
    /// Those that could not be read only because they have yet to arrive.
    pub awaited: Vec<String>,
}

impl From<Store> for Source {
    fn from(store: Store) -> Source {
        Source { store: Arc::new(store), stand_ins: None, noted: None, asked: Arc::default() }
    }
}

#[derive(Debug)]
enum Store {
    /// With the folders in which assets were looked for.
    Empty(Vec<PathBuf>),
    Folder(Folder),
    Archive(Archive),
    Remote(Remote),
}

impl Source {
    /// No files at all.
    pub fn empty() -> Source {
        Store::Empty(Vec::new()).into()
    }

    /// A folder or a zip file. No name, reference or symbolic link can lead out of it.
    pub fn open(path: &Path) -> std::result::Result<Source, String> {
        let store = match files::kind(path) {
            Some(Kind::Folder) => {
                Folder::confined(path).map(Store::Folder).map_err(|error| error.to_string())
            }
            Some(Kind::File) => Archive::open(path).map(Store::Archive),
            _ => Err("there is no such folder or zip file".into()),
        };
        let named = |cause| format!("cannot open the assets in {}: {cause}", path.display());
        Ok(store.map_err(named)?.into())
    }

    /// The running game's `assets/` or `assets.zip`, beside its executable or else beside its
    /// `Cargo.toml`. Without either it is empty, and its errors say where it looked.
    pub fn find() -> std::result::Result<Source, String> {
        Source::find_in(files::asset_homes())
    }

    fn find_in(homes: Vec<PathBuf>) -> std::result::Result<Source, String> {
        let mut places = homes.iter().flat_map(|home| {
            [(home.join("assets"), Kind::Folder), (home.join("assets.zip"), Kind::File)]
        });
        match places.find(|(place, kind)| files::kind(place) == Some(*kind)) {
            Some((place, _)) => Source::open(&place),
            None => Ok(Store::Empty(homes).into()),
        }
    }

    /// A folder that relative references may lead out of, for tools that are given one file.
    pub fn loose(folder: &Path) -> Source {
        Store::Folder(Folder::loose(folder)).into()
    }

    /// Reads the files of a folder in place of its own of the same names, as the editor's Play needs.
    pub fn with_stand_ins(self, folder: &Path) -> std::result::Result<Source, String> {
        Ok(Source { stand_ins: Some(Source::open(folder)?.into()), ..self })
    }

    /// That folder.
    pub fn stand_ins(&self) -> Option<&Path> {
        self.stand_ins.as_ref()?.folder()
    }

    /// Files that arrive while the game runs. Ask [`Library::is_ready_for`](crate::Library) before
    /// each Load from it.
    pub fn remote(downloads: Box<dyn Downloads>) -> Source {
        Store::Remote(Remote::new(downloads)).into()
    }

    /// Whether no file has yet to arrive.
    pub fn is_complete(&self) -> bool {
        self.downloads().is_none_or(Downloads::is_complete)
    }

    pub(crate) fn downloads(&self) -> Option<&dyn Downloads> {
        if let Store::Remote(remote) = &*self.store { Some(&*remote.downloads) } else { None }
    }

    /// The names of its files, sorted, except hidden ones and the likes of `Thumbs.db`. A loose
    /// folder could be anything, such as a home directory, so the folders in it are not searched.
    pub fn names(&self) -> Vec<String> {
        let mut names = match &*self.store {
            Store::Empty(_) => Vec::new(),
            Store::Folder(folder) => folder.names(),
            Store::Archive(archive) => archive.names(),
            Store::Remote(remote) => {
                let mut names = remote.downloads.names();
                names.retain(|name| !name.split('/').any(path::is_hidden));
                names
            }
        };
        names.extend(self.stand_ins.iter().flat_map(|it| it.names()));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The names of the files beside a folder that is called `assets`, for messages.
    pub(crate) fn names_outside(&self) -> Vec<String> {
        let home = self.folder().filter(|root| root.ends_with("assets")).and_then(Path::parent);
        let entries = home.and_then(|home| files::list(home).ok()).into_iter().flatten();
        entries.filter(|entry| entry.is_file).map(|entry| entry.name).collect()
    }

    /// The folder that it reads, if it is one.
    pub fn folder(&self) -> Option<&Path> {
        if let Store::Folder(folder) = &*self.store { Some(folder.root()) } else { None }
    }

    /// The files on disk that it has read, or tried to.
    pub fn files_read(&self) -> Vec<PathBuf> {
        match &*self.store {
            Store::Empty(_) | Store::Remote(_) => Vec::new(),
            Store::Folder(it) => {
                lock(&self.asked).iter().map(|name| it.root().join(name)).collect()
            }
            Store::Archive(archive) => vec![archive.path.clone()],
        }
    }

    /// The same files, with a fresh note of which are read.
    pub(crate) fn noting(&self) -> Source {
        Source { noted: Some(Arc::default()), ..self.clone() }
    }

    /// Counts a file as read.
    pub(crate) fn note(&self, path: &str, sum: Option<u32>) {
        if let Some(noted) = &self.noted {
            lock(noted).files.insert(path.into(), sum);
        }
    }

    pub(crate) fn noted(&self) -> Noted {
        self.noted.as_deref().map(|noted| lock(noted).clone()).unwrap_or_default()
    }

    /// The contents of the file of one of its [`Source::names`], for tools.
    pub fn file(&self, name: &str) -> std::result::Result<Vec<u8>, String> {
        self.read(name).map_err(|fault| fault.cause)
    }

    /// The contents of the file at `path`, which [`path::normal`] made.
    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.read_with_sum(path).map(|(bytes, _)| bytes)
    }

    pub(crate) fn read_with_sum(&self, path: &str) -> Result<(Vec<u8>, u32)> {
        let read = self.contents(path).map(|bytes| {
            let sum = crc32fast::hash(&bytes);
            (bytes, sum)
        });
        self.note(path, read.as_ref().ok().map(|(_, sum)| *sum));
        read
    }

    fn contents(&self, path: &str) -> Result<Vec<u8>> {
        lock(&self.asked).insert(path.into());
        if let Some(Ok(bytes)) = self.stand_ins.as_ref().map(|it| it.contents(path)) {
            return Ok(bytes);
        }
        let bytes = match &*self.store {
            Store::Folder(folder) => folder.read(path),
            _ if path::leaves(path) => Err(path::outside()),
            Store::Archive(archive) => archive.read(path),
            Store::Remote(remote) => self.download(remote, path),
            Store::Empty(homes) => Err(nowhere(homes)),
        }?;
        if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
            return Err(Fault::malformed("it is only a Git LFS pointer; run `git lfs pull`"));
        }
        Ok(bytes)
    }

    fn download(&self, remote: &Remote, path: &str) -> Result<Vec<u8>> {
        let name = remote.name(path)?;
        if remote.downloads.request(name) {
            return Ok(remote.downloads.contents(name));
        }
        self.noted.iter().for_each(|noted| lock(noted).awaited.push(name.into()));
        Err(unreadable("it has not been downloaded yet"))
    }
}

fn nowhere(homes: &[PathBuf]) -> Fault {
    let homes: Vec<String> = homes.iter().map(|home| home.display().to_string()).collect();
    let cause = match homes.is_empty() {
        true => "no such file: no assets folder was given".into(),
        false => {
            format!("no such file: there is no assets/ or assets.zip in {}", homes.join(" or "))
        }
    };
    Fault::new(AssetErrorKind::NotFound, cause)
}

fn not_found(place: &Path) -> Fault {
    Fault::new(AssetErrorKind::NotFound, format!("no such file in {}", place.display()))
}

/// The contents of a file or a pipe that is no asset, within the limit on any file.
pub fn read_file(path: &Path) -> std::result::Result<Vec<u8>, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    let length = file.length().map_err(|error| error.to_string())?;
    read_within_limit(file, length.unwrap_or(MAX_BYTES), length.unwrap_or(0))
        .map_err(|fault| fault.cause)
}

/// Reads a file that declares a length, having set aside `reserve` bytes for it.
fn read_within_limit(file: impl Read, length: u64, reserve: u64) -> Result<Vec<u8>> {
    if length > MAX_BYTES {
        return Err(Fault::past_limit("the file holds"));
    }
    let mut bytes = Vec::with_capacity(reserve.min(length) as usize);
    // The byte past its length lets a zip reach the end of the file, and so test its checksum.
    file.take(length + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Fault::past_limit("the file holds"));
    } else if bytes.len() as u64 > length {
        return Err(unreadable(format!("it is longer than the {length} bytes that it declares")));
    }
    Ok(bytes)
}

fn unreadable(error: impl std::fmt::Display) -> Fault {
    Fault::new(AssetErrorKind::Unreadable, format!("cannot read the file: {error}"))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_first_home_with_assets_is_used() {
        let root = tempfile::tempdir().unwrap();
        let homes = ["bare", "first", "second"].map(|home| root.path().join(home));
        for home in &homes[1..] {
            fs::create_dir_all(home.join("assets")).unwrap();
            fs::write(home.join("assets").join(home.file_name().unwrap()), "").unwrap();
        }
        assert_eq!(Source::find_in(homes.into()).unwrap().names(), ["first"]);
    }

    #[test]
    fn without_assets_an_error_says_where_they_were_looked_for() {
        let source = Source::find_in(vec!["here".into(), "there".into()]).unwrap();
        let fault = source.read("fox.glb").unwrap_err();
        assert_eq!(fault.cause, "no such file: there is no assets/ or assets.zip in here or there");
    }
}
