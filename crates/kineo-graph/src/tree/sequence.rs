//! A container as a sequence of its children.

use std::cmp::Ordering;

use crate::error::Result;
use crate::tree::children::Iter;
use crate::{ContainerKind, Entity, Graph, GraphError, GraphErrorKind, Handle};

impl Graph {
    /// A container's children as they are now. It does not borrow the Graph, so nodes can be
    /// removed while it is in use; `len` gives their number at once.
    pub fn children(&self, container: Handle) -> impl ExactSizeIterator<Item = Handle> + use<> {
        Iter::new(self.live(container).and_then(|record| record.children.clone()))
    }

    /// All that is inside a container at any depth, parents before their children.
    pub fn descendants(&self, container: Handle) -> impl Iterator<Item = Handle> {
        let below = self.live(container).into_iter().flat_map(move |_| self.walk(container.slot));
        below.skip(1).map(|(slot, _)| self.handle(slot))
    }

    /// The child at this index.
    pub fn child(&self, container: Handle, index: usize) -> Option<Handle> {
        self.live(container)?.children.as_ref()?.get(index)
    }

    /// The index of a child.
    pub fn position(&self, container: Handle, node: Handle) -> Option<usize> {
        let children = self.live(container)?.children.as_ref()?;
        (self.live(node)?.container == container.slot).then(|| {
            let (layer, _) = self.list_for(node.slot, container.slot);
            children.index_of(layer, self.link_of(node.slot).place)
        })
    }

    /// The first child that passes a test.
    pub fn find(&self, container: Handle, mut test: impl FnMut(&Entity) -> bool) -> Option<Handle> {
        self.children(container).find(|child| test(&self.record(child.slot).entity))
    }

    /// How many children pass a test.
    pub fn count(&self, container: Handle, mut test: impl FnMut(&Entity) -> bool) -> usize {
        self.children(container).filter(|child| test(&self.record(child.slot).entity)).count()
    }

    /// Makes the child at this index leave, and enters a detached node in its place. Gives the
    /// one that left.
    pub fn set_child(&mut self, container: Handle, index: usize, node: Handle) -> Result<Handle> {
        let record = self.checked(container)?;
        if *record.entity.container_kind() != ContainerKind::Bag {
            self.check_arrangeable(container, "set by index")?;
        }
        let old = self.child(container, index).ok_or_else(|| {
            let (title, count) = (record.entity.title(), record.child_count());
            let message = format!("{title} has no child at index {index}: it holds {count}");
            GraphError::new(GraphErrorKind::NotFound, message)
        })?;
        self.change(|change| {
            let link = change.leave(old.slot)?;
            change.enter(node, container, Some(link)).map(|()| old)
        })
    }

    /// Sorts a container's children. Equal ones keep their order.
    pub fn sort_by(
        &mut self,
        container: Handle,
        mut compare: impl FnMut(&Entity, &Entity) -> Ordering,
    ) -> Result<()> {
        self.check_arrangeable(container, "sorted")?;
        let mut children: Vec<_> = self.children(container).collect();
        children.sort_by(|a, b| compare(&self.record(a.slot).entity, &self.record(b.slot).entity));
        self.rearrange(container, children);
        Ok(())
    }

    /// Reverses the order of a container's children.
    pub fn reverse(&mut self, container: Handle) -> Result<()> {
        self.check_arrangeable(container, "reversed")?;
        let mut children: Vec<_> = self.children(container).collect();
        children.reverse();
        self.rearrange(container, children);
        Ok(())
    }

    fn rearrange(&mut self, container: Handle, children: Vec<Handle>) {
        if !self.children(container).eq(children.iter().copied()) {
            self.arrange(container.slot, children);
            self.note_new_rank(container.slot);
        }
    }

    fn check_arrangeable(&self, container: Handle, action: &str) -> Result<()> {
        let entity = &self.checked(container)?.entity;
        if entity.container_kind().is_arrangeable() {
            return Ok(());
        }
        let (title, kind) = (entity.title(), entity.container_kind().name());
        let message =
            format!("{title} cannot be {action}: a {kind} chooses its own order; use an Array");
        Err(GraphError::new(GraphErrorKind::Unsupported, message))
    }
}
