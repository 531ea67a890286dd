//! A Scene's tree as flat arrays, in depth-first order.
//!
//! The arrays hold only what pairing and culling need. The rest of a Draw is read from the Scene
//! itself, and only if the Draw may be seen.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use glam::Vec3;
use kineo_core::scene::group::Joint;
use kineo_core::scene::light;
use kineo_core::{Camera, CustomNode, Draw, Emitter, Id, Light, Node, Pose, Shared, Speaker};

use crate::cull::static_batch::StaticBatch;
use crate::sprites::FlatScene2d;

/// Where a Node stands: in which of [`FlatScene::lists`], and at which place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slot {
    pub list: u32,
    pub child: u32,
}

/// A place that has a Pose and may hold Nodes: the Scene itself, which comes first, a Group, a
/// Custom node, Instances, or a Shared that is extracted Node by Node.
#[derive(Clone, Copy)]
pub struct NodeList {
    /// Where its Node stands.
    pub slot: Slot,
    /// The id of the Group that its Nodes count as their parent, even if that id is repeated or
    /// past the capacity.
    pub owner: Option<Id>,
    /// Its local Pose.
    pub pose: Pose,
    pub cut: bool,
    /// The start and end of its longest run of Nodes that hold no memory of their own.
    pub no_drop: (u32, u32),
}

impl NodeList {
    pub fn new(slot: Slot, owner: Option<Id>, pose: Pose, cut: bool) -> NodeList {
        NodeList { slot, owner, pose, cut, no_drop: (0, 0) }
    }
}

/// What culling needs of a Draw.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct FlatDraw {
    pub slot: Slot,
    pub pos: Vec3,
    /// The most that its scale stretches anything.
    pub max_scale: f32,
    /// How far its mesh reaches from the origin, unscaled.
    pub reach: f32,
}

/// Sorts Draws, Custom nodes, Instances and uses of a Shared into the Scene's order: the Draws
/// before it, then the others before it.
pub type Order = [u32; 2];

/// What makes two uses of a Shared the same: its allocation, its scope and its parent's id.
pub type SharedUseKey = (usize, Id, Option<Id>);

/// A Shared that the last Scene had too, and that is therefore not looked into.
pub struct SharedUse {
    pub list: u32,
    pub order: Order,
    /// With the scopes around it applied.
    pub shared: Shared,
    pub static_batch: Arc<StaticBatch>,
}

pub struct FlatCustom {
    /// The list that has its Pose.
    pub list: u32,
    pub order: Order,
    /// With the scopes around it applied.
    pub id: Id,
    pub node: CustomNode,
}

/// Instances or Instances2d.
pub struct FlatInstances {
    /// The list that stands for their Node.
    pub list: u32,
    pub order: Order,
    /// The template's, with the scopes around it applied.
    pub id: Id,
    /// How many of them are within the limit.
    pub count: usize,
    /// Their part of [`FlatScene::instance_ids`], which may end before they do.
    pub ids: Range<usize>,
    /// Those that cannot be drawn, in order.
    pub broken: Vec<u32>,
    pub shown: Shown,
}

/// What instances are copies of.
#[derive(Clone, Copy)]
pub enum Shown {
    /// A Draw, whose mesh has this reach unscaled, and whose shader moves a vertex up to `slack`.
    Draw {
        reach: f32,
        slack: f32,
        animated: bool,
    },
    Sprite,
}

impl FlatInstances {
    #[inline(always)]
    pub fn is_broken(&self, at: usize) -> bool {
        !self.broken.is_empty() && self.broken.binary_search(&(at as u32)).is_ok()
    }

    pub fn are_draws(&self) -> bool {
        matches!(self.shown, Shown::Draw { .. })
    }
}

/// One Scene as arrays.
#[derive(Default)]
pub struct FlatScene {
    /// What paths in warnings start with.
    pub root: &'static str,
    pub draws: Vec<FlatDraw>,
    /// For each Draw, the id that it pairs by.
    pub draw_ids: Vec<Id>,
    /// Parents come before their children.
    pub lists: Vec<NodeList>,
    /// For each list, the id that it pairs by.
    pub list_ids: Vec<Id>,
    /// The lists whose Groups hang from joints, in order.
    pub joints: Vec<(u32, Joint)>,
    pub ambient: Option<Light>,
    /// The other Lights that are used, each with its list.
    pub lights: Vec<(u32, Light)>,
    /// Each with its list, and with the scopes around it applied.
    pub speakers: Vec<(u32, Speaker)>,
    pub customs: Vec<FlatCustom>,
    pub instances: Vec<FlatInstances>,
    /// The ids that their copies pair by.
    pub instance_ids: Vec<Id>,
    /// Each with its list, and with the scopes around it applied.
    pub emitters: Vec<(u32, Emitter)>,
    /// The cameras that Custom nodes carry, each with its list.
    pub cameras: Vec<(u32, Camera)>,
    pub uses: Vec<SharedUse>,
    pub plane: FlatScene2d,
    /// Every use of a Shared, and whether it was left whole.
    pub shared_uses: HashMap<SharedUseKey, bool>,
    /// How many Nodes were looked at.
    pub visited: usize,
    /// How many Draws have an animation.
    pub animated: usize,
    /// For the pieces of long lists.
    pub spare: Vec<FlatScene>,
}

