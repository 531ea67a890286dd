//! One operation on the tree, which happens whole or not at all.

use std::collections::BTreeMap;
use std::sync::Arc;

use kineo_core::scene::{MAX_DEPTH, MAX_NODES};
use kineo_core::{Command, Rng};
use serde::{Deserialize, Serialize};

use crate::behaviour::{Call, DynBehaviour};
use crate::error::Result;
use crate::tree::children::Link;
use crate::tree::graph::{NO_SLOT, ROOT};
use crate::{ContainerKind, Entity, Graph, GraphError, GraphErrorKind, Handle, InstanceId};

/// The kind of an [`Event`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// A node joined the scene.
    #[default]
    Registered,
    /// A node left the scene.
    Deregistered,
}

/// A node joined or left the scene; see [`Graph::events`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// Which of the two.
    pub kind: EventKind,
    /// The node, which may have been finalized since.
    pub node: Handle,
    /// Its entity's `instanceID`.
    pub instance_id: InstanceId,
}

/// What a behaviour's hook is given. A hook can change its own behaviour and ask for Commands;
/// both take effect only if the whole operation succeeds.
pub struct Hook<'a> {
    graph: &'a Graph,
    owner: Handle,
    node: Handle,
    commands: &'a mut Vec<Command>,
    lacking: Option<u64>,
}

impl<'a> Hook<'a> {
    /// The Graph, in the middle of the operation. Behaviours are as they were before it.
    pub fn graph(&self) -> &'a Graph {
        self.graph
    }

    /// The entity that the behaviour belongs to.
    pub fn owner(&self) -> Handle {
        self.owner
    }

    /// The node that comes or goes.
    pub fn node(&self) -> Handle {
        self.node
    }

    /// Asks for a Command, which [`Graph::step`] returns when it next ends.
    pub fn command(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }

    /// Notes that the type with this key leaves the hook to the trait.
    pub(crate) fn lacks(&mut self, key: u64) -> Result<()> {
        self.lacking = Some(key);
        Ok(())
    }
}

enum Undo {
    Created(u32),
    Linked(u32),
    Unlinked(u32, Link),
    Joined(u32),
    Quit(u32),
    Renamed(u32, Box<Entity>),
}

/// Changes to the tree are made at once, so that hooks see them, and undone if the operation
/// fails. All else waits here until it has succeeded.
pub struct Change<'a> {
    pub graph: &'a mut Graph,
    undo: Vec<Undo>,
    /// The behaviours that hooks have run on, by slot and index.
    copies: BTreeMap<(u32, usize), Arc<dyn DynBehaviour>>,
    events: Vec<Event>,
    commands: Vec<Command>,
}

impl Graph {
    pub(crate) fn change<R>(&mut self, run: impl FnOnce(&mut Change) -> Result<R>) -> Result<R> {
        let rng = self.rng.clone();
        let (undo, events, commands) = (Vec::new(), Vec::new(), Vec::new());
        let mut change = Change { graph: self, undo, copies: BTreeMap::new(), events, commands };
        let result = run(&mut change);
        if result.is_ok() {
            change.commit()
        } else {
            change.roll_back(rng)
        }
        result
    }
}

