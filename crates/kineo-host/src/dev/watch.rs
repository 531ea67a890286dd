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

/// It is disconnected once `kineo dev` has ended.
pub fn news() -> Receiver<DevMessage> {
    let (sender, news) = channel();
    std::thread::spawn(move || {
        let lines = std::io::stdin().lines().map_while(Result::ok);
        lines.filter_map(|line| serde_json::from_str(&line).ok()).try_for_each(|it| sender.send(it))
    });
    news
}

pub struct AssetWatch {
    _watcher: RecommendedWatcher,
    folder: PathBuf,
    events: Receiver<(Instant, Vec<PathBuf>)>,
    /// Files, and folders of which any file may have changed.
    touched: BTreeSet<PathBuf>,
    touched_at: Instant,
}

impl AssetWatch {
    /// `None` unless the assets are in a folder.
    pub fn new(library: &Library, warnings: &mut Warnings) -> Option<AssetWatch> {
        let folder = library.source().folder()?;
        let warn = |error| {
            warnings.warn("assets-unwatched", 0, || {
                format!(
                    "{} cannot be watched, so assets will not reload: {error}",
                    folder.display()
                )
            })
        };
        AssetWatch::of(folder).map_err(warn).ok()
    }

    fn of(folder: &Path) -> notify::Result<AssetWatch> {
        let (folder, (sender, events)) = (folder.canonicalize()?, channel());
        let all = vec![folder.clone()];
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let paths = match event {
                Ok(event) if event.kind.is_access() => return,
                Ok(event) if !event.need_rescan() => event.paths,
                _ => all.clone(),
            };
            let _ = sender.send((Instant::now(), paths));
        })?;
        watcher.watch(&folder, RecursiveMode::Recursive)?;
        let (touched, touched_at) = (BTreeSet::new(), Instant::now());
        Ok(AssetWatch { _watcher: watcher, folder, events, touched, touched_at })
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
        let (folder, touched) = (self.folder.clone(), std::mem::take(&mut self.touched));
        Some(move |name: &str| folder.join(name).ancestors().any(|path| touched.contains(path)))
    }
}