impl FlatScene {
    pub fn clear(&mut self, root: &'static str) {
        self.draws.clear();
        self.draw_ids.clear();
        self.lists.clear();
        self.list_ids.clear();
        self.joints.clear();
        self.lights.clear();
        self.speakers.clear();
        self.customs.clear();
        self.instances.clear();
        self.instance_ids.clear();
        self.emitters.clear();
        self.cameras.clear();
        self.uses.clear();
        self.plane.clear();
        self.shared_uses.clear();
        (self.root, self.ambient, self.visited, self.animated) = (root, None, 0, 0);
        self.lists.push(NodeList::new(Slot::default(), None, Pose::IDENTITY, false));
        self.list_ids.push(Id::NONE);
    }

    /// The Nodes of one of its lists, in the tree that it was made from.
    #[inline]
    pub fn nodes<'a>(&self, tree: &'a [Node], list: u32) -> &'a [Node] {
        if list == 0 { tree } else { self.children(tree, self.lists[list as usize].slot) }
    }

    fn children<'a>(&self, tree: &'a [Node], slot: Slot) -> &'a [Node] {
        match self.node(tree, slot) {
            Node::Group(group) => &group.children,
            Node::Shared(shared) => shared.nodes(),
            _ => &[],
        }
    }

    /// One of its Nodes, in the tree that it was made from.
    #[inline]
    pub fn node<'a>(&self, tree: &'a [Node], slot: Slot) -> &'a Node {
        &self.nodes(tree, slot.list)[slot.child as usize]
    }

    /// One of its Draws, in the tree that it was made from.
    #[inline]
    pub fn draw<'a>(&self, tree: &'a [Node], slot: Slot) -> &'a Draw {
        match self.node(tree, slot) {
            Node::Draw(draw) => draw,
            _ => unreachable!("each entry was made from a Draw"),
        }
    }

    /// The place among its Instances of those that a list stands for.
    pub fn instances_of(&self, list: u32) -> Option<usize> {
        self.instances.binary_search_by_key(&list, |it| it.list).ok()
    }

    /// How many Draws it has, with those that Instances stand for.
    pub fn draw_count(&self) -> usize {
        let copies = self.instances.iter().filter(|it| it.are_draws());
        self.draws.len() + copies.map(|it| it.count - it.broken.len()).sum::<usize>()
    }

    /// A list's world Pose at the step itself.
    pub fn exact_pose(&self, list: u32) -> Pose {
        let NodeList { slot, pose, .. } = self.lists[list as usize];
        if list == 0 { pose } else { self.exact_pose(slot.list).compose(pose) }
    }

    /// The Ambient and then the other Lights, under these Poses of the lists.
    pub fn placed_lights(&self, poses: &[Pose]) -> Vec<Light> {
        let others = self.lights.iter().map(|(list, it)| light::placed(it, poses[*list as usize]));
        self.ambient.into_iter().chain(others).collect()
    }

    /// The joint that a list's Group hangs from, if any.
    #[inline]
    pub fn joint_of(&self, list: u32) -> Option<Joint> {
        let found = self.joints.binary_search_by_key(&list, |(list, _)| *list);
        found.ok().map(|at| self.joints[at].1)
    }

    /// Whether a list's Group, or one above it, hangs from a joint.
    pub fn hangs_from_joint(&self, list: u32) -> bool {
        let parent = self.lists[list as usize].slot.list;
        list != 0 && (self.joint_of(list).is_some() || self.hangs_from_joint(parent))
    }

    /// How a game's author would reach a Node, such as `nodes[2].children[0]`.
    pub fn path(&self, slot: Slot) -> String {
        match slot.list {
            0 => format!("{}[{}]", self.root, slot.child),
            list => {
                format!("{}.children[{}]", self.path(self.lists[list as usize].slot), slot.child)
            }
        }
    }
}
