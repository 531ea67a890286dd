//! Turns entities into Nodes.
//!
//! `motion` tracks which entities move, and `static_cache` keeps the Nodes of the others from call
//! to call. `place` applies an entity's transform to each kind of Node, so a new kind needs an arm
//! there.

pub(crate) mod motion;
pub(crate) mod place;
pub(crate) mod static_cache;

use kineo_core::{Group, Id, Node};

use crate::Graph;
use crate::transform::part;
use crate::transform::placement::Placement;
use crate::tree::graph::{NO_SLOT, Record};
use crate::view::place::{is_at_origin, place, takes_whole};

/// Takes the Nodes of one behaviour.
pub struct View<'a> {
    nodes: &'a mut Vec<Node>,
    id: Id,
    entity_id: Id,
}

impl View<'_> {
    /// The behaviour's own id in the Scene, which [`Graph::entity_of`] maps back. For a second
    /// Node of one kind, use `view.id().in_scope(n)`.
    pub fn id(&self) -> Id {
        self.id
    }

    /// Its entity's id in the Scene, for Colliders: those that share it count as one.
    pub fn entity_id(&self) -> Id {
        self.entity_id
    }

    /// Adds a Node, local to the entity. Draws, Sprites and instances take its whole transform, Colliders its
    /// scale along their own axes, TileMaps its scale along x, and the rest its Pose alone.
    pub fn add(&mut self, node: impl Into<Node>) {
        self.nodes.push(node.into());
    }
}

pub struct NodeBuilder<'g> {
    graph: &'g Graph,
    /// The last container that was asked for, and its world transform: neighbours mostly share one.
    last: (u32, Placement),
}

impl<'g> NodeBuilder<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        NodeBuilder { graph, last: (NO_SLOT, Placement::IDENTITY) }
    }

    #[inline]
    fn placement(&mut self, record: &Record) -> Placement {
        if self.last.0 != record.container {
            self.last = (record.container, self.graph.placement(record.container));
        }
        self.last.1.compose(&part::placement(&record.entity.parts))
    }

    /// Adds an entity's own Nodes, in its own space.
    #[inline]
    pub fn add_local(&self, record: &Record, nodes: &mut Vec<Node>) {
        for held in record.entity.behaviours.iter() {
            let (id, entity_id) =
                (self.graph.scene_id(held.id), self.graph.scene_id(record.entity.id));
            held.value.inner.add_nodes(&mut View { nodes, id, entity_id });
        }
    }

    /// Adds an entity's own Nodes, in world space.
    pub fn add_own(&mut self, slot: u32, nodes: &mut Vec<Node>) {
        let (record, start) = (self.graph.record(slot), nodes.len());
        self.add_local(record, nodes);
        if nodes.len() > start {
            let placement = self.placement(record);
            nodes[start..].iter_mut().for_each(|node| place(node, &placement));
        }
    }

    /// Adds the Nodes of an entity and all below it, under a Group for each, so that what turns
    /// with its container is interpolated along an arc. `own` is its one Node, if that is known.
    #[inline]
    pub fn add_subtree(&mut self, slot: u32, own: Option<&Node>, nodes: &mut Vec<Node>) {
        let record = self.graph.record(slot);
        let placement = self.placement(record);
        match own {
            Some(Node::Draw(draw))
                if record.child_count() == 0 && takes_whole(draw, &placement) =>
            {
                nodes.push(
                    draw.clone().with_pose(placement.pose()).with_scale(placement.scale).into(),
                )
            }
            _ => self.add_placed(record, own, &placement, nodes),
        }
    }

    fn add_placed(
        &self,
        record: &Record,
        own: Option<&Node>,
        placement: &Placement,
        nodes: &mut Vec<Node>,
    ) {
        let start = nodes.len();
        match own {
            Some(node) => nodes.push(node.clone()),
            None => self.add_local(record, nodes),
        }
        if record.child_count() == 0 && nodes[start..].iter().all(is_at_origin) {
            return nodes[start..].iter_mut().for_each(|node| place(node, placement));
        }
        let (mut inside, rest) = (nodes.drain(start..).collect::<Vec<_>>(), placement.rest());
        inside.reserve(record.child_count());
        inside.iter_mut().for_each(|node| place(node, &rest));
        let mut children: Vec<_> = record.children().map(|it| self.graph.record(it.slot)).collect();
        children.sort_by_key(|child| child.rank);
        for child in children {
            self.add_placed(
                child,
                None,
                &rest.compose(&part::placement(&child.entity.parts)),
                &mut inside,
            );
        }
        if !inside.is_empty() {
            let mut group =
                Group::new(self.graph.scene_id(record.entity.id)).with_pose(placement.pose());
            group.children = inside;
            nodes.push(group.into());
        }
    }
}
