//! Copies subtrees out of a Graph and into one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kineo_core::scene::id::hash_name;

use crate::error::Result;
use crate::storage::HashIndex;
use crate::tree::graph::ROOT;
use crate::tree::references::{IdRemap, follow};
use crate::{Entity, Graph, Handle, InstanceId};

/// A subtree as a list: parents first, siblings in their order, each with its depth.
pub type FlatTree = Vec<(Entity, usize)>;

/// An object that repeats an earlier one's id: the index of its entity, that id, and its new one.
type Repeat = (usize, InstanceId, InstanceId);

impl Graph {
    /// A copy of a node and all below it as a Graph of its own, with that node as the root: a
    /// prefab, or something to save. It keeps the `instanceID`s.
    pub fn subtree(&self, node: Handle) -> Result<Graph> {
        let seed = self.checked(node)?.entity.id.0;
        Ok(Graph::from_flat_tree(seed, self.flat_tree(node.slot), |_, _, _| {}))
    }

    /// Copies the whole of `prefab` into a container, and gives the copy of its root.
    ///
    /// An `instanceID` that is taken is replaced, and references to it inside the copy follow. A
    /// name that is taken becomes `name#2`, `name#3` and so on, and stays as the label.
    pub fn instantiate(&mut self, prefab: &Graph, container: Handle) -> Result<Handle> {
        let mut flat_tree = prefab.flat_tree(ROOT);
        let mut doubt = false;
        let copy = self.change(|change| {
            let (id_remap, _) = change.graph.make_ids_unique(&mut flat_tree);
            if !id_remap.is_empty() {
                for (entity, _) in &mut flat_tree {
                    doubt |= follow(entity, &id_remap)?;
                }
            }
            change.graph.make_names_unique(&mut flat_tree);
            let nodes: Vec<_> = flat_tree
                .into_iter()
                .map(|(entity, depth)| (change.create(entity), depth))
                .collect();
            change.graph.link_flat_tree(&nodes);
            change.enter(nodes[0].0, container, None).map(|()| nodes[0].0)
        })?;
        if doubt {
            self.warn_of_doubtful_references();
        }
        Ok(copy)
    }

    fn flat_tree(&self, top: u32) -> FlatTree {
        self.walk(top).map(|(slot, depth)| (self.record(slot).entity.clone(), depth)).collect()
    }

    /// A Graph of these entities. No hook is called: their behaviours already know of each other.
    /// `repeated` is told the index of each entity that repeats an id, that id and its new one.
    pub(crate) fn from_flat_tree(
        seed: u64,
        mut flat_tree: FlatTree,
        mut repeated: impl FnMut(usize, InstanceId, InstanceId),
    ) -> Graph {
        let mut graph = Graph::blank(seed);
        let (_, repeats) = graph.make_ids_unique(&mut flat_tree);
        repeats.iter().for_each(|&(index, old, new)| repeated(index, old, new));
        follow_in_pasted(&mut flat_tree, &repeats);
        graph.make_names_unique(&mut flat_tree);
        graph.ids.reserve(flat_tree.iter().map(|(entity, _)| entity.ids().count()).sum());
        graph.names.reserve(flat_tree.iter().filter(|(entity, _)| entity.name.is_some()).count());
        let nodes: Vec<_> = flat_tree
            .into_iter()
            .map(|(entity, depth)| (graph.allocate_slot(entity), depth))
            .collect();
        graph.link_flat_tree(&nodes);
        nodes.iter().for_each(|(node, _)| graph.join_scene(node.slot));
        graph
    }

    fn link_flat_tree(&mut self, nodes: &[(Handle, usize)]) {
        // Read backwards, the nodes waiting one level down are the children of the next parent.
        let mut waiting: Vec<Vec<Handle>> = Vec::new();
        for &(node, depth) in nodes.iter().rev() {
            waiting.resize_with(waiting.len().max(depth + 2), Vec::new);
            let mut children = std::mem::take(&mut waiting[depth + 1]);
            if !children.is_empty() {
                children.reverse();
                self.arrange(node.slot, children);
            }
            waiting[depth].push(node);
        }
    }

