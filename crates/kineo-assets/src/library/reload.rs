//! Decodes again the assets whose files have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kineo_core::asset::manifest::{Entry, with_changed};
use kineo_core::asset::split_node;
use kineo_core::memory::sort::CompactSort;
use kineo_core::scene::id::hash_name;
use kineo_core::{Manifest, Warnings};
use serde::de::IgnoredAny;

use super::Library;
use crate::library::job::{Job, finish};
use crate::source::Files;
use crate::source::spelling::{composed, decomposed};

/// Why a new decoding is worse than the old, as that of a file which is still being written is.
fn setback(old: &Job, new: &Job) -> Option<String> {
    let (was_scene, old) = (old.needs().is_some(), old.outcome().as_ref().ok()?);
    let (is_scene, new) = match new.outcome() {
        Ok(decoded) => (new.needs().is_some(), decoded),
        Err(fault) => return Some(fault.cause.clone()),
    };
    if new.flaws.lost.len() > old.flaws.lost.len() {
        return new.flaws.lost.last().map(|(place, fault)| format!("{place}: {}", fault.cause));
    }
    // Any bytes make a data file, so only these signs are left.
    let Entry::Data(bytes, text) = &new.entry else { return None };
    let was = match &old.entry {
        Entry::Data(_, was) if is_scene || !was_scene => was,
        _ => return Some("it is no longer a map, a sheet or a scene".into()),
    };
    let as_json = |text: &Option<Arc<str>>| {
        serde_json::from_str::<IgnoredAny>(text.as_deref().unwrap_or_default())
    };
    match (as_json(was), as_json(text)) {
        _ if bytes.is_empty() => Some("it is empty".into()),
        (Ok(_), Err(fault)) if fault.is_eof() => Some(fault.to_string()),
        _ => None,
    }
}

impl Library {
    /// Reads again the files in use that `may_have_changed`, and loads again each Pack that one of
    /// them changes. An asset that no longer decodes stays as it was, with a warning.
    pub fn reload(
        &mut self,
        may_have_changed: impl Fn(&str) -> bool,
        warnings: &mut Warnings,
    ) -> Vec<(String, Manifest)> {
        // Files may have come or gone, and messages tell which exist.
        self.listed.take();
        self.decoder.projects.forget();
        let stale = self.stale(may_have_changed);
        let fresh: Vec<_> = stale.iter().map(|old| Job::new(&old.name, &old.origin)).collect();
        finish(&fresh, &self.decoder);
        let mut changed = BTreeMap::new();
        for (old, new) in stale.iter().zip(&fresh) {
            let name = &new.name;
            match setback(old, new) {
                Some(cause) => {
                    let message = format!("{name}: {cause}. The asset stays as it was");
                    warnings.warn("asset-kept", hash_name(&message), || message);
                }
                None => {
                    self.jobs.insert(name.clone(), Arc::downgrade(new));
                    changed.insert(name.as_str(), new);
                }
            }
        }
        for job in self.preloads.values_mut().flat_map(|pack| &mut pack.jobs) {
            if let Some(&new) = changed.get(job.name.as_str()) {
                *job = new.clone();
            }
        }

        let is_changed = |name: &str| changed.contains_key(split_node(name).0);
        let packs: Vec<_> = (self.packs.iter())
            .filter(|(_, pack)| pack.jobs.iter().any(|job| is_changed(&job.name)))
            // Holding their jobs keeps the unchanged assets from being decoded again.
            .map(|(name, pack)| (name.clone(), pack.asked.clone(), pack.jobs.clone()))
            .collect();
        // All of them let go before any takes hold again, or the old asset would still be in use.
        packs.iter().for_each(|(pack, ..)| self.unload(pack, warnings));
        let reloaded = packs.iter().filter_map(|(pack, asked, _)| {
            let manifest = self.load(pack, asked, warnings)?;
            let names = manifest.names().filter(|name| is_changed(name)).map(Into::into).collect();
            Some((pack.clone(), with_changed(manifest, names)))
        });
        reloaded.collect()
    }

    /// The decoded assets that were made from a file which is now different.
    fn stale(&self, may_have_changed: impl Fn(&str) -> bool) -> Vec<Arc<Job>> {
        let jobs = self.jobs.values().filter_map(|job| job.upgrade().filter(|job| job.is_done()));
        let mut jobs: Vec<_> = jobs.collect();
        let paths = jobs.iter().flat_map(|job| job.files().keys());
        // The file may have its accents stored otherwise than the name that it was read by.
        let is_suspect = |path: &&String| {
            [path.as_str().into(), composed(path), decomposed(path)]
                .iter()
                .any(|it| may_have_changed(it))
        };
        let paths: BTreeSet<_> = paths.filter(is_suspect).cloned().collect();
        let sum = |path: &str| self.source().read_with_sum(path).ok().map(|(_, sum)| sum);
        let now: Files = paths.into_iter().map(|path| (path.clone(), sum(&path))).collect();
        jobs.retain(|job| {
            let is_unlike = |path, was| now.get(path).is_some_and(|now| now != was);
            let changed = job.files().iter().filter(|&(path, was)| is_unlike(path, was));
            changed.inspect(|(path, _)| self.decoder.forget(path)).count() > 0
        });
        jobs.compact_sort_by(|a, b| a.name.cmp(&b.name));
        jobs
    }
}
