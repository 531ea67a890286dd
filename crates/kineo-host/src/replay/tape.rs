//! Keeps the Inputs of a run as it goes, in the form of a replay's file.

use std::path::{Path, PathBuf};
use std::{io, mem};

use kineo_assets::{Files, Library};
use kineo_core::game::program::Program;
use kineo_core::input::change::{apply, between};
use kineo_core::{Input, Warnings};

use super::format::{Block, Ending, Frame, HASHING, Header, opening, pack, unpack};
use crate::error::Error;
use crate::platform::output::Kind;
use crate::platform::{RecordingFile, SpillFile, output};

/// The steps in a Block, and so the most that a killed process loses.
const BLOCK: usize = 32;

/// Past this many bytes a tape moves to a nameless file, so that memory stays flat.
const IN_MEMORY: usize = 1 << 20;

/// The hashing that one step pays for, about a quarter of a microsecond's worth. A Model of
/// twice as many words is hashed after every second step.
const WORDS_A_STEP: u64 = 128;

/// When the Model is next hashed.
struct Schedule {
    due: u64,
    last_words: u64,
}

pub struct Tape {
    store: SpillFile,
    /// Where each whole Block starts in `store`, and then where the next will.
    starts: Vec<u64>,
    /// The steps that do not fill a Block yet, and the last one's Input.
    block: Block,
    last: Input,
    /// The Block that was last read back, by its place, with the Inputs that it had then.
    unpacked: (usize, Vec<Input>),
    schedule: Option<Schedule>,
    /// The asset files that are on it, and the Library's revision when they were looked for.
    files: (Files, u64),
    edited: Option<u64>,
    /// The file of `--record`, until the first step replaces it.
    wanted: Option<PathBuf>,
    /// The file of `--record`, which is kept the same as `store`.
    copy: Option<(PathBuf, RecordingFile)>,
    /// Why that was given up.
    copy_fault: Option<Error>,
    /// Why `store` is of no use.
    fault: Option<String>,
}

impl Tape {
    /// If `header` has a hash, the Model goes on being hashed.
    pub fn new(header: Header) -> Tape {
        let mut tape = Tape {
            store: SpillFile::new(IN_MEMORY),
            starts: Vec::new(),
            block: Block::default(),
            last: Input::default(),
            unpacked: Default::default(),
            schedule: header.hash.map(|_| Schedule { due: 1, last_words: 0 }),
            files: Default::default(),
            edited: None,
            wanted: None,
            copy: None,
            copy_fault: None,
            fault: None,
        };
        tape.append(&[opening(), pack(&Frame::Header(header))].concat());
        tape
    }

    /// Keeps a file up to date from the first step on. A run that fails before that leaves it alone.
    pub fn copy_to(&mut self, path: &Path) {
        self.wanted = Some(path.into());
    }

    fn start_copy(&mut self) {
        let Some(path) = self.wanted.take() else { return };
        let opened = (self.read(0, self.end()).map_err(|cause| output::fault(&path, cause)))
            .and_then(|written| RecordingFile::create(&path, &written));
        match opened {
            Ok(file) => self.copy = Some((path, file)),
            Err(fault) => self.copy_fault = Some(fault),
        }
    }

    /// How many steps it holds.
    pub fn steps(&self) -> u64 {
        ((self.starts.len() - 1) * BLOCK + self.block.inputs.len()) as u64
    }

    fn end(&self) -> u64 {
        self.starts.last().copied().unwrap_or(0)
    }

    fn append(&mut self, bytes: &[u8]) {
        let at = self.end();
        if let Err(error) = self.store.write_at(at, bytes) {
            self.fault.get_or_insert(format!("the recording's temporary file failed: {error}"));
        }
        self.change_copy(|file| file.write_at(at, bytes));
        self.starts.push(at + bytes.len() as u64);
    }

    fn change_copy(&mut self, change: impl FnOnce(&mut RecordingFile) -> io::Result<()>) {
        if let Some((path, file)) = &mut self.copy
            && let Err(error) = change(file)
        {
            (self.copy_fault, self.copy) = (Some(output::fault(path, error)), None);
        }
    }

    fn read(&mut self, from: u64, to: u64) -> Result<Vec<u8>, String> {
        self.fault.clone().map_or(Ok(()), Err)?;
        let mut bytes = vec![0; (to - from) as usize];
        self.store.read_at(from, &mut bytes).map(|()| bytes).map_err(|error| error.to_string())
    }

    /// Adds a step, and gives its Input as it will be read back. That can differ from `input`, by
    /// the sign of a zero.
    pub fn add(&mut self, input: &Input) -> Input {
        self.start_copy();
        if self.block.inputs.len() == BLOCK {
            let block = mem::take(&mut self.block);
            self.append(&pack(&Frame::Block(block)));
            self.last = Input::default();
        }
        let changes = between(&self.last, input);
        apply(&mut self.last, &changes);
        self.block.inputs.push(changes);
        self.last.clone()
    }

