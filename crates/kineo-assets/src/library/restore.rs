//! Puts the Library back as it was at an earlier step.

use std::collections::BTreeMap;
use std::sync::Arc;

use kineo_core::{Asset, Warnings};

use super::{Library, Pack};

type Lists = BTreeMap<String, Arc<[Asset]>>;

/// Which Packs were loaded and preloading at one moment. It keeps no decoded asset in memory.
#[derive(Clone, Default)]
pub struct Packs {
    loaded: Lists,
    preloading: Lists,
}

fn lists(packs: &BTreeMap<String, Pack>) -> Lists {
    packs.iter().map(|(name, pack)| (name.clone(), pack.asked.clone())).collect()
}

/// Those of `these` that `those` lacks, or has with other assets.
fn beyond<'a>(these: &'a Lists, those: &'a Lists) -> impl Iterator<Item = (&'a str, &'a [Asset])> {
    let same = |a: &Arc<[Asset]>, b: &Arc<[Asset]>| Arc::ptr_eq(a, b) || a == b;
    let unlike = these.iter().filter(move |it| !those.get(it.0).is_some_and(|b| same(it.1, b)));
    unlike.map(|(name, assets)| (name.as_str(), &**assets))
}

impl Library {
    /// The Packs as they are now.
    pub fn packs(&self) -> Packs {
        Packs { loaded: lists(&self.packs), preloading: lists(&self.preloads) }
    }

    /// Unloads and loads what it takes to have these Packs.
    pub fn restore(&mut self, wanted: &Packs, warnings: &mut Warnings) {
        let now = self.packs();
        // What an old Pack and a new one both hold is then not decoded again.
        let _kept: Vec<_> = self.held.values().map(|(job, _)| job.clone()).collect();
        let unwanted = beyond(&now.loaded, &wanted.loaded);
        for (pack, _) in unwanted.chain(beyond(&now.preloading, &wanted.preloading)) {
            self.unload(pack, warnings);
        }
        for (pack, assets) in beyond(&wanted.loaded, &now.loaded) {
            self.load(pack, assets, warnings);
        }
        for (pack, assets) in beyond(&wanted.preloading, &now.preloading) {
            self.preload(pack, assets, warnings);
        }
    }
}
