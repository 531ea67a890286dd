//! Carries out Saves and Restores: in memory, or in the platform's store, in one `format`.

pub mod format;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::mem;
use std::path::PathBuf;

use kineo_core::game::save;
use kineo_core::game::save::{Encoded, Outcomes, check_name, parts};
use kineo_core::scene::id::hash_name;
use kineo_core::{Input, SaveError, SaveErrorKind, Saves, Slot, Warnings};

use crate::platform::SaveStore;

enum Place {
    Memory(Saves),
    Disk(SaveStore),
    /// The player's saves have nowhere to go. To keep them in memory would hide that.
    Nowhere,
}

/// The saves of one run.
pub(crate) struct Store {
    place: Place,
    outcomes: Outcomes,
    /// The slots whose latest copy the code at hand has saved.
    own: BTreeSet<String>,
}

impl Store {
    /// Starts with these saves, and touches no file.
    pub fn in_memory(saves: Saves) -> Store {
        Store::at(Place::Memory(saves))
    }

    /// The folder is made at the first Save. Without one, every Save fails.
    pub fn on_disk(path: Option<PathBuf>) -> Store {
        Store::at(path.map(SaveStore::new).map_or(Place::Nowhere, Place::Disk))
    }

    fn at(place: Place) -> Store {
        Store { place, outcomes: Outcomes::default(), own: BTreeSet::new() }
    }

    /// One that writes to the same place on disk, and tells the game nothing of it.
    #[cfg(target_family = "wasm")]
    pub fn twin(&self) -> Store {
        let place = match &self.place {
            Place::Disk(disk) => Place::Disk(disk.clone()),
            _ => Place::Memory(Saves::default()),
        };
        Store { own: self.own.clone(), ..Store::at(place) }
    }

    /// One with the same saves and outcomes, which is only in memory.
    #[cfg(not(target_family = "wasm"))]
    pub fn fork(&self) -> Store {
        let place = Place::Memory(self.all(&mut Warnings::default()));
        Store { place, outcomes: self.outcomes.clone(), own: self.own.clone() }
    }

    /// Reads every slot.
    pub fn all(&self, warnings: &mut Warnings) -> Saves {
        let saves = match &self.place {
            Place::Memory(saves) => return saves.clone(),
            Place::Disk(disk) => disk.read_all(),
            Place::Nowhere => return Saves::default(),
        };
        let saves = saves.unwrap_or_else(|error| {
            warnings.warn("save-unreadable", 0, || format!("no save can be read: {error}"));
            Default::default()
        });
        saves.names().for_each(|name| warn_if_unreadable(name, saves.slot(name), warnings));
        saves
    }

    /// Notes that the game's code has been swapped, and may not read what it has saved so far.
    #[cfg(feature = "dev")]
    pub fn expect_other_types(&mut self) {
        self.own.clear();
    }

    pub fn save(&mut self, name: String, contents: &Slot, warnings: &mut Warnings) {
        let outcome = check_name(&name).and_then(|()| {
            let encoded = parts(contents).0.map_err(Clone::clone)?;
            if !self.own.contains(&name) {
                self.keep_if_unread(&name, contents, warnings)?;
            }
            self.write(&name, encoded)?;
            self.own.insert(name.clone());
            Ok(())
        });
        if let Err(error) = &outcome {
            warnings.warn("save-failed", hash_name(&name) ^ error.kind() as u64, || {
                format!("the slot {name:?} was not saved, and stays as it was: {error}")
            });
        }
        self.outcomes.saved.insert(name, outcome);
    }

    pub fn restore(&mut self, name: String, warnings: &mut Warnings) {
        let slot = self.read(&name, warnings);
        self.outcomes.restored.insert(name, slot);
    }

    /// Adds the outcomes since the last call to `input`. Any that a test has put there stay.
    pub fn deliver(&mut self, mut input: Input, warnings: &mut Warnings) -> Input {
        if let Place::Disk(disk) = &self.place {
            disk.report(warnings);
        }
        let Outcomes { saved, restored } = mem::take(&mut self.outcomes);
        for (name, outcome) in saved {
            if input.saved(&name).is_none() {
                input = input.with_saved(name, outcome);
            }
        }
        for (name, slot) in restored {
            if input.restored(&name).is_none() {
                input = input.with_restored(name, slot);
            }
        }
        input
    }

    /// Waits until the disk itself has every save.
    pub fn finish(&mut self, warnings: &mut Warnings) {
        if let Place::Disk(disk) = &mut self.place {
            disk.wait();
            disk.report(warnings);
        }
    }

    /// Puts the slot's latest whole copy out of the way of later saves, unless the game that is
    /// saving `new` reads all of it.
    fn keep_if_unread(
        &mut self,
        name: &str,
        new: &Slot,
        warnings: &mut Warnings,
    ) -> Result<(), SaveError> {
        let slot = self.read(name, &mut Warnings::default());
        let ((latest, previous), kept) = (parts(&slot), save::kept(&slot));
        let old = latest.ok().or(previous).filter(|old| !kept.contains(old));
        let old = old.map(|old| (old, save::fit(new, old)));
        let Some((old, fit @ (save::Fit::Changed | save::Fit::Unreadable))) = old else {
            return Ok(());
        };
        match &mut self.place {
            Place::Memory(saves) => {
                let slot = save::with_kept(slot.clone(), [old].into_iter().chain(kept).cloned());
                *saves = mem::take(saves).with_slot(name, slot);
            }
            Place::Disk(disk) => disk.keep(name, old)?,
            Place::Nowhere => {}
        }
        if fit == save::Fit::Unreadable {
            warnings.warn("save-set-aside", hash_name(name), || {
                format!(
                    "the slot {name:?} held a value that the type now saved there cannot read; \
                     Slot::kept has it. Raise the version when a saved type changes"
                )
            });
        }
        Ok(())
    }

    fn write(&mut self, name: &str, encoded: &Encoded) -> Result<(), SaveError> {
        match &mut self.place {
            Place::Memory(saves) => {
                let (latest, previous) = parts(saves.slot(name));
                let slot = save::slot(Ok(encoded.clone()), latest.ok().or(previous).cloned());
                let slot = save::with_kept(slot, save::kept(saves.slot(name)).iter().cloned());
                *saves = mem::take(saves).with_slot(name, slot);
            }
            Place::Disk(disk) => disk.write(name, encoded)?,
            Place::Nowhere => {
                let cause = "the user has no home folder; name one for saves with --saves";
                return Err(save::error(SaveErrorKind::Io, cause.into()));
            }
        }
        Ok(())
    }

    fn read(&self, name: &str, warnings: &mut Warnings) -> Slot {
        let slot = match (check_name(name), &self.place) {
            (Err(error), _) => save::slot(Err(error), None),
            (_, Place::Memory(saves)) => saves.slot(name).clone(),
            (_, Place::Disk(disk)) => disk.read(name),
            (_, Place::Nowhere) => Slot::default(),
        };
        warn_if_unreadable(name, &slot, warnings);
        slot
    }
}

fn warn_if_unreadable(name: &str, slot: &Slot, warnings: &mut Warnings) {
    if let (Err(error), previous) = parts(slot)
        && !slot.is_empty()
    {
        warnings.warn("save-unreadable", hash_name(name), || {
            let offer = previous.map_or("", |_| "; Slot::previous has the copy before it");
            format!("the slot {name:?} cannot be read: {error}{offer}")
        });
    }
}
