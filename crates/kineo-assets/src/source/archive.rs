//! A zip of assets, which many threads unpack from at once.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use kineo_platform::files::File;
use zip::ZipArchive;
use zip::result::ZipError;

use super::spelling::{self, Spellings, composed};
use super::{not_found, path, read_within_limit, unreadable};
use crate::fault::{Fault, Result};
use crate::library::decode::lock;

#[derive(Debug)]
pub(super) struct Archive {
    pub path: PathBuf,
    length: u64,
    zip: ZipArchive<Reader>,
    /// The place of each file among the zip's entries, by every name that it goes by.
    files: BTreeMap<String, usize>,
    spellings: Spellings,
    listed: Vec<String>,
    /// Whether a name is in the code page of the computer that made it, which a zip does not name.
    has_code_page: bool,
}

impl Archive {
    pub fn open(file: &Path) -> std::result::Result<Archive, String> {
        let opened = File::open(file).map_err(|error| error.to_string())?;
        let length = opened.length().map_err(|error| error.to_string())?.unwrap_or(0);
        let reader = Reader::new(Place { file: Arc::new(Mutex::new(opened)), at: 0 });
        let zip = ZipArchive::new(reader)
            .map_err(|error| format!("it is not a valid zip file ({error})"))?;

        let mut stored = BTreeMap::new();
        for (index, name) in zip.file_names().enumerate() {
            let Some(name) = name.ok().filter(|name| !name.ends_with(['/', '\\'])) else {
                continue;
            };
            let name = path::normal(&name).ok().filter(|name| !path::leaves(name));
            stored.extend(name.map(|name| (name, index)));
        }
        let shown = stored.keys().filter(|name| !name.split('/').any(path::is_hidden));
        let shown: Vec<&str> = shown.map(String::as_str).collect();
        let roots = roots(&shown, &file.file_stem().unwrap_or_default().to_string_lossy());

        let mut files = BTreeMap::new();
        for root in &roots {
            for (name, &index) in &stored {
                if let Some(name) = name.strip_prefix(root) {
                    files.entry(name.to_owned()).or_insert(index);
                }
            }
        }
        let listed = shown.iter().filter_map(|name| name.strip_prefix(&roots[0]));
        let listed = listed.map(|name| composed(name).into_owned()).collect();
        let spellings = Spellings::new(files.keys().cloned());
        let has_code_page = zip.file_names_raw().any(|name| str::from_utf8(name).is_err());
        Ok(Archive { path: file.into(), length, zip, files, spellings, listed, has_code_page })
    }

    pub fn names(&self) -> Vec<String> {
        self.listed.clone()
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let index = match self.spellings.nearest(path) {
            Some(name) if spelling::is_same(name, path) => self.files[name],
            Some(name) => return Err(spelling::wrong_case(name)),
            None => {
                let mut fault = not_found(&self.path);
                if self.has_code_page && !path.is_ascii() {
                    fault.cause += ", some of whose names are not Unicode; zip it with UTF-8 names";
                }
                return Err(fault);
            }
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

/// The folders of a zip that may be the assets folder, each empty or with its last `/`. People zip
/// that folder, or the game's, as often as its contents. Files are listed from the first, and
/// looked for in each in turn, since one folder may as well be all the contents.
fn roots(names: &[&str], zip_stem: &str) -> Vec<String> {
    let holds_all = |folder: &str| names.iter().all(|name| name.starts_with(folder));
    let top = names.first().and_then(|name| name.split_once('/')).map(|(top, _)| top);
    let Some(top) = top.filter(|top| holds_all(&format!("{top}/"))) else {
        return vec![String::new(), "assets/".into()];
    };
    let (outer, inner) = (format!("{top}/"), format!("{top}/assets/"));
    if top == "assets" {
        vec![outer]
    } else if holds_all(&inner) {
        vec![inner, String::new()]
    } else if top.eq_ignore_ascii_case("assets") || spelling::is_same(top, zip_stem) {
        vec![outer, inner, String::new()]
    } else {
        vec![String::new(), outer, inner]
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
