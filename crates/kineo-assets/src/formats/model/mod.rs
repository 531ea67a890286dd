//! Loads a 3D model of any format, with the clips that it borrows from other files.
//!
//! OBJ and FBX have much in common, which is here too: an `import` is one such file being read, its
//! `faces` become primitives once `polygon` has cut them into triangles, and a `material` of the
//! classic kind becomes a Surface.

pub(super) mod faces;
pub(super) mod import;
pub(super) mod material;
mod polygon;

use std::collections::BTreeSet;
use std::sync::Arc;

use kineo_core::asset::is_model;
use kineo_core::asset::manifest::Entry;
use kineo_core::scene::id::hash_name;
use kineo_core::{Clip, Mesh};

use super::readers::{Reader, built};
use super::{fbx, obj};
use crate::animation::retarget;
use crate::fault::{Fault, Flaws, Result};
use crate::library::decode::{Content, Decoded, Decoder, contents, extension};
use crate::mesh::MeshAsset;
use crate::mesh::assemble::complete;
use crate::mesh::info::describe;
use crate::source::path;

pub(super) fn reader_of(name: &str) -> Reader {
    match extension(name).as_str() {
        "fbx" => Reader::Fbx,
        "obj" => Reader::Obj,
        _ => Reader::Model,
    }
}

/// Each lender is a file, and a name for its first clip if only that is wanted.
pub(crate) fn load(
    decoder: &Decoder,
    name: &str,
    lenders: &[(String, Option<String>)],
) -> Result<Decoded> {
    let own = read(decoder, name);
    if Reader::Model.is_missing() && Reader::Fbx.is_missing() && Reader::Obj.is_missing() {
        return Err(own.err().unwrap_or_else(|| reader_of(name).refusal()));
    }
    // All are tried before any fault counts, so that a browser asks for their files at once.
    let sources = Vec::from_iter(lenders.iter().map(|(file, _)| read(decoder, file)));
    let (mut mesh, mut flaws, bytes) = own?;
    for ((file, name), source) in lenders.iter().zip(sources) {
        let lent = source.and_then(|(source, ..)| borrow(&mut mesh, &source, name.as_deref()));
        flaws.mended.extend(
            lent.err().map(|fault| format!("it lacks the clips of {file}: {}", fault.cause)),
        );
    }
    if !lenders.is_empty() {
        mesh = complete(mesh);
    }
    give_clip_ids(&mut mesh);
    give_ids(name, &mut mesh);
    let entry = match reader_of(name) {
        Reader::Model => Entry::Mesh(describe(name, &mesh)),
        _ => Entry::Model(describe(name, &mesh), contents(bytes)),
    };
    Ok(Decoded { content: Content::Mesh(Arc::new(mesh)), entry, flaws })
}

fn read(decoder: &Decoder, name: &str) -> Result<(MeshAsset, Flaws, Vec<u8>)> {
    if !is_model(name) {
        return Err(Fault::unsupported("only glTF, FBX and OBJ files have clips"));
    }
    let path = path::normal(name)?;
    let bytes = decoder.source.read(&path)?;
    let (mesh, flaws) = match reader_of(name) {
        Reader::Model | Reader::Obj if bytes.starts_with(fbx::MAGIC) => {
            Err(Fault::unsupported("it is in FBX format; give it the extension .fbx"))
        }
        Reader::Model if !Reader::Model.is_missing() => {
            built!("gltf", { super::gltf::load(decoder, &path, &bytes) })
        }
        Reader::Fbx if !Reader::Fbx.is_missing() => fbx::load(decoder, &path, &bytes),
        Reader::Obj if !Reader::Obj.is_missing() => obj::load(decoder, &path, &bytes),
        reader => Err(reader.refusal()),
    }?;
    Ok((mesh, flaws, bytes))
}

fn borrow(mesh: &mut MeshAsset, source: &MeshAsset, name: Option<&str>) -> Result<()> {
    let unlike =
        || Fault::unsupported("none of the joints that they move has the name of one here");
    let mut clips = retarget::clips(mesh, source).ok_or_else(unlike)?;
    let first = clips.first_mut().ok_or_else(|| Fault::unsupported("that file has none"))?;
    if let Some(name) = name {
        first.name = name.into();
        clips.truncate(1);
    }
    mesh.clips.extend(clips);
    Ok(())
}

fn give_clip_ids(mesh: &mut MeshAsset) {
    let mut taken = BTreeSet::from([String::new()]);
    for (index, clip) in (0..).zip(&mut mesh.clips) {
        let is_free = taken.insert(clip.name.clone());
        clip.id = if is_free { Clip::named(&clip.name) } else { Clip::index(index) };
    }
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
