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
mod light;
mod material;
mod meshopt;
mod primitive;
mod scene;
mod schema;
mod skin;

use kineo_core::Mesh;
use kineo_core::scene::id::hash_name;

use self::file::File;
use self::hierarchy::Hierarchy;
use crate::fault::{Fault, Flaws, Result};
use crate::library::decode::Decoder;
use crate::mesh::MeshAsset;
use crate::mesh::assemble::{complete, overflowed};

/// Loads the asset `name`, whose file is at `path` in the decoder's Source.
pub(crate) fn load(decoder: &Decoder, name: &str, path: &str) -> Result<(MeshAsset, Flaws)> {
    let bytes = decoder.source.read(path)?;
    let (document, binary) = container::open(&bytes)?;
    let file = File::new(decoder, path, &document, binary, bytes.len());
    let mesh = read(&file);
    // Which thread met the limit, and where, is a matter of chance.
    file.spend(0, 0)?;
    let mut mesh = mesh?;
    give_ids(name, &mut mesh);
    extensions::warn_of_unread(&file);
    Ok((mesh, file.into_flaws()))
}

fn read(file: &File) -> Result<MeshAsset> {
    let hierarchy = Hierarchy::of(file.document)?;
    let mut mesh = scene::read(file, &hierarchy)?;
    mesh.clips = animation::read(file, &hierarchy, &mesh)?;
    let mesh = complete(mesh);

    if let Some(node) = overflowed(&mesh) {
        return Err(Fault::malformed(format!(
            "nodes[{}]: its transform, with those above it, is too large for 32-bit numbers",
            hierarchy.order[node as usize]
        )));
    }
    if !mesh.bounds.size().is_finite() {
        return Err(Fault::malformed("the scene is too large to measure with 32-bit numbers"));
    }
    Ok(mesh)
}

/// Gives each node that draws something the id `file#name`, or `file#name#place` if its name
/// does not select it.
fn give_ids(file: &str, mesh: &mut MeshAsset) {
    let mut draws = vec![false; mesh.nodes.len()];
    mesh.parts.iter().for_each(|part| draws[part.node as usize] = true);
    let has_parts = draws.clone();
    for at in (0..mesh.nodes.len()).rev() {
        if !draws[at] {
            continue;
        }
        if let Some(parent) = mesh.nodes[at].parent {
            draws[parent as usize] = true;
        }
        let mut name = mesh.nodes[at].name.clone();
        while name.is_empty()
            || mesh.node_named(hash_name(&name)).is_some_and(|it| it as usize != at)
        {
            name = format!("{name}#{at}");
        }
        let name = format!("{file}#{name}");
        mesh.nodes[at].mesh = Some(Mesh::named(&name));
        mesh.nodes[at].own_mesh = has_parts[at].then_some(name);
    }
}
