//! The Node that carries other Nodes.

use std::{fmt, mem};

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::collision::motion::{Motion, clockwise_spin};
use crate::math::transform2d::{degrees_of, right_of, rot_of};
use crate::scene::id::hash_name;
use crate::scene::shared::{last_hold, lists_to_compare};
use crate::serial::nesting;
use crate::serial::nesting::Shown;
use crate::{Id, Node, Pose};

/// A Pose that its children are local to. Groups nest, up to 256 deep, and have no scale.
#[derive(Default, Serialize, Deserialize)]
pub struct Group {
    /// Pairs it with its earlier self. Unique among a Scene's Groups, or [`Id::NONE`]; a Draw
    /// may have the same id.
    pub id: Id,
    /// Where it is. Default: the origin.
    pub pos: Vec3,
    /// How it is turned; its front is +z. Default: not at all.
    pub rot: Quat,
    /// The Nodes that it carries.
    #[serde(with = "nesting")]
    pub children: Vec<Node>,
    cut: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    joint: Option<Box<Joint>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    motion: Option<Box<Motion>>,
}

/// The joint that a Group hangs from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// The Draw whose mesh has the joint.
    pub draw: Id,
    /// The hash of the joint's name.
    pub name: u64,
}

/// The joint that a Group hangs from, if any.
#[inline]
pub fn joint(group: &Group) -> Option<Joint> {
    group.joint.as_deref().copied()
}

/// How a Group is about to move, unless it is still.
#[inline]
pub fn motion(group: &Group) -> Option<&Motion> {
    group.motion.as_deref()
}

impl Group {
    /// An empty Group at the origin.
    #[inline]
    pub fn new(id: impl Into<Id>) -> Group {
        let (pos, rot) = (Vec3::ZERO, Quat::IDENTITY);
        Group {
            id: id.into(),
            pos,
            rot,
            children: Vec::new(),
            cut: false,
            joint: None,
            motion: None,
        }
    }

    /// Sets `pos`.
    #[inline]
    pub fn with_pos(mut self, pos: Vec3) -> Self {
        self.pos = pos;
        self
    }

    /// Sets `rot`.
    #[inline]
    pub fn with_rot(mut self, rot: Quat) -> Self {
        self.rot = rot;
        self
    }

    /// Sets `pos` and `rot`.
    #[inline]
    pub fn with_pose(self, pose: Pose) -> Self {
        self.with_pos(pose.pos).with_rot(pose.rot)
    }

    /// Puts it at a point of the plane.
    #[inline]
    pub fn with_pos_2d(self, pos: Vec2) -> Self {
        self.with_pos(pos.extend(0.0))
    }

    /// Turns it in the plane, in degrees, clockwise.
    #[inline]
    pub fn with_rotation_2d(self, degrees: f32) -> Self {
        self.with_rot(rot_of(degrees))
    }

    /// Marks it as having jumped in this step, so that it shows at its new place at once.
    #[inline]
    pub fn with_cut(mut self, cut: bool) -> Self {
        self.cut = cut;
        self
    }

    /// Hangs it from a joint, or any other named node, of an animated Draw: a sword in a hand.
    /// Its Pose is then local to that joint. The Draw must be in the same list as this Group.
    pub fn with_joint(mut self, draw: impl Into<Id>, joint: &str) -> Self {
        self.joint = Some(Box::new(Joint { draw: draw.into(), name: hash_name(joint) }));
        self
    }

    /// Says how fast `pos` changes in the coming step, in units a second, so that the Colliders in
    /// it carry and push Characters. The game still moves it. Default: zero.
    pub fn with_velocity(mut self, velocity: Vec3) -> Self {
        crate::memory::rare_fields::edit(&mut self.motion, |motion| motion.velocity = velocity);
        self
    }

    /// Says how fast it turns in the coming step, for the same purpose: about this axis of its
    /// parent's, at as many radians a second as the axis is long. Default: zero.
    pub fn with_spin(mut self, spin: Vec3) -> Self {
        crate::memory::rare_fields::edit(&mut self.motion, |motion| motion.spin = spin);
        self
    }

    /// [`Group::with_velocity`] in 2D.
    pub fn with_velocity_2d(self, velocity: glam::Vec2) -> Self {
        self.with_velocity(velocity.extend(0.0))
    }

    /// [`Group::with_spin`] in 2D, in degrees a second clockwise.
    pub fn with_spin_2d(self, spin: f32) -> Self {
        self.with_spin(clockwise_spin(spin))
    }

