//! Reads FBX 7, binary or text, into a [`MeshAsset`] in metres with +y up.
//!
//! `binary` and `ascii` give the file's tree of `record`s, in which `document` finds the objects and
//! their connections. `hierarchy` makes nodes of the models, by the `placement` of each, and `shape`,
//! `deformer` and `material` make their parts. `animation` samples each take's `curve`s as a clip.

mod animation;
mod ascii;
mod binary;
mod curve;
mod deformer;
mod document;
mod hierarchy;
mod material;
mod placement;
mod record;
mod shape;

pub(super) use self::binary::MAGIC;
use self::document::Document;
use self::hierarchy::Hierarchy;
use super::map_files::excerpt;
use super::model::import::Import;
use crate::fault::{Fault, Flaws, Result};
use crate::library::decode::Decoder;
use crate::mesh::MeshAsset;
use crate::mesh::assemble::finish;

/// That of FBX 2011.
const OLDEST: i64 = 7000;

fn check_version(version: i64) -> Result<()> {
    if version < OLDEST {
        let (major, minor) = (version / 1000, version / 100 % 10);
        return Err(Fault::unsupported(format!(
            "it is in FBX {major}.{minor}; export it as FBX 2011 or later, or as glTF"
        )));
    }
    Ok(())
}

pub(super) fn load(decoder: &Decoder, path: &str, bytes: &[u8]) -> Result<(MeshAsset, Flaws)> {
    let mut import = Import::new(decoder, path);
    let root = if bytes.starts_with(MAGIC) {
        binary::read(&mut import, bytes)?
    } else {
        ascii::read(bytes)?
    };
    let document = Document::new(&root)?;
    let hierarchy = Hierarchy::new(&document, &mut import)?;
    let mut mesh = MeshAsset { nodes: hierarchy.nodes(), ..MeshAsset::default() };
    let morphs = shape::add_parts(&hierarchy, &mut import, &mut mesh)?;
    mesh.clips = animation::read(&hierarchy, &morphs, &mut import, bytes.len())?;
    let mesh = finish(mesh, |node, _| format!("Model {}", excerpt(&node.name)))?;
    Ok((mesh, import.into_flaws()))
}
