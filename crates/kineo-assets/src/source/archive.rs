//! A zip of assets, which many threads unpack from at once.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use zip::ZipArchive;
use zip::result::ZipError;

use super::{not_found, path, read_within_limit, spelling, unreadable};
use crate::decode::lock;
use crate::fault::{Fault, Result};

#[derive(Debug)]
pub(super) struct Archive {
    pub path: PathBuf,
    length: u64,
    zip: ZipArchive<Reader>,
    /// The place of each file among the zip's entries.
    files: BTreeMap<String, usize>,
}

impl Archive {
    pub fn open(file: &Path) -> std::result::Result<Archive, String> {
        let opened = File::open(file).map_err(|error| error.to_string())?;
        let length = opened.metadata().map_err(|error| error.to_string())?.len();
        let reader = Reader::new(Place { file: Arc::new(Mutex::new(opened)), at: 0 });
        let zip = ZipArchive::new(reader)
            .map_err(|error| format!("it is not a valid zip file ({error})"))?;

        let mut files = BTreeMap::new();
        for (index, name) in zip.file_names().enumerate() {
            let Some(name) = name.ok().filter(|name| !name.ends_with(['/', '\\'])) else {
                continue;
            };
            let name = path::normal(&name).ok();
            let name = name.filter(|name| !path::leaves(name) && !name.starts_with("__MACOSX/"));
            files.extend(name.map(|name| (name, index)));
        }
        // People zip the folder itself as often as its contents.
        if files.keys().all(|name| name.starts_with("assets/")) {
            files =
                files.into_iter().map(|(name, at)| (name["assets/".len()..].into(), at)).collect();
        }
        Ok(Archive { path: file.into(), length, zip, files })
    }

    pub fn names(&self) -> Vec<String> {
        let shown = |name: &&String| !name.split('/').any(|part| part.starts_with('.'));
        self.files.keys().filter(shown).cloned().collect()
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let Some(&index) = self.files.get(path) else {
            let actual = spelling::lookalike(path, self.files.keys());
            return Err(
                actual.map_or_else(|| not_found(&self.path), |it| spelling::fault(path, it))
            );
        };
        let mut zip = self.zip.clone();
        let file = zip.by_index(index).map_err(|error| match error {
            ZipError::Io(error) => unreadable(error),
            ZipError::InvalidArchive(_) => Fault::malformed(error.to_string()),
            _ => Fault::unsupported(format!("{error}; zip it with deflate and no password")),
        })?;
        let length = file.size();
        read_within_limit(file, length, self.length)
    }
}

/// A buffered [`Place`]; a clone starts with a buffer of its own.
#[derive(Debug)]
struct Reader(BufReader<Place>);

impl Reader {
    fn new(place: Place) -> Reader {
        Reader(BufReader::new(place))
    }
}

impl Clone for Reader {
    fn clone(&self) -> Reader {
        let Place { file, at } = self.0.get_ref();
        Reader::new(Place { file: file.clone(), at: at - self.0.buffer().len() as u64 })
    }
}

impl Read for Reader {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.0.stream_position()
    }
}

/// One reader's position in a file that is open only once.
#[derive(Debug)]
struct Place {
    file: Arc<Mutex<File>>,
    at: u64,
}

impl Read for Place {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(self.at))?;
        let count = file.read(bytes)?;
        self.at += count as u64;
        Ok(count)
    }
}

impl Seek for Place {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.at = match to {
            SeekFrom::Start(at) => at,
            SeekFrom::Current(by) => {
                self.at.checked_add_signed(by).ok_or(io::ErrorKind::InvalidInput)?
            }
            SeekFrom::End(_) => lock(&self.file).seek(to)?,
        };
        Ok(self.at)
    }
}
