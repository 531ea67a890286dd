//! Tells a game how a Load went: its Manifest, and the warnings.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Place;
use std::sync::Arc;

use kineo_core::asset::manifest::{Entry, manifest};
use kineo_core::scene::id::hash_name;
use kineo_core::{Asset, AssetErrorKind, Manifest, Mesh, Warnings};

use super::{Library, split};
use crate::fault::{Fault, Result};
use crate::library::decode::{Content, Decoded};
use crate::library::job::Job;
use crate::mesh::MeshAsset;
use crate::mesh::info::describe;

impl Library {
    /// The Manifest of `assets`, whose `jobs` are held, and the ids that failed.
    pub(super) fn report(
        &self,
        assets: &[Asset],
        jobs: &[Arc<Job>],
        warnings: &mut Warnings,
    ) -> (Manifest, Vec<u64>) {
        let mut entries = BTreeMap::new();
        let (mut failures, mut nodes) = (Vec::new(), BTreeMap::new());
        for asset in assets {
            let (name, id) = (asset.name(), hash_name(asset.name()));
            let Place::Vacant(place) = entries.entry(name.to_owned()) else { continue };
            place.insert(self.entry(asset, &mut nodes).unwrap_or_else(|fault| {
                let error = self.with_guess(fault, name).in_asset(name);
                warnings.warn(Library::ASSET_FAILED, id, || error.to_string());
                failures.push(id);
                Entry::Failed(error)
            }));
        }
        for job in jobs {
            let lost = job.images().filter(|(_, texture)| texture.is_none());
            failures.extend(lost.map(|(name, _)| hash_name(name)));
            match job.outcome() {
                Ok(decoded) => report_flaws(&job.name, decoded, &mut entries, warnings),
                Err(_) => failures.push(hash_name(&job.name)),
            }
        }
        (manifest(entries), failures)
    }

    /// Adds to the fault of a missing file which one may have been meant.
    fn with_guess(&self, fault: Fault, name: &str) -> Fault {
        if fault.kind != AssetErrorKind::NotFound || !fault.cause.starts_with("no such file") {
            return fault;
        }
        match self.listed().guess(name) {
            Some(meant) => Fault::new(fault.kind, format!("{}; is it {meant:?}?", fault.cause)),
            None => fault,
        }
    }

    /// What the Manifest says of an asset whose file is held. `nodes` keeps the names in the
    /// models that lack a node.
    fn entry<'a>(
        &self,
        asset: &'a Asset,
        nodes: &mut BTreeMap<&'a str, NodeNames>,
    ) -> Result<Entry> {
        let (file, node) = split(asset);
        let decoded = self.held[file].0.outcome().as_ref().map_err(Fault::clone)?;
        let (Some(node), Content::Mesh(whole)) = (node, &decoded.content) else {
            return Ok(decoded.entry.clone());
        };
        match self.mesh(Mesh::named(asset.name())) {
            Some(mesh) => Ok(Entry::Mesh(describe(asset.name(), mesh))),
            None => Err(nodes.entry(file).or_insert_with(|| NodeNames::of(whole)).lack(node)),
        }
    }
}

/// What is said of a model's nodes when one that is asked for is not among them.
struct NodeNames {
    by_lower_case: BTreeMap<String, String>,
    summary: String,
}

impl NodeNames {
    fn of(mesh: &MeshAsset) -> NodeNames {
        let names = || mesh.nodes.iter().map(|node| &node.name).filter(|name| !name.is_empty());
        let some: Vec<String> = names().take(8).map(|name| format!("{name:?}")).collect();
        let summary = match names().count() {
            0 => "its nodes have no names".into(),
            1..=8 => format!("it has {}", some.join(", ")),
            count => format!("it has {} and {} more", some.join(", "), count - 8),
        };
        let by_lower_case = names().rev().map(|name| (name.to_lowercase(), name.clone())).collect();
        NodeNames { by_lower_case, summary }
    }

    fn lack(&self, wanted: &str) -> Fault {
        if let Some(name) = self.by_lower_case.get(&wanted.to_lowercase()) {
            let cause = format!("the node is named {name:?}, and letter case matters");
            return Fault::new(AssetErrorKind::WrongCase, cause);
        }
        let cause = format!("the scene has no node {wanted:?}; {}", self.summary);
        Fault::new(AssetErrorKind::NotFound, cause)
    }
}

fn report_flaws(
    name: &str,
    decoded: &Decoded,
    entries: &mut BTreeMap<String, Entry>,
    warnings: &mut Warnings,
) {
    for (place, fault) in &decoded.flaws.lost {
        let (key, error) = (format!("{name}#{place}"), fault.clone().at(place).in_asset(name));
        warnings.warn(Library::TEXTURE_FAILED, hash_name(&key), || error.to_string());
        entries.entry(key).or_insert(Entry::Failed(error));
    }
    decoded.flaws.told.iter().for_each(|warning| warnings.relay(warning));
    for flaw in &decoded.flaws.mended {
        let message = format!("{name}: {flaw}");
        warnings.warn("asset-flawed", hash_name(&message), || message);
    }
}
