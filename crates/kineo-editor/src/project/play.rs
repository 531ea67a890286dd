//! Starts the game on the files as they stand, saved or not.
//!
//! It runs `kineo dev`, with their texts in a folder whose files stand in for the assets.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, thread};

use kineo_assets::Format;
use kineo_core::Config;
use kineo_core::game::program::Build;
use kineo_host::platform::output::{self, Kind};
use kineo_host::{DEV_VARIABLE, EDIT_VARIABLE, STAND_IN_VARIABLE, tooling};
use tempfile::TempDir;

use super::Project;

/// The game, in an editor that its own program has opened.
pub struct Game {
    pub build: Build,
    /// The `kineo` command.
    pub command: PathBuf,
    /// What it is run with.
    pub flags: Vec<std::ffi::OsString>,
}

impl Game {
    /// The scene files that it loads as it starts.
    pub fn first_scenes(&self, project: &Project) -> Vec<String> {
        let own =
            self.flags.iter().skip_while(|it| *it != "--").skip(1).map(|it| it.to_string_lossy());
        let mut all = tooling::first_assets(
            &self.build,
            &Config::default().with_assets(&project.files).with_args(own),
        );
        all.retain(|it| Format::of(it) == Format::Scene);
        all
    }
}

pub struct Play {
    child: Child,
    stand_ins: TempDir,
    /// An asset, and the file that is played in its place.
    in_place: Option<(String, PathBuf)>,
    /// The last line that it printed.
    last_line: Arc<Mutex<String>>,
}

impl Play {
    /// `files` are assets' names, with the texts that they are to have.
    pub fn start(
        game: &Game,
        files: &[(String, String)],
        in_place: Option<(String, PathBuf)>,
        context: egui::Context,
    ) -> Result<Play, String> {
        let fault = |error: io::Error| format!("the game cannot be started: {error}");
        let stand_ins = TempDir::with_prefix("kineo-play-").map_err(fault)?;
        write(&stand_ins, files)?;
        let mut command = Command::new(&game.command);
        command.arg("dev").args(&game.flags).env(STAND_IN_VARIABLE, stand_ins.path());
        command.env_remove(EDIT_VARIABLE).env_remove(DEV_VARIABLE);
        let mut child =
            command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(fault)?;
        let (stderr, last_line) =
            (child.stderr.take(), Arc::new(Mutex::new("Building the game".to_owned())));
        let shared = last_line.clone();
        thread::spawn(move || {
            for line in
                stderr.into_iter().flat_map(|it| BufReader::new(it).lines().map_while(Result::ok))
            {
                crate::log(&line);
                if !line.trim().is_empty() {
                    *shared.lock().unwrap_or_else(PoisonError::into_inner) = line;
                }
                context.request_repaint();
            }
            context.request_repaint_after(std::time::Duration::from_millis(100));
        });
        Ok(Play { child, stand_ins, in_place, last_line })
    }

    /// Has the running game reload a file that has been saved, under each name that it has there.
    pub fn follow_save(
        &self,
        path: &Path,
        name: Option<&str>,
        text: impl Fn() -> Option<String>,
    ) -> Result<(), String> {
        let replaced = self.in_place.as_ref().map(|it| (it.0.as_str(), it.1 == path));
        if let Some(name) = name.filter(|name| replaced.is_none_or(|it| it.0 != *name)) {
            _ = fs::remove_file(self.stand_ins.path().join(name));
        }
        let file = replaced.filter(|it| it.1).and_then(|it| Some((it.0.to_owned(), text()?)));
        write(&self.stand_ins, file.as_slice())
    }

    pub fn last_line(&self) -> String {
        self.last_line.lock().unwrap_or_else(PoisonError::into_inner).trim().into()
    }

    /// Once it has ended, whether that was in order.
    pub fn outcome(&mut self) -> Option<bool> {
        self.child.try_wait().ok()?.map(|status| status.success())
    }
}

fn write(folder: &TempDir, files: &[(String, String)]) -> Result<(), String> {
    files.iter().try_for_each(|(name, text)| {
        let path = folder.path().join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| error.to_string())?;
        output::write(&path, Kind::Scene, text.as_bytes()).map_err(|error| error.to_string())
    })
}

/// The game closes when `kineo dev` has gone.
impl Drop for Play {
    fn drop(&mut self) {
        _ = (self.child.kill(), self.child.wait());
    }
}
