//! The Nodes that were last handed to the Scene, kept so that the next call costs what changed.
//!
//! The order of Draws does not matter, so those of static entities go into large `batches`. All
//! other Nodes, and the entities that move, are kept in the order of the tree, in short `runs`.
//! None of this is part of the Graph's value: it can be dropped and made again.

mod batches;
mod runs;

use std::sync::{Mutex, MutexGuard, PoisonError};

use kineo_core::Node;
use kineo_core::scene::group;

use self::batches::{Batches, PendingDraws};
use self::runs::{Role, Runs};
use crate::Graph;
use crate::storage::BitSet;
use crate::view::NodeBuilder;

/// The most entities that one call files as static again, so that a crowd which stops costs no frame
/// much. Until its turn each is shown as if it moved, which looks the same.
const SETTLED_AT_ONCE: usize = 1024;

#[derive(Clone, Default)]
struct StaticNodes {
    /// The slots for which what is kept may be out of date.
    touched: BitSet,
    /// The entities that are kept as moving, with one Draw.
    lone_movers: BitSet,
    /// Those of them that have stopped.
    settling: BitSet,
    batches: Batches,
    runs: Runs,
}

/// Empty until Nodes are first asked for. `view` has only `&self`, hence the lock.
#[derive(Default)]
pub struct StaticCache(Mutex<Option<Box<StaticNodes>>>);

impl StaticCache {
    fn lock(&self) -> MutexGuard<'_, Option<Box<StaticNodes>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn static_nodes(&mut self) -> Option<&mut StaticNodes> {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).as_deref_mut()
    }

    pub fn touch(&mut self, slot: u32) {
        if let Some(static_nodes) = self.static_nodes() {
            static_nodes.touched.insert(slot);
        }
    }

    /// Notes that an entity without children has stopped.
    pub fn settle(&mut self, slot: u32) {
        if let Some(StaticNodes { touched, lone_movers, settling, .. }) = self.static_nodes() {
            if lone_movers.contains(slot) { settling } else { touched }.insert(slot);
        }
    }

    /// Touches those of the slots whose order matters.
    pub fn touch_ordered(&mut self, slots: impl Iterator<Item = u32>) {
        if let Some(StaticNodes { touched, runs, .. }) = self.static_nodes() {
            slots.filter(|slot| runs.holds(*slot)).for_each(|slot| touched.insert(slot));
        }
    }
}

impl Clone for StaticCache {
    fn clone(&self) -> Self {
        StaticCache(Mutex::new(self.lock().clone()))
    }
}

impl Graph {
    /// The Nodes that show the scene: `Scene::new(camera).with_all(graph.nodes())`.
    ///
    /// Static entities come in Shareds that last from call to call, so the cost follows what has
    /// changed. Sprites and Lights come in the order of the tree.
    pub fn nodes(&self) -> Vec<Node> {
        let mut cache = self.cache.lock();
        // It is taken out, so that a behaviour that panics leaves none rather than half of one.
        let mut static_nodes = cache.take().unwrap_or_else(|| {
            let mut static_nodes = Box::<StaticNodes>::default();
            (0..self.records.len() as u32).for_each(|slot| static_nodes.touched.insert(slot));
            static_nodes
        });
        let builder = &mut NodeBuilder::new(self);
        if !static_nodes.touched.is_empty() || !static_nodes.settling.is_empty() {
            static_nodes.choose_settlers(self);
            static_nodes.update(self, builder);
        }
        let mut nodes =
            Vec::with_capacity(static_nodes.batches.len() + static_nodes.runs.segments());
        nodes.extend(static_nodes.batches.nodes());
        static_nodes.runs.add_nodes(builder, &mut nodes);
        *cache = Some(static_nodes);
        nodes
    }
}

impl StaticNodes {
    /// Touches those that have stopped and whose turn it is, and each that has since got a child.
    fn choose_settlers(&mut self, graph: &Graph) {
        if self.settling.is_empty() {
            return;
        }
        let containers = self
            .touched
            .iter()
            .filter_map(|slot| Some(graph.records.get(slot as usize)?.container));
        let due = self.settling.iter().take(SETTLED_AT_ONCE);
        let due =
            Vec::from_iter(due.chain(containers.filter(|slot| self.settling.contains(*slot))));
        due.into_iter().for_each(|slot| self.touched.insert(slot));
    }

    fn update(&mut self, graph: &Graph, builder: &mut NodeBuilder) {
        let (mut pending, mut roles, mut nodes) = (PendingDraws::default(), Vec::new(), Vec::new());
        for slot in std::mem::take(&mut self.touched).iter() {
            self.batches.hide(slot);
            self.settling.remove(slot);
            let in_scene = graph.records.get(slot as usize).is_some_and(|record| record.in_scene);
            let role = if !in_scene || graph.is_carried(slot) {
                None
            } else if graph.moves(slot) {
                nodes.clear();
                if !graph.motion.changing.contains(slot) {
                    builder.add_local(graph.record(slot), &mut nodes);
                }
                Some(Role::Moving(nodes.pop().filter(|_| nodes.is_empty())))
            } else if graph.motion.changing.contains(slot) {
                Some(Role::Changing)
            } else {
                nodes.clear();
                builder.add_own(slot, &mut nodes);
                take_draws(&mut nodes, 0).for_each(|draw| pending.add(slot, draw));
                (!nodes.is_empty()).then_some(Role::Static)
            };
            match role {
                Some(Role::Moving(Some(Node::Draw(_)))) => self.lone_movers.insert(slot),
                _ => self.lone_movers.remove(slot),
            }
            if role.is_some() || self.runs.holds(slot) {
                roles.push((slot, role));
            }
        }
        self.batches.add(pending);
        self.runs.update(graph, builder, roles);
    }
}

/// Takes the Draws that can go into a batch out of one entity's Nodes, which begin at `start`.
fn take_draws(nodes: &mut Vec<Node>, start: usize) -> impl Iterator<Item = Node> {
    // A Group that hangs from a joint must stay in the same list as that Draw.
    let hangs = |node: &Node| matches!(node, Node::Group(it) if group::joint(it).is_some());
    let alone = !nodes[start..].iter().any(hangs);
    nodes.extract_if(start.., move |node| alone && matches!(node, Node::Draw(_)))
}
