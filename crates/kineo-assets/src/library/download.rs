//! Loads from a Source whose files are still arriving.
//!
//! Only decoding a file tells which others it needs, so a job is tried, and tried again once the
//! files that it lacked are there. All of this happens on the caller's thread.

use std::collections::BTreeSet;

use kineo_core::{Asset, Command, Warnings};

use super::Library;
use super::decode::Format;

impl Library {
    /// Whether the Loads and Preloads among these Commands can be carried out now. If not, their
    /// files have been requested. What is decoded to find out is kept for them.
    pub fn is_ready_for(&mut self, commands: &[Command]) -> bool {
        let earlier = std::mem::take(&mut self.awaited);
        let mut is_ready = true;
        for command in commands {
            is_ready &= match command {
                Command::Load { assets, .. } => self.fetch(assets, |_| true),
                // A Preload reads its scene files on the spot.
                Command::Preload { assets, .. } => {
                    self.fetch(assets, |name| Format::of(name) == Format::Scene)
                }
                _ => true,
            };
        }
        drop(earlier);
        is_ready
    }

    /// Whether those of the assets that `is_wanted` picks are decoded, with all that they need.
    fn fetch(&mut self, assets: &[Asset], is_wanted: fn(&str) -> bool) -> bool {
        let mut listed: BTreeSet<String> = assets.iter().map(|it| it.name().into()).collect();
        let (mut assets, mut is_ready) = (assets.to_vec(), true);
        while !assets.is_empty() {
            // The Load itself gives the warnings.
            let jobs = self.jobs_for(&std::mem::take(&mut assets), &mut Warnings::default());
            for job in jobs.into_iter().filter(|job| is_wanted(&job.name)) {
                job.try_with_downloads(&self.decoder);
                is_ready &= job.is_done();
                let needs = job.is_done().then(|| job.needs()).flatten().unwrap_or_default();
                let needs =
                    needs.iter().filter(|it| !self.is_made(it) && listed.insert(it.to_string()));
                assets.extend(needs.map(Asset::from));
                self.awaited.push(job);
            }
        }
        is_ready
    }

    /// Lets go of what [`Library::is_ready_for`] has kept, once the Commands are carried out.
    pub fn stop_awaiting(&mut self) {
        self.awaited.clear();
    }

    /// Works on one asset of a Preload from downloads, and tells whether there was one to work on.
    /// Nothing else does, so call it between frames.
    pub fn advance_preloads(&mut self) -> bool {
        let mut jobs = self.preloads.values().flat_map(|pack| &pack.jobs);
        jobs.any(|job| job.try_with_downloads(&self.decoder))
    }
}