    /// Adds a child.
    #[inline]
    pub fn with(mut self, node: impl Into<Node>) -> Self {
        self.room().push(node.into());
        self
    }

    /// Adds children, reserving room for them at once. An `Option` adds one or none.
    #[inline]
    pub fn with_all(mut self, nodes: impl IntoIterator<Item = impl Into<Node>>) -> Self {
        crate::memory::prefetch::extend(self.room(), nodes.into_iter().map(Into::into));
        self
    }

    #[inline]
    fn room(&mut self) -> &mut Vec<Node> {
        if self.children.capacity() == 0 {
            self.children = crate::memory::vec_pool::children();
        }
        &mut self.children
    }

    /// `pos` and `rot`.
    #[inline]
    pub fn pose(&self) -> Pose {
        Pose::new(self.pos, self.rot)
    }

    /// Where it is in the plane.
    #[inline]
    pub fn pos_2d(&self) -> Vec2 {
        self.pos.truncate()
    }

    /// How it is turned in the plane, in degrees clockwise, from −180 to 180.
    pub fn rotation_2d(&self) -> f32 {
        degrees_of(right_of(self.rot))
    }

    /// Whether it jumped in this step.
    #[inline]
    pub fn cut(&self) -> bool {
        self.cut
    }
}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Group { id, pos, rot, children, cut, joint, motion } = self;
        (f.debug_struct("Group").field("id", id).field("pos", pos).field("rot", rot))
            .field("children", &Shown(children))
            .field("cut", cut)
            .field("joint", joint)
            .field("motion", motion)
            .finish()
    }
}

fn childless(group: &Group) -> Group {
    Group {
        children: Vec::new(),
        joint: group.joint.clone(),
        motion: group.motion.clone(),
        ..*group
    }
}

// Cloning and comparing go in loops for the reason that `dismantle` does.
impl Clone for Group {
    fn clone(&self) -> Group {
        let (mut whole, mut waiting) = (childless(self), Vec::new());
        let mut next = Some((&self.children, &mut whole.children));
        while let Some((nodes, copies)) = next {
            copies.reserve_exact(nodes.len());
            copies.extend(nodes.iter().map(|node| match node {
                Node::Group(group) => childless(group).into(),
                _ => node.clone(),
            }));
            waiting.extend(nodes.iter().zip(copies).filter_map(|pair| match pair {
                (Node::Group(group), Node::Group(copy)) => {
                    Some((&group.children, &mut copy.children))
                }
                _ => None,
            }));
            next = waiting.pop();
        }
        whole
    }
}

fn alike_but_for_children(a: &Group, b: &Group) -> bool {
    let Group { id, pos, rot, children: _, cut, joint, motion } = a;
    (id, pos, rot, cut, joint, motion) == (&b.id, &b.pos, &b.rot, &b.cut, &b.joint, &b.motion)
}

impl PartialEq for Group {
    fn eq(&self, other: &Group) -> bool {
        alike_but_for_children(self, other) && equal((&self.children, &other.children))
    }
}

/// Whether two lists are equal, with all that is nested in them.
pub(crate) fn equal<'a>(lists: (&'a [Node], &'a [Node])) -> bool {
    let (mut next, mut waiting) = (Some(lists), Vec::new());
    while let Some((ours, theirs)) = next {
        let alike = |pair: (&'a Node, &'a Node)| match pair {
            (Node::Group(a), Node::Group(b)) => {
                waiting.push((&a.children[..], &b.children[..]));
                alike_but_for_children(a, b)
            }
            (Node::Shared(a), Node::Shared(b)) => {
                lists_to_compare(a, b).map(|lists| waiting.push(lists)).is_some()
            }
            (a, b) => a == b,
        };
        if ours.len() != theirs.len() || !ours.iter().zip(theirs).all(alike) {
            return false;
        }
        next = waiting.pop();
    }
    true
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.children.is_empty() {
            dismantle(mem::take(&mut self.children));
        }
    }
}

/// Frees nested Nodes in a loop: the compiler's recursion would overflow the stack on a Scene that
/// is nested far past the limit.
pub(crate) fn dismantle(mut list: Vec<Node>) {
    let nests = |node: &Node| matches!(node, Node::Group(_) | Node::Shared(_));
    let mut lists = Vec::new();
    loop {
        for node in &mut list {
            match node {
                Node::Group(group) if group.children.iter().any(nests) => {
                    lists.push(mem::take(&mut group.children))
                }
                Node::Shared(shared) => lists.extend(last_hold(shared)),
                _ => {}
            }
        }
        match lists.pop() {
            Some(next) => list = next,
            None => return,
        }
    }
}