impl Change<'_> {
    fn commit(self) {
        let Change { graph, copies, events, commands, .. } = self;
        for ((slot, index), copy) in copies {
            if !copy.equals(&*graph.record(slot).entity.behaviours[index].value.inner) {
                graph.record_mut(slot).entity.behaviours[index].value.inner = copy;
                graph.note_change(slot);
            }
        }
        for event in events {
            if !graph.record(event.node.slot).in_scene {
                graph.motion.forget(event.node.slot);
                graph.records.cool(event.node.slot as usize);
            }
            graph.events.push(event);
        }
        graph.commands.extend(commands);
    }

    fn roll_back(self, rng: Rng) {
        let graph = self.graph;
        graph.rng = rng;
        for undo in self.undo.into_iter().rev() {
            match undo {
                Undo::Created(slot) => graph.undo_allocate_slot(slot),
                Undo::Linked(slot) => _ = graph.unlink(slot),
                Undo::Unlinked(slot, link) => graph.link(slot, link),
                Undo::Joined(slot) => graph.quit_scene(slot),
                Undo::Quit(slot) => graph.join_scene(slot),
                Undo::Renamed(slot, entity) => graph.record_mut(slot).entity = *entity,
            }
        }
    }

    /// Calls one hook on each behaviour of `owner`.
    pub fn call(&mut self, call: Call, owner: u32, node: u32) -> Result<()> {
        for index in 0..self.graph.record(owner).entity.behaviours.len() {
            let graph = &*self.graph;
            let value = &graph.record(owner).entity.behaviours[index].value;
            if !graph.may_have(value.key, call) {
                continue;
            }
            let (place, first) = ((owner, index), !self.copies.contains_key(&(owner, index)));
            let copy = self.copies.entry(place).or_insert_with(|| value.inner.copy());
            let (owner, node, key) = (graph.handle(owner), graph.handle(node), value.key);
            let mut hook = Hook { graph, owner, node, commands: &mut self.commands, lacking: None };
            Arc::get_mut(copy).expect("a copy has one holder").hook(call, &mut hook)?;
            if hook.lacking == Some(key) {
                self.graph.note_lack(key, call);
                // A value with a NaN differs from its copy, and must not seem changed by this.
                if first {
                    self.copies.remove(&place);
                }
            }
        }
        Ok(())
    }

    fn tell_ancestors(&mut self, kind: EventKind, slot: u32) -> Result<()> {
        let call = if kind == EventKind::Registered { Call::Register } else { Call::Deregister };
        let (node, record) = (self.graph.handle(slot), self.graph.record(slot));
        self.events.push(Event { kind, node, instance_id: record.entity.id });
        let mut ancestor = record.container;
        while ancestor != NO_SLOT {
            self.call(call, ancestor, slot)?;
            ancestor = self.graph.record(ancestor).container;
        }
        Ok(())
    }

    pub fn register(&mut self, slot: u32) -> Result<()> {
        let name = self.graph.record(slot).entity.name();
        if let Some(name) = name.filter(|name| self.graph.node(name).is_some()) {
            let message = format!("the scene already has an entity named {name:?}; rename one");
            return Err(GraphError::new(GraphErrorKind::NameTaken, message));
        }
        self.graph.join_scene(slot);
        self.undo.push(Undo::Joined(slot));
        self.tell_ancestors(EventKind::Registered, slot)
    }

    pub fn deregister(&mut self, slot: u32) -> Result<()> {
        self.tell_ancestors(EventKind::Deregistered, slot)?;
        self.graph.quit_scene(slot);
        self.undo.push(Undo::Quit(slot));
        Ok(())
    }

    pub fn set_name(&mut self, slot: u32, name: &str) {
        let entity = &mut self.graph.record_mut(slot).entity;
        self.undo.push(Undo::Renamed(slot, Box::new(entity.clone())));
        entity.set_name(name);
    }

    /// Stores an entity whose ids are free.
    pub fn create(&mut self, entity: Entity) -> Handle {
        let node = self.graph.allocate_slot(entity);
        self.undo.push(Undo::Created(node.slot));
        node
    }

    /// Puts a node into a container: `at` this place, or else where its kind says.
    pub fn enter(&mut self, node: Handle, container: Handle, at: Option<Link>) -> Result<()> {
        let subtree = self.check_entry(node, container)?;
        self.call(Call::Enter, container.slot, node.slot)?;
        let link = match at {
            Some(link) => link,
            None => self.choose_link(node, container.slot)?,
        };
        self.graph.link(node.slot, link);
        self.undo.push(Undo::Linked(node.slot));
        if self.graph.record(container.slot).in_scene {
            subtree.into_iter().try_for_each(|slot| self.register(slot))?;
        }
        Ok(())
    }

    fn choose_link(&mut self, node: Handle, container: u32) -> Result<Link> {
        let link = self.graph.last_link(node.slot, container);
        let record = self.graph.record(container);
        let ContainerKind::Custom(custom) = record.entity.container_kind() else { return Ok(link) };
        let siblings = record.children.as_ref().map_or(&[][..], |children| children.layer(0));
        let place = custom.0.index_for(node, siblings, self.graph)?;
        // Those after it take new ranks, in their order, to make room for its own.
        let later: Vec<_> = siblings[place..].into();
        for later in later {
            self.graph.record_mut(later.slot).rank =
                self.graph.last_link(later.slot, container).rank;
            self.graph.note_new_rank(later.slot);
        }
        Ok(Link { place, ..link })
    }

    /// The node's subtree, parents first, if it may go into the container.
    fn check_entry(&self, node: Handle, container: Handle) -> Result<Vec<u32>> {
        let graph = &*self.graph;
        let (record, into) = (graph.checked(node)?, graph.checked(container)?);
        let refuse = |kind, why: &str| {
            let (node, into) = (record.entity.title(), into.entity.title());
            Err(GraphError::new(kind, format!("{node} cannot enter {into}: {why}")))
        };
        if node.slot == ROOT {
            return refuse(GraphErrorKind::HasContainer, "it is the root");
        } else if record.container != NO_SLOT {
            return refuse(GraphErrorKind::HasContainer, "it must leave its container first");
        } else if node == container || graph.contains(node, container) {
            return refuse(GraphErrorKind::Cycle, "it would be inside itself");
        }
        let mut height = 0;
        let walk = graph.walk(node.slot).inspect(|(_, depth)| height = height.max(*depth));
        let subtree = walk.map(|(slot, _)| slot).collect();
        if graph.ancestors(container.slot).count() + 1 + height > MAX_DEPTH {
            let why = format!("nodes would nest past the limit of {MAX_DEPTH} levels");
            return refuse(GraphErrorKind::TooLarge, &why);
        } else if graph.records.len() - graph.free.len() > MAX_NODES {
            let why = format!("the Graph is past the limit of {MAX_NODES} nodes");
            return refuse(GraphErrorKind::TooLarge, &why);
        }
        Ok(subtree)
    }

    /// A node's subtree, children first.
    pub fn bottom_up(&self, top: u32) -> impl Iterator<Item = u32> + use<> {
        self.graph.walk(top).map(|(slot, _)| slot).collect::<Vec<_>>().into_iter().rev()
    }

    /// All of leaving but the removal itself.
    pub fn prepare_leave(&mut self, slot: u32) -> Result<()> {
        if self.graph.record(slot).in_scene {
            self.bottom_up(slot).try_for_each(|slot| self.deregister(slot))?;
        }
        self.call(Call::Leave, self.graph.record(slot).container, slot)
    }

    /// Takes a node out of its container, and tells where it was.
    pub fn leave(&mut self, slot: u32) -> Result<Link> {
        self.prepare_leave(slot)?;
        let link = self.graph.unlink(slot);
        self.undo.push(Undo::Unlinked(slot, link));
        Ok(link)
    }
}
