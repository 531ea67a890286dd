//! Root motion: how far a clip carries its root joint from the first key.

use glam::{Affine3A, Quat, Vec3};
use kineo_core::Pose;
use kineo_core::animation::root_motion::{Root, Stride};
use kineo_core::math::pose::{Axes, unit};

use super::clip::ClipData;
use crate::mesh::MeshAsset;
use crate::mesh::transform::Transform;

/// A step that holds more repeats of a clip than this moves by this many.
const MOST_REPEATS: f32 = 1024.0;

/// A node's transform in the model's space, with one clip playing.
fn matrix(mesh: &MeshAsset, node: Option<u32>, clip: &ClipData, time: f32) -> Affine3A {
    let chain = std::iter::successors(node, |&node| mesh.nodes[node as usize].parent);
    let local = |node: u32| clip.sample_node(time, node, mesh.nodes[node as usize].rest).matrix();
    mesh.origin * chain.fold(Affine3A::IDENTITY, |below, node| local(node) * below)
}

/// The move that is the game's, of the whole model from the clip's first key to `time`.
fn carried(mesh: &MeshAsset, (root, node): (Root, u32), clip: &ClipData, time: f32) -> Pose {
    let [first, now] = [clip.start, time].map(|time| matrix(mesh, Some(node), clip, time));
    let (from, to) = (Vec3::from(first.translation), Vec3::from(now.translation));
    let turn = || {
        let [first, now] = [first, now].map(|it| Axes::of(&it).apply(Quat::IDENTITY));
        let whole = now * first.conjugate();
        unit(Quat::from_xyzw(0.0, whole.y, 0.0, whole.w))
    };
    let rot = if root.turns { turn() } else { Quat::IDENTITY };
    let pos = to - rot * from;
    Pose::new(if root.rises { pos } else { pos.with_y(0.0) }, rot)
}

/// Takes that move out of a clip's pose.
pub(super) fn hold(
    mesh: &MeshAsset,
    root: Root,
    clip: &ClipData,
    time: f32,
    locals: &mut [Transform],
) {
    let Some(node) = mesh.node_named(root.joint) else { return };
    let parent = matrix(mesh, mesh.nodes[node as usize].parent, clip, time);
    let (local, axes) = (&mut locals[node as usize], Axes::of(&parent));
    let moved = Pose::new(parent.transform_point3(local.pos), axes.apply(local.rot));
    let held = carried(mesh, (root, node), clip, time).relative(moved);
    let pos = parent.inverse().transform_point3(held.pos);
    if pos.is_finite() {
        (local.pos, local.rot) = (pos, axes.inverse().apply(held.rot));
    }
}

/// The moves of some strides, mixed by their shares.
pub(super) fn travel(mesh: &MeshAsset, root: Root, strides: &[Stride]) -> Pose {
    let (mut pos, mut angle) = (Vec3::ZERO, 0.0);
    for stride in strides {
        let Some((node, clip)) = mesh.node_named(root.joint).zip(mesh.clip(stride.clip)) else {
            continue;
        };
        let at = |time| carried(mesh, (root, node), clip, time);
        let (length, end) = (clip.duration - clip.start, stride.from + stride.seconds);
        let mut reached = at(end);
        if stride.looping && length > 0.0 && end >= clip.duration {
            let (whole, past) = (at(clip.duration), end - clip.duration);
            let repeats = (past / length).min(MOST_REPEATS) as u32;
            reached = (0..=repeats).fold(at(clip.start + past % length), |it, _| whole.compose(it));
        }
        let moved = at(stride.from).relative(reached);
        let rot = if moved.rot.w < 0.0 { -moved.rot } else { moved.rot };
        pos += moved.pos * stride.share;
        angle += 2.0 * libm::atan2f(rot.y, rot.w) * stride.share;
    }
    Pose::new(pos, Quat::from_rotation_y(angle))
}
