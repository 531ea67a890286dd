//! Hears from `kineo dev`, and of changes in the assets folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use kineo_assets::Library;
use kineo_core::Warnings;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::dev_protocol::DevMessage;

/// How long files must have been left alone to count as written.
const QUIET: Duration = Duration::from_millis(100);

/// It is disconnected once `kineo dev` has ended. `wake` is called for each message, and then.
pub fn news(wake: impl Fn() + Send + 'static) -> Receiver<DevMessage> {
    let (sender, news) = channel();
    std::thread::spawn(move || {
        let lines = std::io::stdin().lines().map_while(Result::ok);
        let messages = lines.filter_map(|line| serde_json::from_str(&line).ok());
        messages.map_while(|it| sender.send(it).ok()).for_each(|()| wake());
        drop(sender);
        wake();
    });
    news
}

/// Hears of changes to the files of a Library.
pub struct AssetWatch {
    _watcher: RecommendedWatcher,
    folders: Vec<PathBuf>,
    events: Receiver<(Instant, Vec<PathBuf>)>,
    /// Files, and folders of which any file may have changed.
    touched: BTreeSet<PathBuf>,
    touched_at: Instant,
}

impl AssetWatch {
    /// `None` unless the assets are in a folder. `wake` is called at each change.
    pub fn new(
        library: &Library,
        warnings: &mut Warnings,
        wake: impl Fn() + Send + 'static,
    ) -> Option<AssetWatch> {
        let folder = library.source().folder()?;
        let warn = |error| {
            warnings.warn("assets-unwatched", 0, || {
                format!(
                    "{} cannot be watched, so assets will not reload: {error}",
                    folder.display()
                )
            })
        };
        AssetWatch::of([folder].into_iter().chain(library.source().stand_ins()), wake)
            .map_err(warn)
            .ok()
    }

    fn of<'a>(
        folders: impl Iterator<Item = &'a Path>,
        wake: impl Fn() + Send + 'static,
    ) -> notify::Result<AssetWatch> {
        let folders = folders.map(Path::canonicalize).collect::<Result<Vec<_>, _>>()?;
        let (all, (sender, events)) = (folders.clone(), channel());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let paths = match event {
                Ok(event) if event.kind.is_access() => return,
                Ok(event) if !event.need_rescan() => event.paths,
                _ => all.clone(),
            };
            let _ = sender.send((Instant::now(), paths));
            wake();
        })?;
        folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))?;
        let (touched, touched_at) = (BTreeSet::new(), Instant::now());
        Ok(AssetWatch { _watcher: watcher, folders, events, touched, touched_at })
    }

    /// Whether some writing has been seen that [`AssetWatch::changes`] has yet to tell of.
    pub fn is_waiting(&self) -> bool {
        !self.touched.is_empty()
    }

    /// Once some writing has ended: a test of whether it may have reached the file of a name.
    pub fn changes(&mut self) -> Option<impl Fn(&str) -> bool + use<>> {
        for (time, paths) in self.events.try_iter() {
            self.touched.extend(paths);
            self.touched_at = time;
        }
        if self.touched.is_empty() || self.touched_at.elapsed() < QUIET {
            return None;
        }
        let (folders, touched) = (self.folders.clone(), std::mem::take(&mut self.touched));
        Some(move |name: &str| {
            folders.iter().any(|it| it.join(name).ancestors().any(|path| touched.contains(path)))
        })
    }
}
