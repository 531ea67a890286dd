//! Answers what `step` asks about poses.

use kineo_core::animation::rig::Rigs;
use kineo_core::animation::root_motion::{Root, Stride};
use kineo_core::math::pose::unit;
use kineo_core::scene::draw;
use kineo_core::{Draw, Mesh, Pose};

use crate::{MeshTable, Posed};

impl Rigs for MeshTable {
    fn joint(&self, draw: &Draw, joint: u64) -> Option<Pose> {
        let (asset, mut posed) = (self.mesh(draw.mesh)?, Posed::default());
        let node = asset.node_named(joint)?;
        posed.evaluate(asset, &draw::own_animation(draw));
        Some(posed.joint(node, &draw::local_matrix(draw), unit(draw.rot)))
    }

    fn travel(&self, mesh: Mesh, root: Root, strides: &[Stride]) -> Pose {
        self.mesh(mesh).map_or(Pose::IDENTITY, |mesh| super::root::travel(mesh, root, strides))
    }
}
