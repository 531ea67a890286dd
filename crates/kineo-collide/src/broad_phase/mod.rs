//! Where the Colliders in a tree of Nodes are: those of a Scene, or those of a Shared.
//!
//! An Index holds only boxes and places in the tree, so it is cheap to make at each step. A Shared
//! is one item in it, with an Index of its own that is made once.

pub(crate) mod boxes;
pub(crate) mod cache;
pub(crate) mod inlined;
pub(crate) mod probe;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::DVec3;
use kineo_core::collision::collider::{Solid, solid};
use kineo_core::collision::motion::Motion;
use kineo_core::memory::prefetch::fetch_ahead;
use kineo_core::scene::group;
use kineo_core::scene::{MAX_DEPTH, MAX_NODES};
use kineo_core::{Bounds, Group, Id, Node, Pose, Shared};
use parry3d::partitioning::Bvh;

use crate::broad_phase::boxes::Boxes;
use crate::broad_phase::cache::{Cache, tree};
use crate::broad_phase::probe::{Probe, rounded_out};
use crate::joint::local_pose;
use crate::shapes::pieces::{measure, placed_box};
use crate::shapes::placement::{Place, Trajectory};
use crate::validation::{FURTHEST, Fault, check_pose};

/// Building a tree costs about as much as looking through all boxes this often, so a Scene gets
/// one only once it has been asked as much.
const SCANS: u32 = 64;

/// The place of a Node: in which list, and where in it. List 0 is the tree's own.
#[derive(Clone, Copy)]
struct Slot {
    list: u32,
    child: u32,
}

#[derive(Default)]
pub struct Index {
    /// From list 1 on, the Group whose children it is, and that Group's local Pose.
    groups: Vec<(Slot, Pose)>,
    /// The Colliders and the Shareds, depth first, each with its box.
    items: Vec<(Id, Slot)>,
    boxes: Boxes,
    /// The items that are Shareds.
    uses: Vec<u32>,
    /// The items that hold only rigid bodies' Colliders.
    bodies: Vec<u32>,
    /// The box around all, if it is a Shared's.
    bounds: Bounds,
    /// Nothing in it is said to move faster.
    pub speed: f64,
    /// The Colliders and the levels of nesting in it, with those in its Shareds.
    pub count: usize,
    height: usize,
    scans: AtomicU32,
    tree: OnceLock<Bvh>,
    by_id: OnceLock<Vec<(Id, u32)>>,
}

/// A Collider, in world space.
pub struct Candidate<'a> {
    pub solid: Solid<'a>,
    pub scope: Id,
    pub course: Trajectory,
}

/// What an item of an Index is.
pub enum Item<'a> {
    Collider(Candidate<'a>),
    Shared(&'a Shared, Use<'a>),
}

/// One use of an Index.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub nodes: &'a [Node],
    pub cache: &'a Cache,
    pub scope: Id,
    pub course: Trajectory,
}

impl Index {
    /// `depth` is 0 for a Scene's Nodes, and otherwise how deep their Shared is.
    pub fn new(nodes: &[Node], cache: &Cache, depth: usize) -> Index {
        let mut builder = Builder { index: Index::default(), cache, top: depth };
        builder.index.items.reserve(nodes.len());
        builder.index.boxes = Boxes::with_capacity(nodes.len());
        builder.list(nodes, 0, &Carrier { place: Place::ORIGIN, speed: 0.0, spin: 0.0 }, depth);
        let mut index = builder.index;
        if depth > 0 {
            index.bounds = index.boxes.iter().reduce(Bounds::union).unwrap_or_default();
            index.items.shrink_to_fit();
            index.boxes.shrink_to_fit();
            index.scans = SCANS.into();
        }
        index
    }

    /// Whether it has been asked often enough to be worth sorting. No answer depends on that.
    fn is_busy(&self) -> bool {
        self.items.len() > 8
            && (self.scans.load(Ordering::Relaxed) >= SCANS
                || self.scans.fetch_add(1, Ordering::Relaxed) >= SCANS)
    }

    /// Visits, in the tree's order, at least the Colliders that the probe touches once they have
    /// gone their course. Gives the number of Shareds that it searched.
    pub fn visit<'a>(
        &self,
        used: Use<'a>,
        probe: Probe,
        visit: &mut dyn FnMut(Candidate<'a>),
    ) -> usize {
        let local = probe.local_to(&used.course.then).grown(self.speed * used.course.dt);
        let touches = |bounds: Bounds| local.touches(bounds.min, bounds.max);
        let mut near: Vec<u32> = Vec::with_capacity(16);
        if self.is_busy() {
            let tree = self.tree.get_or_init(|| tree(self.boxes.iter()));
            local.search(tree, &mut near);
            near.sort_unstable();
        } else {
            local.sift(&self.boxes, &mut near);
        }
        // A hit may have shortened the probe since.
        let near = near.into_iter().filter(|at| touches(self.boxes.get(*at as usize)));
        self.search(near, used, visit, |index, used, visit| index.visit(used, probe, visit))
    }

