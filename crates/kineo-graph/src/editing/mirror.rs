//! Changes a Graph with no hook called, no name checked, and nothing counted as moving.

use kineo_core::Node;

use crate::tree::children::Link;
use crate::tree::graph::ROOT;
use crate::view::NodeBuilder;
use crate::{ContainerKind, Entity, Graph, Handle};

/// The bits of a rank below those of its layer, and the room left between two new ranks.
const ORDER: u64 = (1 << 48) - 1;
const SPACING: u64 = 1 << 16;

/// A small number that no other live node has.
pub fn slot(node: Handle) -> usize {
    node.slot as usize
}

/// The node that has this number.
pub fn handle(graph: &Graph, slot: usize) -> Handle {
    graph.handle(slot as u32)
}

/// Adds an entity, to be drawn between two of its siblings. It also tells whether there was room
/// there; if not, call [`order`].
pub fn add(
    graph: &mut Graph,
    mut entity: Entity,
    container: Handle,
    [before, after]: [Option<Handle>; 2],
) -> (Handle, bool) {
    let rank = |node: Handle| graph.record(node.slot).rank & ORDER;
    let low = before.map_or(0, rank);
    let high = after.map_or(ORDER.min(low + 2 * SPACING), rank);
    let is_list = *graph.record(container.slot).entity.container_kind() == ContainerKind::List;
    _ = graph.claim_ids(&mut entity);
    let node = graph.allocate_slot(entity);
    let (link, (layer, _)) =
        (graph.last_link(node.slot, container.slot), graph.list_for(node.slot, container.slot));
    graph.link(node.slot, Link { rank: u64::from(layer) << 48 | low.midpoint(high), ..link });
    graph.join_scene(node.slot);
    (node, low + 1 < high && !is_list)
}

/// Has a container's children drawn in this order.
pub fn order(graph: &mut Graph, container: Handle, children: impl Iterator<Item = Handle>) {
    for (place, child) in (1..).zip(children) {
        let (layer, _) = graph.list_for(child.slot, container.slot);
        graph.record_mut(child.slot).rank = u64::from(layer) << 48 | (place * SPACING);
    }
    graph.note_new_rank(container.slot);
}

/// Adds a copy of a prefab after a container's children. Gives each of the prefab's nodes, parents
/// first, with its copy and its depth. The copies' names become labels, and leave the names free.
pub fn graft(graph: &mut Graph, prefab: &Graph, container: Handle) -> Vec<(Handle, Handle, usize)> {
    let mut above = vec![container];
    let copies = prefab.walk(ROOT).map(|(slot, depth)| {
        let mut entity = prefab.record(slot).entity.clone();
        if let Some(label) = entity.label().map(Into::into) {
            entity.name = None;
            entity.edit_rare(|rare| rare.label = Some(label));
        }
        // With new ids, the copy takes none that the file may yet use. Its references stay the prefab's.
        entity.id = Default::default();
        entity.behaviours.iter_mut().for_each(|held| held.id = Default::default());
        above.truncate(depth + 1);
        let copy = add(graph, entity, above[depth], [None, None]).0;
        graph.record_mut(copy.slot).rank =
            if depth == 0 { ORDER } else { prefab.record(slot).rank };
        above.push(copy);
        (prefab.handle(slot), copy, depth)
    });
    copies.collect()
}

/// Frees a node with all that is below it, and gives them all.
pub fn remove(graph: &mut Graph, node: Handle) -> Vec<Handle> {
    let gone = Vec::from_iter(graph.walk(node.slot).map(|(slot, _)| graph.handle(slot)));
    graph.unlink(node.slot);
    for node in &gone {
        graph.quit_scene(node.slot);
        graph.motion.forget(node.slot);
        graph.free_slot(node.slot);
    }
    gone
}

/// Gives a node another entity. It keeps its children.
pub fn replace(graph: &mut Graph, node: Handle, entity: Entity) {
    graph.replace_entity(node, entity);
}

/// What sorts a node among all others in the order that Sprites are painted in.
pub fn painting_order(graph: &Graph, node: Handle) -> Vec<u64> {
    graph.path(node.slot)
}

/// Takes a Node from an entity's space to the world's.
pub fn place(graph: &Graph, node: Handle, own: &mut Node) {
    crate::view::place::place(own, &graph.placement(node.slot));
}

/// Gives entities' own Nodes, in world space.
pub struct Viewer<'g>(NodeBuilder<'g>);

impl<'g> Viewer<'g> {
    /// It is quickest for neighbours.
    pub fn new(graph: &'g Graph) -> Self {
        Viewer(NodeBuilder::new(graph))
    }

    /// Replaces the contents of `nodes`.
    pub fn view(&mut self, node: Handle, nodes: &mut Vec<Node>) {
        nodes.clear();
        self.0.add_own(node.slot, nodes);
    }
}
