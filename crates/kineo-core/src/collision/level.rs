//! A model's nodes as scenery that collides.

use std::sync::Arc;

use super::shape::Form;
use super::{Collider, Shape};
use crate::scene::id::hash_name;
use crate::{Draw, Id, MeshInfo, Node, NodeInfo, Shared};

/// What [`MeshInfo::level`] makes of a node. `true` stands for `Solid`, and `false` for `LeftOut`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It is seen, and collides.
    #[default]
    Solid,
    /// It is only seen: grass, or water.
    Decoration,
    /// It only collides: a fence around the world, or a simple stand-in for a detailed mesh.
    Barrier,
    /// Neither: a spawn point or a coin, which the game handles itself.
    LeftOut,
}

impl From<bool> for Role {
    fn from(solid: bool) -> Self {
        if solid { Role::Solid } else { Role::LeftOut }
    }
}

impl MeshInfo {
    /// A level as one Shared: its Draws, its Lights, and Colliders of its triangles. `filter` is
    /// asked about each node, and what it takes from one it takes from that node's children too.
    ///
    /// Each topmost node becomes one Collider, on layer 1, with the id `Id::new("level", n)` for
    /// its place `n` in [`MeshInfo::nodes`]. Nodes below those are left out by their names, so
    /// such a node needs a name of its own, as Blender gives it.
    pub fn level<R: Into<Role>>(&self, mut filter: impl FnMut(&NodeInfo) -> R) -> Shared {
        let nodes = self.nodes();
        // Whether each node is seen, and whether it collides.
        let mut kept: Vec<(bool, bool)> = Vec::with_capacity(nodes.len());
        for node in nodes {
            let role = filter(node).into();
            let above = node.parent().and_then(|parent| kept.get(parent).copied());
            let (seen, solid) = above.unwrap_or((true, true));
            kept.push((
                seen && matches!(role, Role::Solid | Role::Decoration),
                solid && matches!(role, Role::Solid | Role::Barrier),
            ));
        }
        let seen = nodes.iter().zip(&kept).filter(|(_, kept)| kept.0);
        let mut level: Vec<Node> = seen.filter_map(|(it, _)| it.light()).map(Node::from).collect();
        for (at, top) in nodes.iter().enumerate().filter(|(_, node)| node.parent().is_none()) {
            let Some(mesh) = top.mesh() else { continue };
            let left_out = |keeps: fn(&(bool, bool)) -> bool| {
                let below = nodes[at + 1..].iter().zip(&kept[at + 1..]);
                below
                    .map_while(|(node, own)| Some((node, kept.get(node.parent()?)?, own)))
                    .filter(move |(node, above, own)| {
                        keeps(above) && !keeps(own) && !node.name().is_empty()
                    })
                    .map(|(node, ..)| node.name())
            };
            let (pose, scale) = (top.pose(), top.scale());
            if kept[at].0 && !top.is_hidden() {
                let draw = Draw::new(Id::NONE, mesh).with_pose(pose).with_scale(scale);
                level.push(draw.with_hidden(left_out(|kept| kept.0)).into());
            }
            // Exporters hide a node by scaling it to nothing.
            if kept[at].1 && scale != glam::Vec3::ZERO {
                let hidden: Vec<u64> = left_out(|kept| kept.1).map(hash_name).collect();
                let hidden = (!hidden.is_empty()).then(|| Arc::new(hidden));
                let shape = Shape(Form::Mesh { mesh, scale, hidden });
                level
                    .push(Collider::new(Id::new("level", at as u32), shape).with_pose(pose).into());
            }
        }
        Shared::new(level)
    }
}