    /// Visits, in the tree's order, the Colliders with this id in any scope. Gives the number of
    /// Shareds that it searched.
    pub fn find<'a>(&self, used: Use<'a>, id: Id, visit: &mut dyn FnMut(Candidate<'a>)) -> usize {
        let ids = self.items.iter().map(|item| item.0).zip(0..);
        let mut items = self.uses.clone();
        if self.is_busy() {
            let by_id = self.by_id.get_or_init(|| {
                let mut ids: Vec<(Id, u32)> = ids.collect();
                ids.sort_unstable();
                ids
            });
            let from = &by_id[by_id.partition_point(|it| it.0 < id)..];
            items.extend(from.iter().take_while(|it| it.0 == id).map(|it| it.1));
        } else {
            items.extend(ids.filter(|it| it.0 == id).map(|it| it.1));
        }
        items.sort();
        self.search(items.into_iter(), used, visit, |index, used, visit| {
            index.find(used, id, visit)
        })
    }

    /// In order, the items whose boxes are picked, without those that hold only rigid bodies.
    pub fn obstacles(&self, picks: impl Fn(Bounds) -> bool) -> Vec<u32> {
        if self.scans.load(Ordering::Relaxed) < SCANS || self.items.len() <= 8 {
            let mut bodies = self.bodies.iter().peekable();
            let others = (0..self.items.len() as u32).filter(|at| bodies.next_if_eq(&at).is_none());
            return others.filter(|at| picks(self.bounds_of(*at))).collect();
        }
        let tree = self.tree.get_or_init(|| tree(self.boxes.iter()));
        let near = tree.leaves(|node| picks(Bounds { min: node.mins(), max: node.maxs() }));
        let others = near.filter(|at| self.bodies.binary_search(at).is_err());
        let mut items = Vec::from_iter(others.filter(|at| picks(self.bounds_of(*at))));
        items.sort_unstable();
        items
    }

    /// Visits the items that are Colliders, and has `enter` search those that are Shareds.
    fn search<'a>(
        &self,
        items: impl Iterator<Item = u32>,
        used: Use<'a>,
        visit: &mut dyn FnMut(Candidate<'a>),
        enter: impl Fn(&Index, Use<'a>, &mut dyn FnMut(Candidate<'a>)) -> usize,
    ) -> usize {
        let mut searched = 0;
        for item in items {
            match self.open(item, &used) {
                Some(Item::Collider(found)) => visit(found),
                Some(Item::Shared(shared, inner)) => {
                    searched += 1 + enter(&used.cache.index(shared, 1), inner, visit);
                }
                None => {}
            }
        }
        searched
    }

    /// The id of each item, and whether it is a Shared.
    pub fn items(&self) -> impl Iterator<Item = (Id, bool)> {
        let mut uses = self.uses.iter().peekable();
        self.items.iter().zip(0..).map(move |(item, at)| (item.0, uses.next_if_eq(&&at).is_some()))
    }

    /// The box around an item.
    pub fn bounds_of(&self, item: u32) -> Bounds {
        self.boxes.get(item as usize)
    }

    #[inline(always)]
    pub fn open<'a>(&self, item: u32, used: &Use<'a>) -> Option<Item<'a>> {
        let (_, slot) = self.items[item as usize];
        let (nodes, course) =
            if slot.list == 0 { (used.nodes, used.course) } else { self.follow(used, slot.list) };
        let node = &nodes[slot.child as usize];
        if let Node::Shared(shared) = node {
            let scope = kineo_core::scene::shared::scope_within(shared, used.scope);
            return Some(Item::Shared(
                shared,
                Use { nodes: shared.nodes(), scope, course, ..*used },
            ));
        }
        let solid = solid(node)?;
        let course = course.child(solid.pose, solid.motion);
        Some(Item::Collider(Candidate { solid, scope: used.scope, course }))
    }

    /// A list's Nodes, and the course of their parent.
    fn follow<'a>(&self, used: &Use<'a>, list: u32) -> (&'a [Node], Trajectory) {
        let Some(&(slot, pose)) = self.groups.get((list as usize).wrapping_sub(1)) else {
            return (used.nodes, used.course);
        };
        let (nodes, course) = self.follow(used, slot.list);
        match &nodes[slot.child as usize] {
            Node::Group(group) => (&group.children, course.child(pose, group::motion(group))),
            _ => (&[], course),
        }
    }

    fn path(&self, slot: Slot) -> String {
        match self.groups.get((slot.list as usize).wrapping_sub(1)) {
            Some((above, _)) => format!("{}.children[{}]", self.path(*above), slot.child),
            None => format!("nodes[{}]", slot.child),
        }
    }
}

/// A parent, with the most that its origin moves and that it turns in a second.
struct Carrier {
    place: Place,
    speed: f64,
    spin: f64,
}

