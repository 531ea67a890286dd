//! One node of a model, with its children, as a mesh of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::Affine3A;

use crate::animation::clip::{ClipData, Keys, Track};
use crate::animation::properties::Visibility;
use crate::mesh::assemble::{complete, overflowed};
use crate::mesh::transform::Transform;
use crate::mesh::{MeshAsset, MeshNode, Part, Skin};

/// `root` and its descendants, with `root` at rest at the origin. It shares the primitives and
/// keys of `whole`, and has all its clips: those that move `root` move it from where it rests.
///
/// Joints elsewhere in the file come too if its skins need them, but nothing that hangs from them.
pub(crate) fn subtree(whole: &MeshAsset, root: u32) -> MeshAsset {
    let inside = whole.below(root);
    let parts = of_nodes(&whole.parts, &inside, |part| part.node);

    let skins = parts.iter().filter_map(|part| part.skin);
    let skins: Vec<u32> = skins.collect::<BTreeSet<_>>().into_iter().collect();
    let joints = skins.iter().flat_map(|&skin| &whole.skins[skin as usize].joints);
    let kept = kept_nodes(whole, &inside, joints.map(|&(node, _)| node));
    let place = |list: &[u32], old: u32| list.binary_search(&old).ok().map(|at| at as u32);
    let new_node = |old: u32| kept.partition_point(|&node| node < old) as u32;

    let (properties, variants) = (whole.properties, whole.variants.clone());
    let weights = whole.weights[..properties].to_vec();
    let mut mesh = MeshAsset { properties, variants, weights, ..MeshAsset::default() };
    for &old in &kept {
        let node = &whole.nodes[old as usize];
        let parent = node.parent.and_then(|parent| place(&kept, parent));
        let light = node.light.filter(|_| inside.contains(&old));
        // A game that asks for a hidden node wants to see it.
        let is_above = old < inside.start || (old == root && node.visibility == Visibility::Hidden);
        let visibility = if is_above { Visibility::Shown } else { node.visibility };
        mesh.nodes.push(MeshNode { parent, light, visibility, ..node.clone() });
    }
    for &skin in &skins {
        let joints = whole.skins[skin as usize].joints.iter();
        mesh.skins
            .push(Skin { joints: joints.map(|&(node, bind)| (new_node(node), bind)).collect() });
    }

    // Where the weights of each node now start.
    let mut weights = BTreeMap::new();
    for parts in parts.chunk_by(|a, b| a.node == b.node) {
        let count = parts.iter().map(|part| part.primitive.targets.len()).max().unwrap_or(0);
        let first_weight = mesh.weights.len() as u32;
        mesh.weights.extend(&whole.weights[parts[0].first_weight as usize..][..count]);
        weights.insert(parts[0].node, first_weight);
        mesh.parts.extend(parts.iter().map(|part| Part {
            node: new_node(part.node),
            skin: part.skin.and_then(|skin| place(&skins, skin)),
            first_weight,
            ..part.clone()
        }));
    }

    let alone = kept.len() == inside.len();
    let old_root = &whole.nodes[root as usize];
    let undo = if alone { old_root.rest.matrix() } else { old_root.matrix }.inverse();
    let animated = whole.clips.iter().any(|clip| {
        of_nodes(&clip.tracks, &(root..root + 1), |track| track.node).iter().any(Track::moves_node)
    });
    // Dropping the root's transform is exact, where undoing it is not or cannot be done at all.
    let dropped = alone && !(animated && undo.is_finite());
    if dropped {
        mesh.nodes[0].rest = Transform::default();
    } else {
        mesh.origin = if undo.is_finite() { undo } else { Affine3A::IDENTITY };
    }

    let span = kept[0]..kept[kept.len() - 1] + 1;
    let new_track = |old: &Track| {
        let mut track = Track { node: place(&kept, old.node)?, ..old.clone() };
        match &mut track.keys {
            Keys::Weights { first, .. } => *first = *weights.get(&old.node)?,
            Keys::Properties { .. } => return None,
            _ if dropped && old.node == root => return None,
            _ => {}
        }
        Some(track)
    };
    for clip in &whole.clips {
        let tracks = of_nodes(&clip.tracks, &span, |track| track.node);
        let shared =
            clip.tracks_of(0).iter().filter(|it| matches!(it.keys, Keys::Properties { .. }));
        let tracks = shared.cloned().chain(tracks.iter().filter_map(new_track)).collect();
        mesh.clips.push(ClipData { name: clip.name.clone(), tracks, ..*clip });
    }
    // A node of absurd size may fit in 32-bit numbers only while its own scale shrinks it.
    let measurable =
        |mesh: &MeshAsset| overflowed(mesh).is_none() && mesh.bounds.size().is_finite();
    Some(complete(mesh)).filter(measurable).unwrap_or_default()
}

/// The nodes `inside`, sorted. If any of `joints` is not among them, then also those joints and
/// the ancestors of all.
fn kept_nodes(
    whole: &MeshAsset,
    inside: &Range<u32>,
    joints: impl Iterator<Item = u32>,
) -> Vec<u32> {
    let mut kept: BTreeSet<u32> = inside.clone().collect();
    let mut wanted: Vec<u32> = joints.filter(|joint| !inside.contains(joint)).collect();
    if !wanted.is_empty() {
        wanted.extend(whole.nodes[inside.start as usize].parent);
    }
    while let Some(node) = wanted.pop() {
        if kept.insert(node) {
            wanted.extend(whole.nodes[node as usize].parent);
        }
    }
    kept.into_iter().collect()
}

/// The items, which are sorted by node, that belong to `nodes`.
fn of_nodes<'a, T>(items: &'a [T], nodes: &Range<u32>, node: impl Fn(&T) -> u32) -> &'a [T] {
    let first = |bound: u32| items.partition_point(|item| node(item) < bound);
    &items[first(nodes.start)..first(nodes.end)]
}
