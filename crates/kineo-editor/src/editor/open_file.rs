//! A file that is open: saves it, follows it on disk, and keeps a draft of what is unsaved.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::document::file::File;
use crate::document::recovery::{Draft, Recovery};
use crate::level::{Broken, EMPTY, Level};
use crate::project::Project;

/// A draft costs more for a larger file, and so waits this long for each entity for a pause in the edits.
const PAUSE: Duration = Duration::from_micros(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// It waits for no more than this many pauses.
const PATIENCE: u32 = 10;

/// What the user should know of a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Restored,
    ChangedOnDisk,
    Other(String),
}

pub struct OpenFile {
    /// As an asset.
    pub name: Option<String>,
    pub level: Result<Level, Broken>,
    pub notice: Option<Notice>,
    file: File,
    recovery: Recovery,
    seed: u64,
    /// The states of the history that the file has, and that the draft or else the file has.
    saved: Option<u64>,
    kept: u64,
    /// A state that is not kept yet, when it was reached, and when the last kept one was left.
    waiting: Option<(u64, Instant, Instant)>,
}

/// One name for a file, however it was typed and whether or not it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or(path.into());
    let real = path
        .ancestors()
        .find_map(|it| Some((it.canonicalize().ok()?, path.strip_prefix(it).ok()?)));
    real.map_or(path.clone(), |(real, rest)| real.iter().chain(rest).collect())
}

impl OpenFile {
    pub fn open(
        path: PathBuf,
        drafts: &Path,
        project: &mut Project,
        seed: u64,
    ) -> Result<OpenFile, String> {
        let (recovery, name, level) =
            (Recovery::open(drafts, &path)?, project.name_of(&path), Err(Broken::default()));
        let mut open = OpenFile {
            name,
            level,
            notice: None,
            file: File::at(path),
            recovery,
            seed,
            saved: None,
            kept: 0,
            waiting: None,
        };
        if let Err(broken) = open.read(project) {
            open.level = Err(broken);
        }
        let restored = open
            .recovery
            .read()
            .and_then(|draft| draft.map_or(Ok(()), |it| open.restore(it, project)));
        if let Err(cause) = restored {
            let place = open.recovery.set_aside();
            open.notice = Some(Notice::Other(format!(
                "Unsaved work of an earlier run cannot be opened ({cause}). It is in {}.",
                place.display()
            )));
        }
        Ok(open)
    }

    /// Takes the file's text, as an edit that can be undone.
    fn read(&mut self, project: &mut Project) -> Result<(), Broken> {
        let place = |broken: Broken| {
            broken.in_file(&self.name.clone().unwrap_or(self.file.path.display().to_string()))
        };
        let (file, text) =
            self.file.read().map_err(|message| place(Broken { message, ..Broken::default() }))?;
        let text =
            text.as_deref().filter(|it| !it.is_empty() || self.level.is_ok()).unwrap_or(EMPTY);
        match &mut self.level {
            Ok(level) if level.tree.text() == text => {}
            Ok(level) => level.replace(text, project).map_err(place)?,
            Err(_) => self.level = Ok(Level::open(text, project, self.seed).map_err(place)?),
        }
        (self.file, self.saved, self.notice) = (file, Some(self.state()), None);
        Ok(())
    }

    fn restore(
        &mut self,
        Draft { base, text }: Draft,
        project: &mut Project,
    ) -> Result<(), String> {
        match &mut self.level {
            // The editor was stopped between a save and the end of its draft.
            Ok(level) if level.tree.text() == text => {
                self.recovery.discard();
                return Ok(());
            }
            Ok(level) => level.replace(&text, project).map_err(|it| it.message)?,
            Err(_) => {
                self.level = Ok(Level::open(&text, project, self.seed).map_err(|it| it.message)?)
            }
        }
        (self.file.base, self.kept, self.notice) = (base, self.state(), Some(Notice::Restored));
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn title(&self) -> String {
        let name = self.path().file_name().unwrap_or_default().to_string_lossy();
        format!("{name}{}", if self.is_unsaved() { " *" } else { "" })
    }

    fn state(&self) -> u64 {
        self.level.as_ref().map_or(0, |level| level.history.state())
    }

    pub fn is_unsaved(&self) -> bool {
        self.level.is_ok() && self.saved != Some(self.state())
    }

    pub fn text(&self) -> Option<String> {
        self.level.as_ref().ok().map(|level| level.tree.text())
    }

    /// Whether a save would lose what another program has written.
    pub fn has_changed_on_disk(&self) -> bool {
        self.file.has_changed()
    }

    pub fn save(&mut self) -> Result<(), String> {
        let level = self.level.as_mut().map_err(|broken| broken.message.clone())?;
        level.commit();
        let text = level.tree.text();
        // An older draft would pass for unsaved work, if the editor were stopped before it is gone.
        _ = self.keep_draft();
        self.file.write(text)?;
        (self.saved, self.notice) = (Some(self.state()), None);
        self.discard_draft();
        Ok(())
    }

    pub fn revert(&mut self, project: &mut Project) -> Result<(), String> {
        self.read(project).map_err(|broken| broken.message)
    }

    /// Takes what another program has written, unless that would put unsaved work aside.
    pub fn follow_disk(&mut self, project: &mut Project) {
        if self.level.is_ok() && !self.file.has_changed() {
            return;
        }
        if self.is_unsaved() {
            self.notice = self.notice.take().or(Some(Notice::ChangedOnDisk));
        } else if let Err(broken) = self.read(project) {
            match self.level {
                Ok(_) => {
                    self.notice = Some(Notice::Other(format!(
                        "The file on disk has changed, and is broken: {}",
                        broken.message
                    )))
                }
                Err(_) => self.level = Err(broken),
            }
        }
    }

    pub fn discard_draft(&mut self) {
        self.recovery.discard();
        (self.kept, self.waiting) = (self.state(), None);
    }

    /// Starts a draft if one is due. Gives the time until it should be called again, if it should.
    pub fn tend_draft(&mut self, now: Instant) -> Result<Option<Duration>, String> {
        let (state, Ok(level)) = (self.state(), &self.level) else { return Ok(None) };
        if state == self.kept || level.history.is_open() || self.recovery.is_writing() {
            let is_busy = self.recovery.is_writing();
            return if is_busy {
                Ok(Some(PAUSE * 2000))
            } else {
                self.recovery.finish().map(|()| None)
            };
        }
        let (waited_for, reached, left) = self.waiting.get_or_insert((state, now, now));
        if std::mem::replace(waited_for, state) != state {
            *reached = now;
        }
        let pause = LONGEST_PAUSE.min(PAUSE * level.tree.len() as u32);
        match (*reached + pause).min(*left + pause * PATIENCE).checked_duration_since(now) {
            Some(wait) if !wait.is_zero() => Ok(Some(wait)),
            _ => self.start_draft().map(|()| Some(PAUSE * 2000)),
        }
    }

    fn start_draft(&mut self) -> Result<(), String> {
        (self.kept, self.waiting) = (self.state(), None);
        match self.is_unsaved().then(|| self.text()).flatten() {
            Some(text) => self.recovery.keep(Draft { base: self.file.base, text }),
            None => {
                self.recovery.discard();
                Ok(())
            }
        }
    }

    /// Returns once the draft is up to date.
    pub fn keep_draft(&mut self) -> Result<(), String> {
        if self.state() != self.kept {
            _ = self.start_draft();
        }
        self.recovery.finish()
    }
}
