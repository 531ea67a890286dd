//! The decoding of one asset, done once by whichever thread gets to it first.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use kineo_core::game::command::Origin;
use kineo_platform::jobs::{self, Background};

use crate::fault::{Fault, Result};
use crate::library::decode::{Content, Decoded, Decoder, lock};
use crate::source::{Files, Noted};
use crate::texture::Texture;

pub(crate) struct Job {
    pub name: String,
    pub origin: Origin,
    claimed: AtomicBool,
    /// The downloads that its last try lacked.
    awaited: Mutex<Vec<String>>,
    /// With the files that were read for it.
    outcome: OnceLock<(Result<Decoded>, Files)>,
}

impl Job {
    pub fn new(name: &str, origin: &Origin) -> Arc<Job> {
        let (claimed, awaited, outcome) = Default::default();
        Arc::new(Job { name: name.into(), origin: origin.clone(), claimed, awaited, outcome })
    }

    pub fn is_done(&self) -> bool {
        self.outcome.get().is_some()
    }

    /// Waits for the thread that has claimed it.
    pub fn outcome(&self) -> &Result<Decoded> {
        &self.outcome.wait().0
    }

    /// The files that it was made from. It waits as `outcome` does.
    pub fn files(&self) -> &Files {
        &self.outcome.wait().1
    }

    /// The images that it gives the game by name; `None` for one that a map has lost.
    pub fn images(&self) -> impl Iterator<Item = (&str, Option<&Arc<Texture>>)> {
        let (own, shown) = match self.outcome().as_ref().map(|decoded| &decoded.content) {
            Ok(Content::Image(texture)) => (Some((self.name.as_str(), Some(texture))), None),
            Ok(Content::Tiles(images)) => (None, Some(images)),
            _ => (None, None),
        };
        own.into_iter().chain(shown.into_iter().flatten().map(|(name, it)| (&**name, it.as_ref())))
    }

    /// If it is a scene file, the names of the assets that it needs.
    pub fn needs(&self) -> Option<&[String]> {
        match &self.outcome().as_ref().ok()?.content {
            Content::Scene(needs) => Some(needs),
            _ => None,
        }
    }

    /// Decodes it on this thread, unless it is done or the downloads that it was found to need
    /// have yet to arrive. Tells whether it tried.
    pub fn try_with_downloads(&self, decoder: &Decoder) -> bool {
        let is_there = |name: &String| decoder.source.downloads().is_none_or(|it| it.request(name));
        lock(&self.awaited).retain(|name| !is_there(name));
        let is_due = !self.is_done() && lock(&self.awaited).is_empty();
        if is_due {
            self.run(decoder, true);
        }
        is_due
    }

    /// Never waits for another thread: pools whose workers wait for each other's could deadlock.
    /// If it lacks a download and `may_wait`, it stays undone.
    fn run(&self, decoder: &Decoder, may_wait: bool) {
        if self.claimed.swap(true, Ordering::Relaxed) {
            return;
        }
        let decoder = decoder.noting();
        // A decoder that panics on a bad file must neither stop the game nor leave a Load waiting.
        let outcome = catch_unwind(AssertUnwindSafe(|| decoder.decode(&self.name, &self.origin)));
        let Noted { files, awaited } = decoder.source.noted();
        if may_wait && !awaited.is_empty() {
            *lock(&self.awaited) = awaited;
            return self.claimed.store(false, Ordering::Relaxed);
        }
        let crashed =
            |_| Err(Fault::malformed("its decoder crashed; the file is probably garbled"));
        self.outcome.get_or_init(|| (outcome.unwrap_or_else(crashed), files));
    }
}

/// Does the jobs that nobody has started, on all cores, and waits for the others.
pub(crate) fn finish(jobs: &[Arc<Job>], decoder: &Decoder) {
    let undone: Vec<&Job> = jobs.iter().map(Arc::as_ref).filter(|job| !job.is_done()).collect();
    jobs::map(&undone, |job| job.run(decoder, false));
    for job in undone {
        job.outcome();
    }
}

/// Queues a job for a Preload. If it is dropped before its turn comes, it is never started.
pub(crate) fn start(job: &Arc<Job>, decoder: &Arc<Decoder>, background: &Background) {
    let (job, decoder) = (Arc::downgrade(job), decoder.clone());
    background.queue(move || {
        if let Some(job) = job.upgrade() {
            job.run(&decoder, false);
        }
    });
}