    /// Gives new ids to the objects that have none, repeat an earlier one's, or have one that is
    /// taken here. Returns the last two kinds, the other way round.
    fn make_ids_unique(&mut self, flat_tree: &mut FlatTree) -> (IdRemap, Vec<Repeat>) {
        let mut brought: Vec<_> = flat_tree.iter().flat_map(|(entity, _)| entity.ids()).collect();
        brought.sort_unstable();
        let twins = brought.windows(2).filter(|pair| pair[0] == pair[1]);
        let mut twin_met: BTreeMap<_, _> = twins.map(|pair| (pair[0], false)).collect();
        let (mut drawn, mut id_remap, mut repeats) = (BTreeSet::new(), IdRemap::new(), vec![]);
        for (index, (entity, _)) in flat_tree.iter_mut().enumerate() {
            let salt = entity.name().map_or(0, hash_name);
            let others = entity.behaviours.iter_mut().map(|held| &mut held.id);
            for id in [&mut entity.id].into_iter().chain(others) {
                let again = twin_met.get_mut(id).is_some_and(|met| std::mem::replace(met, true));
                if *id != InstanceId::NONE && !again && self.resolve(*id).is_none() {
                    continue;
                }
                let reserved = |id| brought.binary_search(&id).is_ok() || drawn.contains(&id);
                let new = self.claim_id(InstanceId::NONE, salt, reserved);
                drawn.insert(new);
                match std::mem::replace(id, new) {
                    InstanceId::NONE => {}
                    old if again => repeats.push((index, old, new)),
                    old => _ = id_remap.insert(old, new),
                }
            }
        }
        (id_remap, repeats)
    }

    /// Numbers the names that are taken, in the scene or earlier in the list.
    fn make_names_unique(&self, flat_tree: &mut FlatTree) {
        // From the names that are unique by now to their places in the FlatTree.
        let (mut kept, mut losers) = (HashIndex::default(), Vec::new());
        kept.reserve(flat_tree.iter().filter(|(entity, _)| entity.name.is_some()).count());
        let taken = |name: &str, kept: &HashIndex, flat_tree: &FlatTree| {
            let earlier = |index: u32| flat_tree[index as usize].0.name() == Some(name);
            self.node(name).is_some() || kept.find(hash_name(name), earlier).is_some()
        };
        for (index, (entity, _)) in (0..).zip(flat_tree.iter()) {
            match entity.name() {
                Some(name) if taken(name, &kept, flat_tree) => losers.push(index),
                Some(name) => kept.insert(hash_name(name), index),
                None => {}
            }
        }
        for index in losers {
            let label: Arc<str> = flat_tree[index as usize].0.label().unwrap_or_default().into();
            let numbered = |number: u64| format!("{label}#{number}");
            let name = numbered(free_number(|number| taken(&numbered(number), &kept, flat_tree)));
            kept.insert(hash_name(&name), index);
            let entity = &mut flat_tree[index as usize].0;
            entity.name = Some(name.into());
            entity.edit_rare(|rare| rare.label = Some(label));
        }
    }
}

/// Repeated ids come of pasting entities in a file's text, so the references among those follow.
/// One paste is a run of siblings that each repeat an id, with all that is below them.
fn follow_in_pasted(flat_tree: &mut FlatTree, mut repeats: &[Repeat]) {
    while let Some(&(first, ..)) = repeats.first() {
        let (depth, mut end, mut id_remap) = (flat_tree[first].1, first, IdRemap::new());
        while let Some(&(_, level)) = flat_tree.get(end) {
            let (own, rest) = repeats.split_at(repeats.partition_point(|it| it.0 == end));
            let is_new = own.first().is_some_and(|(_, old, _)| !id_remap.contains_key(old));
            if level < depth || (level == depth && !is_new) {
                break;
            }
            own.iter().for_each(|&(_, old, new)| _ = id_remap.entry(old).or_insert(new));
            (end, repeats) = (end + 1, rest);
        }
        // Values that come from a file hold nothing that serde skips, so none is refused.
        flat_tree[first..end].iter_mut().for_each(|(entity, _)| _ = follow(entity, &id_remap));
    }
}

/// A number from 2 that is free while the one before it is not. It takes O(log n) tries, so that
/// many copies of one prefab stay cheap.
fn free_number(taken: impl Fn(u64) -> bool) -> u64 {
    let (mut low, mut high) = (1_u64, 2);
    while taken(high) {
        (low, high) =
            (high, high.checked_mul(2).filter(|next| *next < 1 << 40).unwrap_or(high + 1));
    }
    while high - low > 1 {
        let middle = low.midpoint(high);
        if taken(middle) { low = middle } else { high = middle }
    }
    high
}
