//! A whole Graph through serde, for saves, replays and reloads, and its equality.
//!
//! Unlike a scene file it keeps Handles, detached nodes, the generator and the queues. It holds
//! types by name, and nothing that belongs to one build of a game.

use std::borrow::Cow;
use std::sync::Arc;

use kineo_core::scene::MAX_DEPTH;
use kineo_core::{Command, Rng, Warning};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::storage::{BitSet, Pages};
use crate::tree::graph::{NO_SLOT, ROOT, Record};
use crate::tree::handle::ID_LIMIT;
use crate::view::motion::SPAN;
use crate::{Entity, Event, Graph};

const VERSION: u32 = 1;

#[derive(PartialEq, Serialize, Deserialize)]
struct Snapshot<'a, Slots, Motion> {
    version: u32,
    rng: Rng,
    scope: u64,
    slots: Slots,
    free: Pages<u32, 256>,
    motion: Motion,
    events: Pages<Event, 64>,
    commands: Cow<'a, [Command]>,
    warnings: Arc<Vec<Warning>>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Slot<'a> {
    generation: u32,
    entity: Option<Cow<'a, Entity>>,
    children: Vec<u32>,
}

/// A Graph's slots, made one at a time.
struct Slots<'a>(&'a Graph);

impl Slots<'_> {
    fn iter(&self) -> impl Iterator<Item = Slot<'_>> {
        (0..self.0.records.len()).map(|at| &self.0.records[at]).map(|record| Slot {
            generation: record.generation,
            entity: record.alive.then_some(Cow::Borrowed(&record.entity)),
            children: record.children().map(|child| child.slot).collect(),
        })
    }
}

impl Serialize for Slots<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl PartialEq for Slots<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

/// What `Motion` is written as.
#[derive(Deserialize)]
struct Motion {
    steps: u32,
    moved: Vec<u32>,
    moving: [Vec<u32>; 2],
    changing: [Vec<u32>; 2],
}

impl Graph {
    fn snapshot(&self) -> Snapshot<'_, Slots<'_>, &crate::view::motion::Motion> {
        Snapshot {
            version: VERSION,
            rng: self.rng.clone(),
            scope: self.scope,
            slots: Slots(self),
            free: self.free.clone(),
            motion: &self.motion,
            events: self.events.clone(),
            commands: Cow::Borrowed(&self.commands),
            warnings: self.warnings.clone(),
        }
    }

    fn restore(from: Snapshot<Vec<Slot>, Motion>) -> Result<Graph, &'static str> {
        let Snapshot { rng, scope, free, events, warnings, motion, .. } = from;
        let commands = from.commands.into_owned();
        let mut graph = Graph { rng, scope, free, events, commands, warnings, ..Graph::blank(0) };
        let lists = graph.restore_records(from.slots)?;
        graph.restore_tree(lists)?;

        let mut listed = BitSet::default();
        for &slot in graph.free.iter() {
            let vacant = |it: &Record| !it.alive && (1..u32::MAX).contains(&it.generation);
            if listed.contains(slot) || !graph.records.get(slot as usize).is_some_and(vacant) {
                return Err("a slot that is listed as free is not");
            }
            listed.insert(slot);
        }
        let bits = |slots: Vec<u32>| {
            let (mut bits, records) = (BitSet::default(), &graph.records);
            let in_scene = |slot: &u32| records.get(*slot as usize).is_some_and(|it| it.in_scene);
            slots.into_iter().filter(in_scene).for_each(|slot| bits.insert(slot));
            bits
        };
        graph.motion.steps = motion.steps % SPAN;
        graph.motion.moved = bits(motion.moved);
        graph.motion.moving.0 = motion.moving.map(bits);
        graph.motion.changing.0 = motion.changing.map(bits);
        Ok(graph)
    }

    /// Gives each slot's children.
    fn restore_records(&mut self, slots: Vec<Slot>) -> Result<Vec<Vec<u32>>, &'static str> {
        let mut lists = Vec::with_capacity(slots.len());
        for (slot, Slot { generation, entity, children }) in (0..).zip(slots) {
            let (alive, entity) = (entity.is_some(), entity.unwrap_or_default().into_owned());
            let ids: Vec<_> = entity.ids().filter(|_| alive).collect();
            self.records.grow(slot as usize + 1);
            *self.record_mut(slot) = Record { generation, alive, entity, ..Record::default() };
            for id in ids {
                if !(1..ID_LIMIT).contains(&id.0) || self.resolve(id).is_some() || generation == 0 {
                    return Err("an instanceID is repeated or out of range");
                }
                self.ids.insert(id.0, slot);
            }
            lists.push(children);
        }
        Ok(lists)
    }

    fn restore_tree(&mut self, lists: Vec<Vec<u32>>) -> Result<(), &'static str> {
        let alive =
            |graph: &Graph, slot: u32| graph.records.get(slot as usize).is_some_and(|it| it.alive);
        let mut contained = BitSet::default();
        for (slot, list) in (0..).zip(lists).filter(|(_, list)| !list.is_empty()) {
            for &child in &list {
                if child == ROOT
                    || !alive(self, slot)
                    || !alive(self, child)
                    || contained.contains(child)
                {
                    return Err("a node is in two containers, or does not exist");
                }
                contained.insert(child);
            }
            self.arrange(slot, list.into_iter().map(|child| self.handle(child)).collect());
        }
        if !alive(self, ROOT) || self.record(ROOT).container != NO_SLOT {
            return Err("it has no root");
        } else if contained.iter().any(|slot| self.ancestors(slot).nth(MAX_DEPTH).is_some()) {
            return Err("nodes nest too deeply, or in a circle");
        }
        for (slot, _) in self.walk(ROOT).collect::<Vec<_>>() {
            if self.record(slot).entity.name().is_some_and(|name| self.node(name).is_some()) {
                return Err("two entities in the scene have one name");
            }
            self.join_scene(slot);
        }
        Ok(())
    }
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        self.snapshot() == other.snapshot()
    }
}

impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.snapshot().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Graph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let snapshot = Snapshot::deserialize(deserializer)?;
        if snapshot.version != VERSION {
            return Err(Error::custom(format_args!(
                "the Graph was written in version {}, and this kineo reads version {VERSION}",
                snapshot.version
            )));
        }
        Graph::restore(snapshot)
            .map_err(|fault| Error::custom(format_args!("the Graph is damaged: {fault}")))
    }
}
