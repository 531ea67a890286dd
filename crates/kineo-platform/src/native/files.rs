//! The system's file system.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::files::{Entry, Kind};

/// A file that is open for reading.
#[derive(Debug)]
pub struct File(fs::File);

impl File {
    /// Follows links.
    pub fn open(path: &Path) -> io::Result<File> {
        fs::File::open(path).map(File)
    }

    /// Its length in bytes, or `None` if it is not an ordinary file.
    pub fn length(&self) -> io::Result<Option<u64>> {
        self.0.metadata().map(|about| about.is_file().then_some(about.len()))
    }
}

impl Read for File {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// What `path` leads to through its links, or `None` if it leads nowhere.
pub fn kind(path: &Path) -> Option<Kind> {
    Some(match fs::metadata(path).ok()? {
        about if about.is_file() => Kind::File,
        about if about.is_dir() => Kind::Folder,
        _ => Kind::Special,
    })
}

/// Whether anything has this name, even a broken link.
pub fn has_entry(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

/// When a file or a folder last changed, if that is known.
pub fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|about| about.modified()).ok()
}

/// The absolute form of `path`, with its links followed.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path)
}

/// The entries of a folder whose names are Unicode, in no particular order.
pub fn list(folder: &Path) -> io::Result<impl Iterator<Item = Entry> + use<>> {
    Ok(fs::read_dir(folder)?.flatten().filter_map(|entry| {
        let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        Some(Entry { name: entry.file_name().into_string().ok()?, is_file })
    }))
}
