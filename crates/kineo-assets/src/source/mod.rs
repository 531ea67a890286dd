//! Where asset files come from: a folder or a zip, which behave alike on every platform.

mod archive;
mod folder;
mod locate;
pub(crate) mod path;

use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kineo_core::AssetErrorKind;

use self::archive::Archive;
use self::folder::Folder;
use crate::fault::{Fault, MOST_BYTES, Result};

/// The files that Packs are loaded from. A clone is cheap, and reads the same files.
#[derive(Clone, Debug)]
pub struct Source(Arc<Store>);

#[derive(Debug)]
enum Store {
    /// With the folders in which assets were looked for.
    Empty(Vec<PathBuf>),
    Folder(Folder),
    Archive(Archive),
}

impl Source {
    /// No files at all.
    pub fn empty() -> Source {
        Source(Arc::new(Store::Empty(Vec::new())))
    }

    /// A folder or a zip file. No name, reference or symbolic link can lead out of it.
    pub fn open(path: &Path) -> std::result::Result<Source, String> {
        let store = if path.is_dir() {
            Folder::confined(path).map(Store::Folder).map_err(|error| error.to_string())
        } else if path.is_file() {
            Archive::open(path).map(Store::Archive)
        } else {
            Err("there is no such folder or zip file".into())
        };
        let named = |cause| format!("cannot open the assets in {}: {cause}", path.display());
        Ok(Source(Arc::new(store.map_err(named)?)))
    }

    /// The running game's `assets/` or `assets.zip`, beside its executable or else beside its
    /// `Cargo.toml`. Without either it is empty, and its errors say where it looked.
    pub fn find() -> std::result::Result<Source, String> {
        let executable = env::current_exe().ok();
        let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        Source::find_in(locate::homes(executable.as_deref(), package))
    }

    fn find_in(homes: Vec<PathBuf>) -> std::result::Result<Source, String> {
        let mut places =
            homes.iter().flat_map(|home| [home.join("assets"), home.join("assets.zip")]);
        match places
            .find(|place| if place.ends_with("assets") { place.is_dir() } else { place.is_file() })
        {
            Some(place) => Source::open(&place),
            None => Ok(Source(Arc::new(Store::Empty(homes)))),
        }
    }

    /// A folder that relative references may lead out of, for tools that are given one file.
    pub fn loose(folder: &Path) -> Source {
        Source(Arc::new(Store::Folder(Folder::loose(folder))))
    }

    /// The names of its files, sorted, except hidden ones. A loose folder could be anything, such
    /// as a home directory, so the folders in it are not searched.
    pub fn names(&self) -> Vec<String> {
        let mut names = match &*self.0 {
            Store::Empty(_) => Vec::new(),
            Store::Folder(folder) => folder.names(),
            Store::Archive(archive) => archive.names(),
        };
        names.sort_unstable();
        names
    }

    /// The contents of the file at `path`, which [`path::normal`] made.
    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>> {
        let bytes = match &*self.0 {
            Store::Folder(folder) => folder.read(path),
            _ if path::leaves(path) => Err(path::outside()),
            Store::Archive(archive) => archive.read(path),
            Store::Empty(homes) => Err(nowhere(homes)),
        }?;
        if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
            return Err(Fault::malformed("it is only a Git LFS pointer; run `git lfs pull`"));
        }
        Ok(bytes)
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

fn wrong_case(actual: &str) -> Fault {
    let cause = format!("the file is named {actual:?}, and letter case matters on every platform");
    Fault::new(AssetErrorKind::WrongCase, cause)
}

/// Reads a file that declares a length, having set aside `reserve` bytes for it.
fn read_within_limit(file: impl Read, length: u64, reserve: u64) -> Result<Vec<u8>> {
    if length > MOST_BYTES {
        return Err(Fault::past_limit("the file holds"));
    }
    let mut bytes = Vec::with_capacity(reserve.min(length) as usize);
    // The byte past its length lets a zip reach the end of the file, and so test its checksum.
    file.take(length + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > length {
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
