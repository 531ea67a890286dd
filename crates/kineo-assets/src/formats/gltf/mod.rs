//! Reads glTF 2.0, as `.gltf` or `.glb`, into a [`MeshAsset`].
//!
//! Nothing in a file is trusted: each index and size is checked where it is used, and the fault
//! names that place. Only what the default scene needs is read.

mod accessor;
mod animation;
mod container;
mod draco;
mod extensions;
mod file;
mod hierarchy;
mod layers;
mod light;
mod material;
mod material_schema;
mod meshopt;
mod pointers;
mod primitive;
mod scene;
mod schema;
mod skin;

use self::file::File;
use self::hierarchy::Hierarchy;
use self::pointers::Pointers;
use crate::fault::{Flaws, Result};
use crate::library::decode::Decoder;
use crate::mesh::MeshAsset;
use crate::mesh::assemble::finish;

/// Reads the file at `path` in the decoder's Source, which has these bytes.
pub(super) fn load(decoder: &Decoder, path: &str, bytes: &[u8]) -> Result<(MeshAsset, Flaws)> {
    let (document, binary) = container::open(bytes)?;
    let file = File::new(decoder, path, &document, binary, bytes.len());
    let mesh = read(&file);
    // Which thread met the limit, and where, is a matter of chance.
    file.spend(0, 0)?;
    let mesh = mesh?;
    extensions::warn_of_unread(&file);
    Ok((mesh, file.into_flaws()))
}

fn read(file: &File) -> Result<MeshAsset> {
    let hierarchy = Hierarchy::of(file.document)?;
    let pointers = Pointers::of(file)?;
    let mut mesh = scene::read(file, &hierarchy, &pointers)?;
    mesh.clips = animation::read(file, &hierarchy, &pointers, &mesh)?;
    finish(mesh, |_, node| format!("nodes[{}]", hierarchy.order[node as usize]))
}
