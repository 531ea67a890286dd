//! Writes a run's results: whole, or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::error::{Error, ErrorKind};

pub fn fault(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Output, format!("{}: cannot be written: {cause}", path.display()))
}

/// Finds the usual slips before a run, rather than after it.
pub fn check(path: &Path) -> Result<(), Error> {
    match path.parent() {
        _ if path.is_dir() => Err(fault(path, "it is a folder")),
        Some(folder) if folder != "" && !folder.is_dir() => {
            Err(fault(path, format_args!("there is no folder {}", folder.display())))
        }
        // A pipe or a device is written in place.
        _ if path.exists() && !path.is_file() => Ok(()),
        _ => tempfile::tempfile_in(resolved(path).with_file_name("."))
            .map(drop)
            .map_err(|error| fault(path, error)),
    }
}

/// Writes to a temporary name beside `path`, and renames.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    replace(path, bytes).map_err(|error| fault(path, error))
}

/// The file that a link leads to.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming would put a file in the place of a pipe or a device, or of a link to the real file.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }
    let path = resolved(path);
    static WRITES: AtomicU32 = AtomicU32::new(0);
    let temporary = path.with_file_name(format!(
        ".kineo-{}-{}.tmp",
        std::process::id(),
        WRITES.fetch_add(1, Ordering::Relaxed)
    ));
    let written = File::create(&temporary)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    written
        .and_then(|()| fs::rename(&temporary, &path))
        .inspect_err(|_| drop(fs::remove_file(&temporary)))
}
