//! The Groups that hang from the joints of animated Draws.

use kineo_assets::{Library, Posed};
use kineo_core::{Id, Pose, Warnings};

use crate::interpolate::{InterpolatedDraw, ScenePairRef};

impl ScenePairRef<'_> {
    /// Finds the Draw and the node that each Group on a joint hangs from, and warns of those
    /// that have none.
    pub fn attachments(&self, library: &Library, warnings: &mut Warnings) -> Vec<JointAttachment> {
        let flat = self.current.flat;
        if flat.joints.is_empty() {
            return Vec::new();
        }
        let wanted = flat.joints.iter().map(|(_, joint)| (joint.draw, None));
        let mut draws: foldhash::HashMap<Id, Option<usize>> = wanted.collect();
        for (index, id) in flat.draw_ids.iter().enumerate().filter(|(_, id)| **id != Id::NONE) {
            draws.entry(*id).and_modify(|found| *found = Some(index));
        }
        let attachments = flat.joints.iter().filter_map(|&(list, joint)| {
            let slot = flat.lists[list as usize].slot;
            let mut warn = |fault: &str| {
                warnings.warn("unknown-joint", joint.name ^ u64::from(joint.draw), || {
                    format!(
                        "the Group at {} hangs from the Draw {:?}, {fault}",
                        flat.path(slot),
                        joint.draw
                    )
                });
            };
            let Some(draw) =
                draws[&joint.draw].filter(|draw| flat.draws[*draw].slot.list == slot.list)
            else {
                warn("which is not in the same list; put them side by side");
                return None;
            };
            let asset = library.mesh(flat.draw(self.current.tree, flat.draws[draw].slot).mesh)?;
            let Some(node) = asset.node_named(joint.name) else {
                let names: Vec<_> = asset.nodes.iter().map(|node| &node.name).take(60).collect();
                warn(&format!("whose mesh has no node of that name; its nodes include {names:?}"));
                return None;
            };
            let was_attached =
                self.previous.flat.joint_of(self.list_partners[list as usize]) == Some(joint);
            Some(JointAttachment { list, draw, node, was_attached })
        });
        attachments.collect()
    }
}

/// A Group that hangs from a joint.
pub struct JointAttachment {
    pub list: u32,
    pub draw: usize,
    pub node: u32,
    pub was_attached: bool,
}

/// The world Pose of one node of an animated Draw.
pub fn joint_pose(
    shown: &InterpolatedDraw,
    node: u32,
    library: &Library,
    posed: &mut Posed,
) -> Pose {
    let Some(asset) = library.mesh(shown.draw.mesh) else { return shown.pose };
    posed.evaluate(asset, &shown.animation());
    posed.joint(node, &shown.matrix(), shown.pose.rot)
}
