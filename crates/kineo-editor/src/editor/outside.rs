//! Follows the files on disk and the game's code, and plays the game.

use std::sync::mpsc::TryRecvError;
use std::time::{Duration, Instant};

use kineo_graph::editing::Types;
use kineo_host::DevMessage;
use kineo_host::tooling::GameLibrary;

use super::Editor;
use crate::panels::dialogs::Dialog;
use crate::project::play::Play;

/// How soon it looks again at files that are being written.
const SOON: Duration = Duration::from_millis(60);

impl Editor {
    /// Does what is due without any input.
    pub fn tend(&mut self) {
        self.hear_news();
        // An edit that is under way holds on to entities, which a reload may replace.
        let is_editing = self.level().is_some_and(|level| level.history.is_open());
        if let Some(is_changed) =
            self.watch.as_mut().filter(|_| !is_editing).and_then(|watch| watch.changes())
        {
            self.project.reload(&is_changed);
            self.assets.forget(&self.project, &is_changed);
            self.follow_files();
        }
        if self.watch.as_ref().is_some_and(|watch| watch.is_waiting()) {
            self.context.request_repaint_after(SOON);
        }
        if let Some(Ok(level)) = self.tabs.get_mut(self.current).map(|tab| &mut tab.file.level) {
            level.sync(&mut self.project);
        }
        for at in 0..self.tabs.len() {
            let wait = self.tabs[at].file.tend_draft(Instant::now());
            wait.iter().flatten().for_each(|wait| self.context.request_repaint_after(*wait));
            self.report(wait.map(drop));
        }
        if let Some((is_in_order, line)) =
            self.play.as_mut().and_then(|play| Some((play.outcome()?, play.last_line())))
        {
            self.play = None;
            self.report(if is_in_order {
                Ok(())
            } else {
                Err(format!("The game has ended: {line}"))
            });
            self.context.request_repaint();
        }
    }

    pub fn follow_files(&mut self) {
        self.tabs.iter_mut().for_each(|tab| tab.file.follow_disk(&mut self.project));
        self.context.request_repaint();
    }

    /// For when the editor ends with no chance to ask.
    pub fn keep_drafts(&mut self) {
        let faults = self.tabs.iter_mut().filter_map(|tab| tab.file.keep_draft().err());
        faults.for_each(|cause| crate::log(format_args!("error: {cause}")));
    }

    fn hear_news(&mut self) {
        while let Some(news) = self.news.as_ref().map(|news| news.try_recv()) {
            match news {
                Ok(DevMessage::Building) => self.say("Building the game's code"),
                Ok(DevMessage::Unchanged) => self.say(""),
                Ok(DevMessage::Failed(cause)) => {
                    self.say("");
                    self.build_fault = Some(cause);
                }
                Ok(DevMessage::Built { library, .. }) => {
                    self.build_fault =
                        GameLibrary::open(&library).and_then(|it| self.reload(&it)).err();
                    self.say(if self.build_fault.is_none() {
                        "The game's code is reloaded"
                    } else {
                        ""
                    });
                    crate::log(
                        self.build_fault.as_deref().unwrap_or("the game's code is reloaded"),
                    );
                }
                Err(end) => return self.is_done |= end == TryRecvError::Disconnected,
            }
        }
    }

    #[allow(unsafe_code, reason = "a library's code cannot be checked by the compiler")]
    fn reload(&mut self, library: &GameLibrary) -> Result<(), String> {
        // SAFETY: `reloadable!` gives the symbol this type.
        let (types, build): (Types, _) =
            (unsafe { library.call(b"kineo_types") }?, library.build()?);
        (types.check)()?;
        self.game.iter_mut().zip([build]).for_each(|(game, build)| game.build = build);
        self.project.set_types(types);
        self.assets.forget(&self.project, |_| false);
        // A file that the old code could not read may open now.
        self.follow_files();
        Ok(())
    }

    /// The open files that the game is to have. `start` is one that the current file stands in for.
    fn stand_ins(&self, start: Option<&str>) -> Vec<(String, String)> {
        let unsaved =
            self.tabs.iter().filter(|tab| tab.file.is_unsaved() || !tab.file.path().exists());
        let unsaved = unsaved.filter_map(|tab| tab.file.name.clone().zip(tab.file.text()));
        unsaved
            .chain(start.map(String::from).zip(self.tab().and_then(|tab| tab.file.text())))
            .collect()
    }

    /// Asks first if the game would not show the current file.
    pub(super) fn ask_to_play(&mut self) -> Result<(), String> {
        let game = self
            .game
            .as_ref()
            .ok_or("There is no game to play. Run `kineo edit` in a game's folder.")?;
        let name = self
            .tabs
            .get(self.current)
            .and_then(|tab| tab.file.name.as_deref())
            .unwrap_or_default();
        let starts = game.first_scenes(&self.project);
        let is_reached = self.level().is_none()
            || starts.iter().any(|start| start == name || self.project.needs(start, name));
        match starts.into_iter().next().filter(|_| !is_reached) {
            Some(start) => self.dialog = Some(Dialog::Play { start }),
            None => self.start_playing(None)?,
        }
        Ok(())
    }

    pub fn start_playing(&mut self, start: Option<String>) -> Result<(), String> {
        self.play = None;
        let (files, Some(game)) = (self.stand_ins(start.as_deref()), &self.game) else {
            return Ok(());
        };
        let in_place = start.zip(self.tab().map(|tab| tab.file.path().into()));
        self.play = Some(Play::start(game, &files, in_place, self.context.clone())?);
        Ok(())
    }

    /// Saves the current file, whatever is on disk.
    pub fn write(&mut self) -> Result<(), String> {
        let Some(file) = self.tabs.get_mut(self.current).map(|tab| &mut tab.file) else {
            return Ok(());
        };
        file.save().inspect_err(|_| self.closing = None)?;
        let (title, name) = (file.title(), file.name.clone());
        let sent = self
            .play
            .as_ref()
            .map_or(Ok(()), |play| play.follow_save(file.path(), name.as_deref(), || file.text()));
        self.project.reload(|changed| Some(changed) == name.as_deref());
        crate::log(format_args!("saved {title}"));
        self.say(format!("Saved {title}"));
        sent
    }
}
