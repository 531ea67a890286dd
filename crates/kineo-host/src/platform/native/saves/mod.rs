//! Keeps saves in a `folder` of files, which the `settler` makes outlast a power cut.

mod folder;
mod settler;

use std::ffi::OsStr;
use std::path::PathBuf;

use kineo_core::game::save::Encoded;
use kineo_core::{SaveError, Saves, Slot, Warnings};

use self::folder::Folder;
use self::settler::Settler;

/// Where the player's saves are for the game called `name`, if the system has a place for them.
pub fn players_folder(name: &OsStr) -> Option<PathBuf> {
    Some(directories::BaseDirs::new()?.data_dir().join("kineo").join(name))
}

/// Slots that outlast the process. Dropping it waits as [`SaveStore::wait`] does.
pub struct SaveStore {
    folder: Folder,
    settler: Settler,
}

impl SaveStore {
    /// The folder is made at the first write.
    pub fn new(path: PathBuf) -> SaveStore {
        let folder = Folder::new(path);
        SaveStore { settler: Settler::new(folder.clone()), folder }
    }

    pub fn read_all(&self) -> Result<Saves, SaveError> {
        self.folder.read_all()
    }

    pub fn read(&self, slot: &str) -> Slot {
        self.folder.read(slot)
    }

    /// Makes `saved` the slot's latest copy. Waiting for the disk is left to a job.
    pub fn write(&mut self, slot: &str, saved: &Encoded) -> Result<(), SaveError> {
        self.folder.write(slot, saved)?;
        self.settler.wake();
        Ok(())
    }

    /// Writes a copy that no later save replaces.
    pub fn keep(&self, slot: &str, saved: &Encoded) -> Result<(), SaveError> {
        self.folder.keep(slot, saved)
    }

    /// Waits until the disk itself has every save.
    pub fn wait(&mut self) {
        self.settler.wait();
    }

    /// Warns of what has gone wrong in the background since the last call.
    pub fn report(&self, warnings: &mut Warnings) {
        self.settler.report(warnings);
    }
}
