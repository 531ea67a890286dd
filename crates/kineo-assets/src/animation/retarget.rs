//! Gives a mesh the clips of another file, whose nodes have the same names.
//!
//! A joint takes the other's rotations as they are, so both must have the same axes at rest. It keeps
//! its own position and scale unless some clip there changes them, so limbs may differ in length.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use kineo_core::math::pose::Axes;

use super::clip::{ClipData, Curve, Keys, Track};
use crate::mesh::MeshAsset;

/// How the tracks of one node of the source become those of its namesake.
struct Binding {
    node: u32,
    /// From the space of the source's parent to that of the namesake's.
    space: Affine3A,
    scale: Vec3,
    takes_pos: bool,
    takes_scale: bool,
}

/// Mixamo's `mixamorig:Hips` and `mixamorig1:Hips` are one joint.
fn bare(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

/// The namesake in `mesh` of each node of `source`.
fn namesakes(mesh: &MeshAsset, source: &MeshAsset) -> Vec<Option<u32>> {
    let named = || (0..).zip(&mesh.nodes).filter(|(_, node)| !node.name.is_empty());
    let mut names = BTreeMap::new();
    let all = named()
        .map(|(at, node)| (at, &*node.name))
        .chain(named().map(|(at, node)| (at, bare(&node.name))));
    all.for_each(|(at, name)| _ = names.entry(name).or_insert(at));
    let find = |name: &str| names.get(name).or(names.get(bare(name))).copied();
    source.nodes.iter().map(|node| find(&node.name)).collect()
}

fn bindings(
    mesh: &MeshAsset,
    source: &MeshAsset,
    namesakes: &[Option<u32>],
) -> Vec<Option<Binding>> {
    // Exporters key every joint's position, with rounding errors.
    let mut changes = vec![[false; 2]; source.nodes.len()];
    for track in source.clips.iter().flat_map(|clip| &clip.tracks) {
        let rest = source.nodes[track.node as usize].rest;
        let (keys, rest, kind) = match &track.keys {
            Keys::Pos(keys) => (keys, rest.pos, 0),
            Keys::Scale(keys) => (keys, rest.scale, 1),
            _ => continue,
        };
        let changed = &mut changes[track.node as usize][kind];
        track.hull(|key| keys[key], |it| *changed |= it.distance(rest) > 1e-4 * rest.length());
    }
    let binding = |at: usize| {
        let (from, node) = (&source.nodes[at], namesakes[at].filter(|_| source.nodes[at].moves)?);
        let to = &mesh.nodes[node as usize];
        let above = |mesh: &MeshAsset, parent: Option<u32>| {
            parent.map_or(mesh.origin, |it| mesh.nodes[it as usize].matrix)
        };
        let (theirs, ours) = (above(source, from.parent), above(mesh, to.parent));
        let follows = |parent: &u32| {
            source.nodes[*parent as usize].moves && namesakes[*parent as usize] == to.parent
        };
        let unit = |matrix: Affine3A| matrix.matrix3.x_axis.length();
        let space = match from.parent.filter(follows) {
            // The parent is posed as the source's is, and only the units may differ.
            Some(_) => Affine3A::from_scale(Vec3::splat(unit(theirs) / unit(ours))),
            None => ours.inverse() * theirs,
        };
        let space = if space.is_finite() { space } else { Affine3A::IDENTITY };
        let scale =
            (to.rest.scale / from.rest.scale).map(|it| if it.is_finite() { it } else { 1.0 });
        let [takes_pos, takes_scale] = changes[at];
        Some(Binding { node, space, scale, takes_pos, takes_scale })
    };
    (0..source.nodes.len()).map(binding).collect()
}

impl Binding {
    fn track(&self, track: &Track) -> Option<Track> {
        let is_tangent = |at: usize| track.curve == Curve::Cubic && at % 3 != 1;
        let moved = |(at, key): (usize, &Vec3)| match is_tangent(at) {
            true => self.space.transform_vector3(*key),
            false => self.space.transform_point3(*key),
        };
        let (is_same, axes) =
            (self.space.abs_diff_eq(Affine3A::IDENTITY, 1e-6), Axes::of(&self.space));
        let keys = match &track.keys {
            Keys::Pos(_) if !self.takes_pos => return None,
            Keys::Pos(_) | Keys::Rot(_) if is_same => track.keys.clone(),
            Keys::Pos(keys) => Keys::Pos(keys.iter().enumerate().map(moved).collect()),
            Keys::Rot(keys) => Keys::Rot(keys.iter().map(|key| axes.apply(*key)).collect()),
            Keys::Scale(keys) if self.takes_scale => {
                Keys::Scale(keys.iter().map(|key| *key * self.scale).collect())
            }
            Keys::Scale(_) | Keys::Weights { .. } | Keys::Properties { .. } => return None,
        };
        let is_finite = match &keys {
            Keys::Pos(keys) | Keys::Scale(keys) => keys.iter().all(|key| key.is_finite()),
            _ => true,
        };
        is_finite.then(|| Track { node: self.node, keys, ..track.clone() })
    }
}

/// Where the morph weights of each node start, and how many there are.
fn morphs(mesh: &MeshAsset) -> BTreeMap<u32, (u32, u32)> {
    let parts = mesh.parts.iter().filter(|part| !part.primitive.targets.is_empty());
    parts.map(|it| (it.node, (it.first_weight, it.primitive.targets.len() as u32))).collect()
}

/// The clips of `source`, for `mesh`. Their ids are still the source's. It is `None` if nothing that
/// they move has a namesake.
pub(crate) fn clips(mesh: &MeshAsset, source: &MeshAsset) -> Option<Vec<ClipData>> {
    let namesakes = namesakes(mesh, source);
    let (bindings, morphs, once) =
        (bindings(mesh, source, &namesakes), morphs(mesh), Arc::from([0.0]));
    let clip = |clip: &ClipData| {
        let mut tracks = Vec::new();
        for (at, binding) in (0..).zip(&bindings).filter_map(|(at, it)| Some((at, it.as_ref()?))) {
            // What a clip has no keys for is as the source is at rest, which the mesh may not be.
            let (rest, own) =
                (source.nodes[at as usize].rest, mesh.nodes[binding.node as usize].rest);
            let keyed = clip.tracks_of(at);
            let is_unkeyed = |keys: &Keys| {
                keyed
                    .iter()
                    .all(|it| std::mem::discriminant(&it.keys) != std::mem::discriminant(keys))
            };
            let still = [Keys::Pos([rest.pos].into()), Keys::Rot([rest.rot].into())]
                .into_iter()
                .filter(is_unkeyed);
            let still = still.map(|keys| Track {
                node: at,
                times: Arc::clone(&once),
                curve: Curve::Step,
                keys,
            });
            let is_needed = |track: &Track| match &track.keys {
                Keys::Rot(keys) => !is_alike(keys[0], own.rot),
                _ => true,
            };
            tracks.extend(still.filter_map(|track| binding.track(&track)).filter(is_needed));
            tracks.extend(keyed.iter().filter_map(|track| binding.track(track)));
        }
        tracks.extend(clip.tracks.iter().filter_map(|track| {
            let Keys::Weights { count, values, .. } = &track.keys else { return None };
            let node = namesakes[track.node as usize]?;
            let &(first, count) = morphs.get(&node).filter(|(_, own)| own == count)?;
            Some(Track {
                node,
                keys: Keys::Weights { first, count, values: values.clone() },
                ..track.clone()
            })
        }));
        tracks.sort_by_key(|track| track.node);
        ClipData { name: clip.name.clone(), tracks, ..*clip }
    };
    let mut tracks = source.clips.iter().flat_map(|clip| &clip.tracks).peekable();
    let fits =
        tracks.peek().is_none() || tracks.any(|track| namesakes[track.node as usize].is_some());
    fits.then(|| source.clips.iter().map(clip).collect())
}

fn is_alike(one: Quat, other: Quat) -> bool {
    one.abs_diff_eq(other, 1e-6) || one.abs_diff_eq(-other, 1e-6)
}
