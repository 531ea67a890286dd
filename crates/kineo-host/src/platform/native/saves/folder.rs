//! The files of the slots, and the order of changes that keeps each slot whole at every moment.
//!
//! | File | What it is |
//! |---|---|
//! | `SLOT.N.new` | A save that has not been settled. It counts once its checksum is right. |
//! | `SLOT.save` | The latest that was settled. |
//! | `SLOT.previous` | The one before. |
//! | `SLOT.N.damaged` | A `.save` that could not be read when a new one took its place. |
//! | `SLOT.N.kept` | A whole save that one of another version or type replaced. |
//!
//! A slot is its whole `.new` files from the highest N down, then `.save`, then `.previous`. So
//! [`Folder::write`] need only make one file, and outlasts the process without waiting for the
//! disk. [`Folder::settle`] does wait, and only then lets go of the older copies.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use kineo_core::asset::limit::{BYTES_LIMIT, MAX_BYTES};
use kineo_core::game::save;
use kineo_core::game::save::{Encoded, check_name};
use kineo_core::{SaveError, SaveErrorKind, Saves, Slot};

use crate::saves::format;

/// Held while files are listed, read, made or renamed, and never while the disk is waited for.
const FILES_LOCK: &str = ".files.lock";
/// Held for a whole settling, as two copies of a game may be running.
const SETTLING_LOCK: &str = ".settling.lock";

#[derive(Clone)]
pub struct Folder(PathBuf);

/// Each slot that has files.
type Listing = BTreeMap<String, Numbers>;

/// The numbers of a slot's `.new` and `.kept` files.
#[derive(Default)]
struct Numbers {
    fresh: BTreeSet<u64>,
    kept: BTreeSet<u64>,
}

/// What the player should hear of a settling.
pub enum Notice {
    SetAside { slot: String, fault: SaveError, kept: PathBuf },
    Failed(SaveError),
}

impl Folder {
    pub fn new(path: PathBuf) -> Folder {
        Folder(path)
    }

    pub fn read_all(&self) -> Result<Saves, SaveError> {
        let _lock = self.lock(FILES_LOCK);
        let add = |saves: Saves, (slot, numbers)| {
            let found = self.read_listed(String::as_str(&slot), &numbers);
            saves.with_slot(slot, found)
        };
        Ok(self.list()?.into_iter().fold(Saves::default(), add))
    }

    pub fn read(&self, slot: &str) -> Slot {
        let _lock = self.lock(FILES_LOCK);
        match self.numbers(slot) {
            Ok(numbers) => self.read_listed(slot, &numbers),
            Err(error) => save::slot(Err(error), None),
        }
    }

    fn read_listed(&self, slot: &str, numbers: &Numbers) -> Slot {
        let whole = |number: &u64, kind| load(&self.numbered(slot, *number, kind)).ok();
        let fresh = numbers.fresh.iter().rev().filter_map(|number| whole(number, "new"));
        let settled = ["save", "previous"].into_iter().map(|kind| load(&self.file(slot, kind)));
        let mut copies = fresh.map(Ok).chain(settled);
        let latest = copies.next().expect("the chain ends in two");
        let kept = numbers.kept.iter().rev().filter_map(|number| whole(number, "kept"));
        save::with_kept(save::slot(latest, copies.find_map(Result::ok)), kept)
    }

    pub fn write(&self, slot: &str, saved: &Encoded) -> Result<(), SaveError> {
        self.add_file(slot, saved, "new", |numbers| numbers.fresh).map(drop)
    }

    /// Writes a copy that no later save replaces, and waits for the disk.
    pub fn keep(&self, slot: &str, saved: &Encoded) -> Result<(), SaveError> {
        let (path, file) = self.add_file(slot, saved, "kept", |numbers| numbers.kept)?;
        file.sync_all().map_err(|error| refused(&path, &error))
    }

    /// Writes a file with the next number of its kind, which only this user may read.
    fn add_file(
        &self,
        slot: &str,
        saved: &Encoded,
        kind: &str,
        taken: fn(Numbers) -> BTreeSet<u64>,
    ) -> Result<(PathBuf, File), SaveError> {
        let bytes = format::pack(saved);
        if bytes.len() as u64 > MAX_BYTES {
            return Err(save::error(SaveErrorKind::Full, format!("it is past {BYTES_LIMIT}")));
        }
        fs::create_dir_all(&self.0).map_err(|error| refused(&self.0, &error))?;
        let _lock = self.lock(FILES_LOCK);
        let number = taken(self.numbers(slot)?).last().map_or(1, |last| last.saturating_add(1));
        let (path, mut options) = (self.numbered(slot, number, kind), File::options());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.write(true).create(true).truncate(true).open(&path);
        match file.and_then(|mut file| file.write_all(&bytes).map(|()| file)) {
            Ok(file) => Ok((path, file)),
            Err(error) => {
                let _ = fs::remove_file(&path);
                Err(refused(&path, &error))
            }
        }
    }

    /// Has the disk take every `.new` file, and gives each its lasting name.
    pub fn settle(&self, mut tell: impl FnMut(Notice)) {
        let _settling = self.lock(SETTLING_LOCK);
        // No write is under way while the lock is held, so a listed file that is torn stays so.
        let lock = self.lock(FILES_LOCK);
        let listing = self.list();
        drop(lock);
        let listing = listing.map_err(|error| tell(Notice::Failed(error))).unwrap_or_default();
        for (slot, numbers) in listing.iter().filter(|(_, numbers)| !numbers.fresh.is_empty()) {
            if let Err(error) = self.settle_slot(slot, &numbers.fresh, &mut tell) {
                tell(Notice::Failed(error));
            }
        }
    }

