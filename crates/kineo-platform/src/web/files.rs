//! The files that the page's query names, which it has fetched before the game starts.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use wasm_bindgen::prelude::wasm_bindgen;

use crate::files::{Entry, Kind};

#[wasm_bindgen(js_namespace = kineo)]
extern "C" {
    #[wasm_bindgen(js_name = fileBeside)]
    fn file_beside(name: &str) -> Option<Vec<u8>>;
}

/// A file that is open for reading.
#[derive(Debug)]
pub struct File(Cursor<Vec<u8>>);

impl File {
    /// One of those beside the page.
    pub fn open(path: &Path) -> io::Result<File> {
        let bytes = file_beside(&path.to_string_lossy()).ok_or(io::ErrorKind::NotFound)?;
        Ok(File(Cursor::new(bytes)))
    }

    /// Its length in bytes.
    pub fn length(&self) -> io::Result<Option<u64>> {
        Ok(Some(self.0.get_ref().len() as u64))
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

/// Whether there is such a file.
pub fn has_entry(path: &Path) -> bool {
    File::open(path).is_ok()
}

/// There are only ordinary files.
pub fn kind(path: &Path) -> Option<Kind> {
    has_entry(path).then_some(Kind::File)
}

/// Fails, as there are no folders.
pub fn list(_: &Path) -> io::Result<std::iter::Empty<Entry>> {
    Err(io::ErrorKind::Unsupported.into())
}

/// No file has a time.
pub fn modified(_: &Path) -> Option<SystemTime> {
    None
}

/// The path itself, as there are no links.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    Ok(path.into())
}
