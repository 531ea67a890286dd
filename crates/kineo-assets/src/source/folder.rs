//! A folder of assets. Names are matched against its listings, never by the file system, which
//! on Windows and macOS would accept a wrong letter case.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use foldhash::HashMap;
use kineo_core::AssetErrorKind;
use kineo_platform::files::{self, Entry, File, Kind};

use super::spelling::{self, Spellings};
use super::{not_found, path, read_within_limit, unreadable};
use crate::fault::{Fault, Result};
use crate::library::decode::lock;

#[derive(Debug)]
pub(super) struct Folder {
    root: PathBuf,
    /// The root with its links followed, if nothing may leave it.
    fence: Option<PathBuf>,
    listings: Mutex<HashMap<PathBuf, Arc<Listing>>>,
}

#[derive(Debug)]
struct Listing {
    names: Spellings,
    /// When the folder had last changed.
    modified: Option<SystemTime>,
}

impl Folder {
    pub fn confined(root: &Path) -> io::Result<Folder> {
        files::list(root).map(drop)?;
        Ok(Folder { fence: Some(files::real_path(root)?), ..Folder::loose(root) })
    }

    pub fn loose(root: &Path) -> Folder {
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        let root = std::path::absolute(root).unwrap_or_else(|_| root.into());
        Folder { root, fence: None, listings: Mutex::default() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        // Each folder comes with the real paths of those above it, to catch a link back up.
        let mut folders = vec![(String::new(), Vec::from_iter(self.fence.clone()))];
        while let Some((prefix, above)) = folders.pop() {
            let folder = self.root.join(&prefix);
            let entries = files::list(&folder).into_iter().flatten();
            for Entry { name, is_file } in entries.filter(|it| !path::is_hidden(&it.name)) {
                if is_file {
                    names.push(format!("{prefix}{name}"));
                } else if let Ok(real) = self.follow(&folder.join(&name)) {
                    if files::kind(&real) == Some(Kind::File) {
                        names.push(format!("{prefix}{name}"));
                    } else if self.fence.is_some() && !above.contains(&real) {
                        folders.push((
                            format!("{prefix}{name}/"),
                            [above.clone(), vec![real]].concat(),
                        ));
                    }
                }
            }
        }
        names
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        if self.fence.is_some() && path::leaves(path) {
            return Err(path::outside());
        }
        let mut place = self.root.clone();
        let mut actual = Vec::new();
        for part in path.split('/') {
            let part = self.spelling(&place, part).ok_or_else(|| not_found(&self.root))?;
            place.push(&part);
            actual.push(part);
        }
        if !spelling::is_same(&actual.join("/"), path) {
            return Err(spelling::wrong_case(&actual.join("/")));
        }
        let place = self.follow(&place)?;
        // Opening a pipe or a device could block for ever.
        let kind = files::kind(&place);
        if kind != Some(Kind::File) {
            let what = if kind == Some(Kind::Folder) { "a folder" } else { "a pipe or a device" };
            return Err(Fault::new(AssetErrorKind::NotFound, format!("it is {what}, not a file")));
        }
        let file = File::open(&place).map_err(unreadable)?;
        let length = file.length().map_err(unreadable)?.unwrap_or(0);
        read_within_limit(file, length, length)
    }

    fn follow(&self, place: &Path) -> Result<PathBuf> {
        let real = files::real_path(place).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => not_found(&self.root),
            _ => unreadable(error),
        })?;
        if self.fence.as_ref().is_some_and(|fence| !real.starts_with(fence)) {
            return Err(path::outside().at("a symbolic link"));
        }
        Ok(real)
    }

    /// How `folder` spells `name`, which it may have as a lookalike.
    fn spelling(&self, folder: &Path, name: &str) -> Option<String> {
        let known = lock(&self.listings).get(folder).cloned();
        if name == ".." || known.as_ref().is_some_and(|listing| listing.names.contains(name)) {
            return Some(name.into());
        }
        // It is listed again only if it has changed, or each missing file would cost a listing.
        let modified = files::modified(folder);
        if let Some(listing) = known.filter(|listing| listing.modified == modified) {
            let found = listing.names.nearest(name);
            // A folder's time is too coarse to show every new file.
            if found.is_some() || !files::has_entry(&folder.join(name)) {
                return found.map(Into::into);
            }
        }
        let entries = match files::list(folder) {
            Ok(entries) => entries,
            // Its files may still be readable; if not, opening one gives the reason.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                return Some(name.into());
            }
            Err(_) => return None,
        };
        let names = Spellings::new(entries.map(|entry| entry.name));
        let found = names.nearest(name).map(Into::into);
        lock(&self.listings).insert(folder.into(), Arc::new(Listing { names, modified }));
        found
    }
}
