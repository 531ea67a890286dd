//! What `step` can ask about the poses of loaded meshes.

use super::animator::strides;
use super::root_motion::{Root, Stride};
use crate::collision::results::space;
use crate::scene::id::hash_name;
use crate::{Animator, Draw, Mesh, Pose, QueryResults};

/// The loaded meshes, as something that poses them.
pub trait Rigs {
    /// The Pose of a Draw's node, by the hash of its name, in the space that the Draw stands in.
    fn joint(&self, draw: &Draw, joint: u64) -> Option<Pose>;
    /// How far some strides take a mesh's root, in its own space.
    fn travel(&self, mesh: Mesh, root: Root, strides: &[Stride]) -> Pose;
}

impl QueryResults {
    /// The Pose of a joint, or of any other named node, in the space that a Draw stands in. The Draw
    /// need not be in a Scene: make it as `view` would, to get the joint as it is in this very step.
    ///
    /// It is `None` if the mesh is not loaded or has no such node, and from the default results.
    pub fn joint(&self, draw: &Draw, joint: &str) -> Option<Pose> {
        space(self.colliders())?.rigs().joint(draw, hash_name(joint))
    }

    /// How far the last `advance` of an Animator [with root motion](Animator::with_root_motion) has
    /// taken this mesh, in its own space and at a scale of 1. Follow it with `pose.compose(motion)`.
    ///
    /// It is the identity if the mesh is not loaded or has no such joint.
    pub fn root_motion(&self, mesh: Mesh, animator: &Animator) -> Pose {
        let known = space(self.colliders()).zip(strides(animator));
        known.map_or(Pose::IDENTITY, |(space, (root, strides))| {
            space.rigs().travel(mesh, root, strides)
        })
    }
}
