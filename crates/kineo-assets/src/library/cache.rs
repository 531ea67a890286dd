//! Decoded files that several Libraries share.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use kineo_core::game::command::Origin;

use super::Library;
use super::decode::lock;
use super::job::Job;
use crate::source::Source;

/// Keeps each file that its Libraries have decoded, so that none is decoded again after an Unload.
/// The files must not change meanwhile.
#[derive(Clone)]
pub struct FileCache {
    source: Source,
    jobs: Arc<Mutex<HashMap<String, Arc<Job>>>>,
}

impl FileCache {
    /// An empty one.
    pub fn new(source: Source) -> FileCache {
        FileCache { source, jobs: Arc::default() }
    }

    /// A Library with no Packs, which uses it.
    pub fn library(&self) -> Library {
        Library { cache: Some(self.clone()), ..Library::new(self.source.clone()) }
    }

    /// Assets that a game makes are not kept, as there is no end to them.
    pub(super) fn job(&self, name: &str, origin: &Origin) -> Arc<Job> {
        let mut jobs = lock(&self.jobs);
        let known = jobs.get(name).filter(|job| job.origin == *origin).cloned();
        let job = known.unwrap_or_else(|| Job::new(name, origin));
        if matches!(origin, Origin::File | Origin::Animated(_)) {
            jobs.insert(name.into(), job.clone());
        }
        job
    }
}