    fn settle_slot(
        &self,
        slot: &str,
        numbers: &BTreeSet<u64>,
        tell: &mut impl FnMut(Notice),
    ) -> Result<(), SaveError> {
        // Only the last two whole ones matter, so a game that saves at every step is kept up with.
        let (mut kept, mut spent) = (Vec::new(), Vec::new());
        for path in numbers.iter().rev().map(|number| self.numbered(slot, *number, "new")) {
            match (kept.len() < 2).then(|| load(&path)) {
                Some(Ok(_)) => kept.push(path),
                Some(Err(error)) if error.kind() == SaveErrorKind::Io => return Err(error),
                _ => spent.push(path),
            }
        }
        for path in &kept {
            let file = File::options().write(true).open(path);
            file.and_then(|file| file.sync_all()).map_err(|error| refused(path, &error))?;
        }
        self.sync();

        let (latest, previous) = (self.file(slot, "save"), self.file(slot, "previous"));
        let mut state = load(&latest).map(drop);
        // A rename over a file, or the removal of its last name, can wait long for the disk.
        // While it is still open here, that wait comes after the lock is let go.
        let _open =
            [&latest, &previous].map(|it| (cfg!(unix) && it.is_file()).then(|| File::open(it)));
        let lock = self.lock(FILES_LOCK);
        for path in &spent {
            fs::remove_file(path).map_err(|error| refused(path, &error))?;
        }
        for path in kept.iter().rev() {
            match std::mem::replace(&mut state, Ok(())) {
                Ok(()) => rename(&latest, &previous)?,
                Err(fault) if fault.kind() == SaveErrorKind::Empty => {}
                Err(fault) => {
                    let mut names = (1..).map(|number| self.numbered(slot, number, "damaged"));
                    let kept = names.find(|it| !it.exists()).expect("the numbers have no end");
                    rename(&latest, &kept)?;
                    tell(Notice::SetAside { slot: slot.into(), fault, kept });
                }
            }
            rename(path, &latest)?;
        }
        drop(lock);
        self.sync();
        Ok(())
    }

    fn file(&self, slot: &str, kind: &str) -> PathBuf {
        self.0.join(format!("{slot}.{kind}"))
    }

    fn numbered(&self, slot: &str, number: u64, kind: &str) -> PathBuf {
        self.0.join(format!("{slot}.{number}.{kind}"))
    }

    fn numbers(&self, slot: &str) -> Result<Numbers, SaveError> {
        Ok(self.list()?.remove(slot).unwrap_or_default())
    }

    fn list(&self) -> Result<Listing, SaveError> {
        let mut listing = Listing::new();
        let entries = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(listing),
            entries => entries.map_err(|error| refused(&self.0, &error))?,
        };
        for entry in entries {
            let name = entry.map_err(|error| refused(&self.0, &error))?.file_name();
            let parts: Vec<_> = name.to_str().unwrap_or_default().split('.').collect();
            let (slot, number, kind) = match parts[..] {
                [slot, kind @ ("save" | "previous")] => (slot, None, kind),
                [slot, number, kind @ ("new" | "kept")] if !number.starts_with(['0', '+']) => {
                    (slot, number.parse::<u64>().ok(), kind)
                }
                _ => continue,
            };
            if check_name(slot).is_ok() {
                let Numbers { fresh, kept } = listing.entry(slot.into()).or_default();
                if kind == "kept" { kept } else { fresh }.extend(number);
            }
        }
        Ok(listing)
    }

    /// Keeps other threads and processes out until it is dropped. A folder that is missing or
    /// read-only has nothing to guard.
    fn lock(&self, name: &str) -> Option<File> {
        let file = File::options().create(true).truncate(false).write(true).open(self.0.join(name));
        file.ok().filter(|file| file.lock().is_ok())
    }

    /// Has the disk take the files' names. Not every system can, or needs to.
    fn sync(&self) {
        let _ = File::open(&self.0).and_then(|folder| folder.sync_all());
    }
}

fn load(path: &Path) -> Result<Encoded, SaveError> {
    let fault = |(kind, cause)| save::error(kind, format!("{}: {cause}", path.display()));
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Err(SaveErrorKind::Empty.into()),
        Ok(metadata) if !metadata.is_file() || metadata.len() > MAX_BYTES => {
            Err(fault((SaveErrorKind::Damaged, format!("it is not a file within {BYTES_LIMIT}"))))
        }
        _ => format::unpack(&fs::read(path).map_err(|error| refused(path, &error))?).map_err(fault),
    }
}

fn rename(from: &Path, to: &Path) -> Result<(), SaveError> {
    fs::rename(from, to).map_err(|error| refused(to, &error))
}

fn refused(path: &Path, error: &io::Error) -> SaveError {
    let (kind, advice) = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            (SaveErrorKind::Full, "; make room on that disk")
        }
        _ => (SaveErrorKind::Io, ""),
    };
    save::error(kind, format!("{}: {error}{advice}", path.display()))
}