impl Carrier {
    #[inline(always)]
    fn child(&self, pose: Pose, motion: Option<&Motion>) -> Carrier {
        let local = Place::of(pose);
        let (speed, spin) =
            motion.map_or((0.0, 0.0), |it| (it.velocity.length(), it.spin.length()));
        Carrier {
            place: self.place.compose(local),
            speed: self.speed_at(local.pos) + f64::from(speed),
            spin: self.spin + f64::from(spin),
        }
    }

    #[inline]
    fn speed_at(&self, local: DVec3) -> f64 {
        self.speed + if self.spin > 0.0 { self.spin * local.length() } else { 0.0 }
    }
}

struct Builder<'a> {
    index: Index,
    cache: &'a Cache,
    top: usize,
}

impl Builder<'_> {
    fn list(&mut self, nodes: &[Node], list: u32, parent: &Carrier, depth: usize) {
        self.index.height = self.index.height.max(depth - self.top);
        for (node, child) in nodes.iter().zip(0..) {
            fetch_ahead(node);
            let slot = Slot { list, child };
            let (kind, id, done) = match node {
                // The stage warns of this.
                Node::Group(_) | Node::Shared(_) if depth >= MAX_DEPTH => continue,
                Node::Group(group) => {
                    let pose =
                        local_pose(group, nodes.split_at(child as usize), &self.cache.meshes);
                    ("Group", group.id, self.group(group, pose, slot, parent, depth + 1))
                }
                Node::Shared(shared) => {
                    ("Shared", Id::NONE, self.shared(shared, slot, parent, depth + 1))
                }
                _ => match solid(node) {
                    Some(solid) => ("Collider", solid.id, self.collider(&solid, slot, parent)),
                    None => continue,
                },
            };
            if let Err(fault) = done {
                let within = if self.top > 0 { "a Shared's " } else { "" };
                let place = || format!(" at {within}{}", self.index.path(slot));
                self.cache.faults.note(fault, kind, id, place);
            }
        }
    }

    #[inline(always)]
    fn collider(&mut self, solid: &Solid, slot: Slot, parent: &Carrier) -> Result<(), Fault> {
        check_pose(solid.pose, solid.motion)?;
        let bounds = measure(solid.form, self.cache)?;
        let mut placed = self.place(&parent.child(solid.pose, solid.motion), bounds, 0.0);
        // A Group's z, which may sort what is drawn, means nothing to a 2D Collider.
        if solid.flat {
            (placed.min.z, placed.max.z) = (-FURTHEST, FURTHEST);
        }
        self.add((solid.id, slot), placed, solid.body);
        self.index.count += 1;
        Ok(())
    }

    #[inline(never)]
    fn group(
        &mut self,
        group: &Group,
        pose: Pose,
        slot: Slot,
        parent: &Carrier,
        depth: usize,
    ) -> Result<(), Fault> {
        let motion = group::motion(group);
        check_pose(pose, motion)?;
        let (groups, items) = (self.index.groups.len(), self.index.items.len());
        self.index.groups.push((slot, pose));
        self.list(&group.children, groups as u32 + 1, &parent.child(pose, motion), depth);
        if self.index.items.len() == items {
            self.index.groups.truncate(groups);
        }
        Ok(())
    }

    #[inline(never)]
    fn shared(
        &mut self,
        shared: &Shared,
        slot: Slot,
        parent: &Carrier,
        depth: usize,
    ) -> Result<(), Fault> {
        let inner = self.cache.index(shared, depth);
        if inner.count == 0 {
            return Ok(());
        }
        if depth + inner.height > MAX_DEPTH || self.index.count + inner.count > MAX_NODES {
            return Err(Fault::TooLarge);
        }
        self.index.count += inner.count;
        self.index.height = self.index.height.max(depth - self.top + inner.height);
        self.index.uses.push(self.index.items.len() as u32);
        let placed = self.place(parent, inner.bounds, inner.speed);
        self.add((Id::NONE, slot), placed, inner.bodies.len() == inner.items.len());
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, item: (Id, Slot), bounds: Bounds, is_bodies: bool) {
        if is_bodies {
            self.index.bodies.push(self.index.items.len() as u32);
        }
        self.index.items.push(item);
        self.index.boxes.push(bounds);
    }

    /// The box around `bounds`, which are local to `carrier`. `speed` is that of what moves in them.
    #[inline(always)]
    fn place(&mut self, carrier: &Carrier, bounds: Bounds, speed: f64) -> Bounds {
        if carrier.speed + carrier.spin + speed > 0.0 {
            // Along an axis on which a box has no end, no turn takes anything out of it.
            let reach = bounds.min.abs().max(bounds.max.abs());
            let reach = reach.map(|far| if far < FURTHEST * 0.5 { far } else { 0.0 });
            self.index.speed = self.index.speed.max(carrier.speed_at(reach.as_dvec3()) + speed);
        }
        let (min, max) = placed_box(&carrier.place, bounds);
        rounded_out(min, max)
    }
}