    /// Notes what the last step has led to.
    pub fn note(&mut self, model: &dyn Program, library: &Library, warnings: &mut Warnings) {
        let (told, revision) = &mut self.files;
        for (path, sum) in library.files_since(revision) {
            if told.insert(path.clone(), sum).is_none() {
                self.block.files.insert(path.clone(), sum);
            }
        }
        let steps = self.steps();
        if let Some(schedule) = self.schedule.as_mut().filter(|it| it.due <= steps) {
            match model.digest(HASHING) {
                Ok(digest) => {
                    self.block.hashes.push((steps, digest.hash));
                    // One costly hash, as of a level that has just been loaded, is let off.
                    let words = mem::replace(&mut schedule.last_words, digest.words);
                    schedule.due = steps + words.min(digest.words).div_ceil(WORDS_A_STEP);
                }
                Err(cause) => {
                    self.schedule = None;
                    warn_unhashable(&cause, warnings);
                }
            }
        }
        if let Some(fault) = &self.copy_fault {
            warnings.warn("record-failed", 0, || format!("{fault}; the recording stops here"));
        }
    }

    /// Notes that the Model or the code was changed after this step, which no replay repeats.
    pub fn note_edit(&mut self, step: u64) {
        self.edited = Some(self.edited.map_or(step, |earlier| earlier.min(step)));
    }

    fn block_at(&mut self, index: usize) -> Result<Block, String> {
        let Some(&end) = self.starts.get(index + 1) else { return Ok(self.block.clone()) };
        match unpack(&mut &self.read(self.starts[index], end)?[..]) {
            Ok(Frame::Block(block)) => Ok(block),
            _ => Err("the recording's temporary file is damaged".into()),
        }
    }

    /// The Input of the step after the first `taken`, if it has that step.
    pub fn input_after(&mut self, taken: u64) -> Result<Option<Input>, String> {
        if taken >= self.steps() {
            return Ok(None);
        }
        let (index, within) = (taken as usize / BLOCK, taken as usize % BLOCK);
        if self.unpacked.0 != index || within >= self.unpacked.1.len() {
            self.unpacked = (index, self.block_at(index)?.inputs().collect());
        }
        Ok(self.unpacked.1.get(within).cloned())
    }

    /// Drops all but the first `steps`.
    pub fn truncate(&mut self, steps: u64) -> Result<(), String> {
        let index = steps.saturating_sub(1) as usize / BLOCK;
        self.block = self.block_at(index)?;
        self.block.inputs.truncate(steps as usize - index * BLOCK);
        self.block.hashes.retain(|(step, _)| *step <= steps);
        self.last = self.block.inputs().last().unwrap_or_default();
        self.starts.truncate(index + 1);
        let end = self.end();
        self.change_copy(|file| file.truncate(end));
        self.schedule.iter_mut().for_each(|schedule| schedule.due = steps + 1);
        (self.files, self.unpacked) = Default::default();
        self.edited = self.edited.filter(|edited| *edited <= steps);
        Ok(())
    }

    /// What a file needs after the whole Blocks. `model` is the one after the last step.
    fn tail(&self, model: Option<&dyn Program>, panic: Option<&str>) -> Vec<u8> {
        let digest =
            model.filter(|_| self.schedule.is_some()).and_then(|it| it.digest(HASHING).ok());
        let hash = digest.map(|digest| digest.hash);
        let ending = Ending { hash, panic: panic.map(Into::into), edited: self.edited };
        [pack(&Frame::Block(self.block.clone())), pack(&Frame::Ending(ending))].concat()
    }

    /// Writes the run so far.
    pub fn save(
        &mut self,
        path: &Path,
        model: Option<&dyn Program>,
        panic: Option<&str>,
    ) -> Result<(), Error> {
        let whole = self.read(0, self.end()).map_err(|cause| output::fault(path, cause))?;
        output::write(path, Kind::Replay, &[whole, self.tail(model, panic)].concat())
    }

    /// Ends the file that it has kept up to date, if any.
    pub fn finish(
        &mut self,
        model: Option<&dyn Program>,
        panic: Option<&str>,
    ) -> Result<(), Error> {
        self.start_copy();
        if self.copy.is_some() {
            let (at, tail) = (self.end(), self.tail(model, panic));
            self.change_copy(|file| file.write_at(at, &tail));
        }
        self.copy = None;
        self.copy_fault.take().map_or(Ok(()), Err)
    }
}

pub fn warn_unhashable(cause: &str, warnings: &mut Warnings) {
    warnings.warn("record-unchecked", 0, || {
        format!("the Model cannot be serialised, so its replay cannot be checked: {cause}")
    });
}
