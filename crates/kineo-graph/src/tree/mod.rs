//! The tree of entities, and the operations that change it. Each succeeds whole or changes nothing.
//!
//! - `graph` has the storage and the queries. An `entity` is a node's value, a `handle` points at a
//!   node, and a `container` decides the order of its `children`. `slots` allocates and indexes
//!   nodes.
//! - This file, `sequence` and `prefab` change the tree, each through a `change`, which runs the
//!   hooks and can be undone. `references` updates the ids that a copied behaviour holds.
//! - `edit` changes one entity in place.
//!
//! A new operation that adds, moves or removes nodes must go through `change` too.

pub(crate) mod change;
pub(crate) mod children;
pub(crate) mod container;
mod edit;
pub(crate) mod entity;
pub(crate) mod graph;
pub(crate) mod handle;
pub(crate) mod prefab;
pub(crate) mod references;
mod sequence;
mod slots;

use crate::behaviour::Call;
use crate::error::Result;
use crate::tree::graph::{NO_SLOT, ROOT};
use crate::{Entity, Event, Graph, GraphError, GraphErrorKind, Handle};

impl Graph {
    /// Puts a detached node, with its subtree, into a container. If that is in the scene, they
    /// are registered, and their names must be free.
    pub fn enter(&mut self, node: Handle, container: Handle) -> Result<()> {
        self.change(|change| change.enter(node, container, None))
    }

    /// Creates a node and enters it.
    pub fn spawn(&mut self, mut entity: Entity, container: Handle) -> Result<Handle> {
        self.checked(container)?;
        let rng = self.rng.clone();
        let doubt = self.claim_ids(&mut entity).inspect_err(|_| self.rng = rng.clone())?;
        let node = self.allocate_slot(entity);
        self.enter(node, container).inspect_err(|_| {
            self.undo_allocate_slot(node.slot);
            self.rng = rng;
        })?;
        if doubt {
            self.warn_of_doubtful_references();
        }
        Ok(node)
    }

    /// Deregisters a node and all below it, and takes it out of its container. It can be entered
    /// again, and stays in the Graph until it is [destroyed](Graph::destroy).
    pub fn leave(&mut self, node: Handle, container: Handle) -> Result<()> {
        let (record, from) = (self.checked(node)?, self.checked(container)?);
        if record.container != container.slot {
            let (node, from) = (record.entity.title(), from.entity.title());
            let message = format!("{node} cannot leave {from}: it is not directly in it");
            return Err(GraphError::new(GraphErrorKind::WrongContainer, message));
        }
        self.change(|change| change.leave(node.slot).map(drop))
    }

    /// Makes a node leave its container, if it has one, and enter another. If either is refused
    /// it stays where it was. Its parts stay as they are, and it counts as having moved.
    pub fn transfer(&mut self, node: Handle, container: Handle) -> Result<()> {
        let contained = self.checked(node)?.container != NO_SLOT;
        self.change(|change| {
            if contained {
                change.leave(node.slot)?;
            }
            change.enter(node, container, None)
        })?;
        self.note_move(node.slot);
        Ok(())
    }

    /// Deregisters a node, renames it and registers it again. `""` takes its name away.
    pub fn rename(&mut self, node: Handle, name: &str) -> Result<()> {
        let in_scene = self.checked(node)?.in_scene;
        self.change(|change| {
            if in_scene {
                change.deregister(node.slot)?;
            }
            change.set_name(node.slot, name);
            if in_scene { change.register(node.slot) } else { Ok(()) }
        })
    }

    /// Makes each child leave a container. Their own children stay in them.
    pub fn clear(&mut self, container: Handle) -> Result<()> {
        self.remove_if(container, |_, _| true).map(drop)
    }

    /// Makes the children that pass a test leave a container, and gives them. It takes O(n) for
    /// every kind.
    pub fn remove_if(
        &mut self,
        container: Handle,
        mut test: impl FnMut(Handle, &Entity) -> bool,
    ) -> Result<Vec<Handle>> {
        let children = self.checked(container)?.children();
        let gone: Vec<_> = children.filter(|it| test(*it, &self.record(it.slot).entity)).collect();
        self.change(|change| gone.iter().try_for_each(|child| change.prepare_leave(child.slot)))?;
        self.unlink_all(container.slot, &gone);
        Ok(gone)
    }

    /// Clears a container, calls `finalize` on everything that was below it, and frees all that.
    pub fn finalize(&mut self, container: Handle) -> Result<()> {
        let children: Vec<_> = self.checked(container)?.children().collect();
        self.free_all(&children)
    }

    /// Makes a node leave its container, if it has one, and finalizes it with all below it.
    pub fn destroy(&mut self, node: Handle) -> Result<()> {
        self.checked(node)?;
        if node.slot == ROOT {
            let message = "the root cannot be destroyed; finalize it to free what it holds";
            return Err(GraphError::new(GraphErrorKind::Unsupported, message));
        }
        self.free_all(&[node])
    }

    /// The nodes that joined and left the scene since the last step began, in order. Read them
    /// just before [`Graph::step`], which drops them, to see each once.
    pub fn events(&self) -> impl Iterator<Item = Event> {
        self.events.iter().copied()
    }

    /// Frees siblings, with their subtrees.
    fn free_all(&mut self, tops: &[Handle]) -> Result<()> {
        let Some(first) = tops.first() else { return Ok(()) };
        let container = self.record(first.slot).container;
        let doomed = self.change(|change| {
            if container != NO_SLOT {
                tops.iter().try_for_each(|top| change.prepare_leave(top.slot))?;
            }
            let doomed: Vec<u32> = tops.iter().flat_map(|top| change.bottom_up(top.slot)).collect();
            doomed.iter().try_for_each(|slot| change.call(Call::Finalize, *slot, *slot))?;
            Ok(doomed)
        })?;
        if container != NO_SLOT {
            self.unlink_all(container, tops);
        }
        doomed.into_iter().for_each(|slot| self.free_slot(slot));
        Ok(())
    }
}
