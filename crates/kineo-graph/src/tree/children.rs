//! The list of a container's children, and the links that go with it.
//!
//! Every kind is stored alike, as an array for each layer in use. A List's is back to front. In
//! the kinds of any order each child's record holds its index, which makes removal O(1).

use std::sync::Arc;

use crate::tree::graph::NO_SLOT;
use crate::{ContainerKind, Graph, Handle};

#[derive(Clone, Default)]
pub struct Children {
    /// Sorted by layer. None is empty.
    layers: Vec<(u16, Vec<Handle>)>,
    backwards: bool,
    len: usize,
    /// How many ranks have been given out.
    ranks: u64,
}

impl Children {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, index: usize) -> Option<Handle> {
        let mut at =
            if self.backwards { self.len.checked_sub(index)?.checked_sub(1)? } else { index };
        for (_, list) in &self.layers {
            match list.get(at) {
                Some(child) => return Some(*child),
                None => at -= list.len(),
            }
        }
        None
    }

    /// The children of one layer, as they are stored.
    pub fn layer(&self, layer: u16) -> &[Handle] {
        self.find(layer).map_or(&[], |at| &self.layers[at].1)
    }

    /// The index of what is stored at `place` in `layer`.
    pub fn index_of(&self, layer: u16, place: usize) -> usize {
        let before = self.layers.iter().take_while(|(earlier, _)| *earlier < layer);
        let at = before.map(|(_, list)| list.len()).sum::<usize>() + place;
        if self.backwards { self.len - 1 - at } else { at }
    }

    fn find(&self, layer: u16) -> Result<usize, usize> {
        self.layers.binary_search_by_key(&layer, |(layer, _)| *layer)
    }

    fn edit<R>(&mut self, layer: u16, change: impl FnOnce(&mut Vec<Handle>) -> R) -> R {
        let at = self.find(layer).unwrap_or_else(|at| {
            self.layers.insert(at, (layer, Vec::new()));
            at
        });
        let list = &mut self.layers[at].1;
        self.len -= list.len();
        let result = change(list);
        self.len += list.len();
        if list.is_empty() {
            self.layers.remove(at);
        }
        result
    }

    /// A rank for the child that is stored last in `layer`. Siblings are drawn in the order of
    /// their ranks, which unlike their indices stay as they are when others come and go.
    fn next_rank(&mut self, layer: u16) -> u64 {
        self.ranks += 1;
        if self.backwards { !self.ranks } else { u64::from(layer) << 48 | self.ranks }
    }
}

/// The children in order, as they were when it was made.
pub struct Iter {
    children: Option<Arc<Children>>,
    layer: usize,
    place: usize,
    left: usize,
}

impl Iter {
    pub fn new(children: Option<Arc<Children>>) -> Iter {
        Iter { left: children.as_ref().map_or(0, |it| it.len), children, layer: 0, place: 0 }
    }
}

impl Iterator for Iter {
    type Item = Handle;

    fn next(&mut self) -> Option<Handle> {
        self.left = self.left.checked_sub(1)?;
        let children = self.children.as_ref()?;
        let list = &children.layers[self.layer].1;
        let child = list[if children.backwards { self.left } else { self.place }];
        self.place += 1;
        if self.place == list.len() {
            (self.layer, self.place) = (self.layer + 1, 0);
        }
        Some(child)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Iter {}

/// Where a node is stored in its container.
#[derive(Clone, Copy)]
pub struct Link {
    pub container: u32,
    pub place: usize,
    pub rank: u64,
}

/// These run no hooks, and know nothing of the scene.
impl Graph {
    fn children_mut(&mut self, container: u32) -> &mut Children {
        let record = self.record_mut(container);
        let backwards = matches!(record.entity.container_kind(), ContainerKind::List);
        let empty = || Arc::new(Children { backwards, ..Children::default() });
        Arc::make_mut(record.children.get_or_insert_with(empty))
    }

    /// The layer of `container` that a node belongs in, and whether it keeps its order.
    pub(crate) fn list_for(&self, slot: u32, container: u32) -> (u16, bool) {
        let kind = self.record(container).entity.container_kind();
        (kind.layer_of(self.record(slot).entity.layer), kind.keeps_order())
    }

    /// Where a node would be stored if it were added in the usual way.
    pub(crate) fn last_link(&mut self, slot: u32, container: u32) -> Link {
        let (layer, _) = self.list_for(slot, container);
        let children = self.children_mut(container);
        Link { container, place: children.layer(layer).len(), rank: children.next_rank(layer) }
    }

    /// Where a node that has a container is stored.
    pub(crate) fn link_of(&self, slot: u32) -> Link {
        let record = self.record(slot);
        let (container, rank) = (record.container, record.rank);
        let place = match (self.list_for(slot, container), &self.record(container).children) {
            ((layer, true), Some(children)) => {
                children.layer(layer).iter().rposition(|child| child.slot == slot).unwrap_or(0)
            }
            _ => record.place as usize,
        };
        Link { container, place, rank }
    }

    /// Puts a node into a container. It exactly undoes [`Graph::unlink`].
    pub(crate) fn link(&mut self, slot: u32, Link { container, place, rank }: Link) {
        let (node, (layer, ordered)) = (self.handle(slot), self.list_for(slot, container));
        let displaced = self.children_mut(container).edit(layer, |list| {
            if ordered || place == list.len() {
                list.insert(place, node);
                return None;
            }
            let displaced = std::mem::replace(&mut list[place], node);
            list.push(displaced);
            Some((displaced.slot, list.len() - 1))
        });
        if let Some((displaced, place)) = displaced {
            self.record_mut(displaced).place = place as u32;
        }
        let record = self.record_mut(slot);
        (record.container, record.place, record.rank) = (container, place as u32, rank);
    }

    /// Takes a node out of its container, and tells where it was.
    pub(crate) fn unlink(&mut self, slot: u32) -> Link {
        let link = self.link_of(slot);
        let (layer, ordered) = self.list_for(slot, link.container);
        let filler = self.children_mut(link.container).edit(layer, |list| {
            if ordered {
                list.remove(link.place);
                return None;
            }
            list.swap_remove(link.place);
            list.get(link.place).copied()
        });
        if let Some(filler) = filler {
            self.record_mut(filler.slot).place = link.place as u32;
        }
        self.record_mut(slot).container = NO_SLOT;
        link
    }

    /// Takes many children out of one container, in one pass.
    pub(crate) fn unlink_all(&mut self, container: u32, gone: &[Handle]) {
        if gone.len() == 1 || !self.record(container).entity.container_kind().keeps_order() {
            return gone.iter().for_each(|child| _ = self.unlink(child.slot));
        }
        gone.iter().for_each(|child| self.record_mut(child.slot).container = NO_SLOT);
        let mut list = self.children_mut(container).edit(0, std::mem::take);
        list.retain(|child| self.record(child.slot).container == container);
        self.children_mut(container).edit(0, |emptied| *emptied = list);
    }

    /// Replaces a container's list by these children, so that it is iterated in this order.
    pub(crate) fn arrange(&mut self, container: u32, mut children: Vec<Handle>) {
        if matches!(self.record(container).entity.container_kind(), ContainerKind::List) {
            children.reverse();
        }
        self.record_mut(container).children = None;
        for child in children {
            let link = self.last_link(child.slot, container);
            self.link(child.slot, link);
        }
    }
}
