//! Keeps unsaved work in the user's data folder, where the next editor finds it.
//!
//! A draft is one line of JSON, its `Header`, and then the scene file's text. Each file also has a
//! lock there, so that no two editors share a draft.

use std::fs::{self, TryLockError};
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use kineo_core::scene::id::hash_name;
use serde::{Deserialize, Serialize};

use super::file::Sum;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    /// Its whole path.
    file: String,
    base: Sum,
}

#[derive(Debug, PartialEq)]
pub struct Draft {
    /// That of the file that the edits began from.
    pub base: Sum,
    pub text: String,
}

impl Draft {
    pub fn parse(contents: &str) -> Result<Draft, String> {
        let (header, text) = contents.split_once('\n').ok_or("it has no header")?;
        let Header { version, base, .. } =
            serde_json::from_str(header).map_err(|error| error.to_string())?;
        match version {
            VERSION => Ok(Draft { base, text: text.into() }),
            _ => Err(format!(
                "it is of version {version}, and only {VERSION} is known; update kineo"
            )),
        }
    }
}

/// Where drafts are kept by default.
pub fn users_folder() -> PathBuf {
    let data = directories::BaseDirs::new().map(|it| it.data_local_dir().to_owned());
    // No game's saves can have this name.
    data.unwrap_or_else(std::env::temp_dir).join("kineo").join("editor.drafts")
}

/// The files that a folder has drafts of.
pub fn drafted(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let files =
        paths.filter(|path| path.extension().is_some_and(|it| it == "draft")).filter_map(|path| {
            let line = io::BufReader::new(fs::File::open(path).ok()?).lines().next()?.ok()?;
            serde_json::from_str(&line).ok().map(|header: Header| header.file.into())
        });
    files.collect()
}

pub struct Recovery {
    pub path: PathBuf,
    file: String,
    _lock: Option<fs::File>,
    writing: Option<JoinHandle<io::Result<()>>>,
}

impl Recovery {
    /// Fails only if another editor has the file. A folder that cannot be written shows in [`Recovery::finish`].
    pub fn open(folder: &Path, file: &Path) -> Result<Recovery, String> {
        let (stem, file) =
            (file.file_stem().unwrap_or_default().to_string_lossy(), file.display().to_string());
        let path = folder.join(format!(
            "{}-{:016x}.draft",
            String::from_iter(stem.chars().take(40)),
            hash_name(&file)
        ));
        let lock = fs::create_dir_all(folder)
            .and_then(|()| fs::File::create(path.with_extension("lock")))
            .ok();
        match lock.as_ref().map(fs::File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => Err("it is open in another editor".into()),
            _ => Ok(Recovery { path, file, _lock: lock, writing: None }),
        }
    }

    pub fn read(&self) -> Result<Option<Draft>, String> {
        match fs::read_to_string(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            contents => Draft::parse(&contents.map_err(|error| error.to_string())?).map(Some),
        }
    }

    /// Moves a draft that cannot be used out of the way of later ones, and tells where it is.
    pub fn set_aside(&self) -> PathBuf {
        let names = (1..).map(|count| self.path.with_extension(format!("kept-{count}")));
        let free = names.into_iter().find(|path| !path.exists()).unwrap_or_default();
        fs::rename(&self.path, &free).map_or(self.path.clone(), |()| free)
    }

    pub fn is_writing(&self) -> bool {
        self.writing.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// Starts to write a draft, whole or not at all.
    pub fn keep(&mut self, Draft { base, text }: Draft) -> Result<(), String> {
        let earlier = self.finish();
        let (path, header) =
            (self.path.clone(), Header { version: VERSION, file: self.file.clone(), base });
        self.writing = Some(std::thread::spawn(move || {
            let mut file = tempfile::NamedTempFile::new_in(path.with_file_name("."))?;
            write!(file, "{}\n{text}", serde_json::to_string(&header)?)?;
            file.as_file().sync_all()?;
            file.persist(path).map(drop).map_err(|failure| failure.error)
        }));
        earlier
    }

    /// Waits for the last draft to be written.
    pub fn finish(&mut self) -> Result<(), String> {
        let written = self.writing.take().and_then(|thread| thread.join().ok()).unwrap_or(Ok(()));
        written.map_err(|error| {
            format!("unsaved work cannot be kept in {}: {error}", self.path.display())
        })
    }

    pub fn discard(&mut self) {
        _ = (self.finish(), fs::remove_file(&self.path));
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        _ = self.finish();
    }
}
