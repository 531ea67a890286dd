//! Watches the files that a game is built from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant, SystemTime};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// An editor's save is several events, this close together.
const QUIET: Duration = Duration::from_millis(20);

pub struct Sources {
    watcher: RecommendedWatcher,
    events: Receiver<(SystemTime, Vec<PathBuf>)>,
    /// Watched with all that is in it, so that a new module is seen before it has been built.
    src: PathBuf,
    /// Folders, not files: editors save by putting a new file in the old one's place.
    folders: BTreeSet<PathBuf>,
    /// What the compiler has read, such as a shader that is included as text.
    files: BTreeSet<PathBuf>,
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
        Ok(Sources { watcher, events, src, folders: [package].into(), files: BTreeSet::new() })
    }

    /// Also watches all that cargo lists for a built file, which takes in other local crates.
    pub fn add_those_of(&mut self, built: &Path) {
        let list = std::fs::read_to_string(built.with_extension("d")).unwrap_or_default();
        let files = kineo_assets::dependencies(&list).into_iter();
        for file in files.filter_map(|file| Path::new(&file).canonicalize().ok()) {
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
    }

    fn next_event(&self, patience: Duration) -> Option<SystemTime> {
        let start = Instant::now();
        loop {
            let (time, paths) =
                self.events.recv_timeout(patience.saturating_sub(start.elapsed())).ok()?;
            if paths.iter().any(|path| self.is_source(path)) {
                return Some(time);
            }
        }
    }

    /// Waits for a change and for it to end, and tells when it began.
    pub fn next_change(&self, patience: Duration) -> Option<SystemTime> {
        let began = self.next_event(patience)?;
        while self.next_event(QUIET).is_some() {}
        Some(began)
    }
}
