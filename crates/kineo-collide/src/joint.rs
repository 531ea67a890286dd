//! Where a Group that hangs from a joint is.

use kineo_assets::MeshTable;
use kineo_core::animation::rig::Rigs;
use kineo_core::scene::group;
use kineo_core::{Group, Node, Pose};

/// A Group's Pose in its parent's space, given the Nodes before and after it in its list. If its
/// joint is not found, which the stage warns of, that is its own Pose.
#[inline]
pub fn local_pose(group: &Group, (before, after): (&[Node], &[Node]), meshes: &MeshTable) -> Pose {
    let hung = group::joint(group).and_then(|joint| {
        // Posing a model is dear, and most such Groups only show something.
        group.children.iter().find(|node| !matches!(node, Node::Draw(_)))?;
        let body = before.iter().rev().chain(after).find_map(|node| match node {
            Node::Draw(body) if body.id == joint.draw => Some(body),
            _ => None,
        })?;
        meshes.joint(body, joint.name)
    });
    hung.map_or(group.pose(), |joint| joint.compose(group.pose()))
}
