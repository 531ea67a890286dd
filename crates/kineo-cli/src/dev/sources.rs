//! Watches the files that a game is built from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant, SystemTime};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// An editor's save is several events, this close together.
const QUIET: Duration = Duration::from_millis(20);

pub struct Change {
    pub began: SystemTime,
    /// Whether it is all in the game's own `src`.
    pub is_in_src: bool,
}

pub struct Sources {
    watcher: RecommendedWatcher,
    events: Receiver<(SystemTime, Vec<PathBuf>)>,
    /// Watched with all that is in it, so that a new module is seen before it has been built.
    src: PathBuf,
    /// Folders, not files: editors save by putting a new file in the old one's place.
    folders: BTreeSet<PathBuf>,
    /// What the compiler has read, such as a shader that is included as text.
    files: BTreeSet<PathBuf>,
    /// The folder of assets, if a change to one of them counts too.
    assets: Option<PathBuf>,
}

impl Sources {
    pub fn watch(package: &Path) -> Result<Sources, String> {
        let fault = |error| format!("{} cannot be watched: {error}", package.display());
        let (sender, events) = channel();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if let Some(event) = event.ok().filter(|event| !event.kind.is_access()) {
                let _ = sender.send((SystemTime::now(), event.paths));
            }
        })
        .map_err(fault)?;
        let package = package.canonicalize().unwrap_or_else(|_| package.into());
        let src = package.join("src");
        watcher.watch(&package, RecursiveMode::NonRecursive).map_err(fault)?;
        if src.is_dir() {
            watcher.watch(&src, RecursiveMode::Recursive).map_err(fault)?;
        }
        Ok(Sources {
            watcher,
            events,
            src,
            folders: [package].into(),
            files: BTreeSet::new(),
            assets: None,
        })
    }

    /// Also watches the assets. Call it again after each change, as their folder may be new.
    pub fn add_assets(&mut self) {
        let assets = self.assets.insert(self.src.with_file_name("assets"));
        let _ = self.watcher.watch(assets, RecursiveMode::Recursive);
        self.files.insert(assets.with_extension("zip"));
    }

    /// Also watches the files in a build's list, which cargo's has other local crates' in. They are
    /// named from `folder`.
    pub fn add_listed(&mut self, list: &Path, folder: &Path) {
        let files =
            kineo_platform::files::dependencies(&std::fs::read_to_string(list).unwrap_or_default());
        for file in files.iter().filter_map(|file| folder.join(file).canonicalize().ok()) {
            let folder = file.parent().filter(|folder| !folder.starts_with(&self.src));
            if let Some(folder) = folder.filter(|folder| self.folders.insert(folder.into())) {
                // One that cannot be watched is only missed until the next save of another.
                let _ = self.watcher.watch(folder, RecursiveMode::NonRecursive);
            }
            self.files.insert(file);
        }
    }

    fn is_source(&self, path: &Path) -> bool {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        name == "Cargo.toml"
            || name.ends_with(".rs") && !name.starts_with('.')
            || self.files.contains(path)
            || self.assets.as_ref().is_some_and(|it| path.starts_with(it) && !name.starts_with('.'))
    }

    fn next_event(&self, patience: Duration) -> Option<Change> {
        let start = Instant::now();
        loop {
            let (began, mut paths) =
                self.events.recv_timeout(patience.saturating_sub(start.elapsed())).ok()?;
            paths.retain(|path| self.is_source(path));
            if !paths.is_empty() {
                return Some(Change {
                    began,
                    is_in_src: paths.iter().all(|it| it.starts_with(&self.src)),
                });
            }
        }
    }

    /// Waits for a change, and for it to end.
    pub fn next_change(&self, patience: Duration) -> Option<Change> {
        let mut change = self.next_event(patience)?;
        while let Some(more) = self.next_event(QUIET) {
            change.is_in_src &= more.is_in_src;
        }
        Some(change)
    }
}
