//! Steps the behaviours.

use std::mem;

use glam::{Quat, Vec3};
use kineo_core::{Command, Input, QueryResults};

use crate::behaviour::{Call, Held, Value};
use crate::storage::{BitSet, Pages};
use crate::{Behaviour, Event, Graph, Handle, InstanceId, Part};

/// What a behaviour's `step` and `moved` are given.
pub struct Step<'a> {
    graph: &'a mut Graph,
    input: &'a Input,
    results: &'a QueryResults,
    dt: f32,
    events: &'a Pages<Event, 64>,
    node: Handle,
    behaviour: InstanceId,
    lacking: Option<u64>,
}

impl Graph {
    /// Calls `step` on the behaviours in the scene, then `moved` on those whose entities have
    /// moved, and gives the Commands that they and any hooks asked for. Call it once in each step.
    ///
    /// Entities take their turns in any order, and their behaviours in the order of their list.
    /// One that joins the scene meanwhile has its first turn in the next step.
    pub fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.settle();
        let events = &mem::take(&mut self.events);
        let (node, behaviour) = Default::default();
        let mut step =
            Step { graph: self, input, results, dt, events, node, behaviour, lacking: None };

        let mut holders = BitSet::default();
        step.graph.holders(Call::Step).flat_map(BitSet::iter).for_each(|slot| holders.insert(slot));
        step.run(Call::Step, &holders);

        let (moved, mut carried) = (mem::take(&mut step.graph.motion.moved), BitSet::default());
        if step.graph.holders(Call::Moved).next().is_some() {
            let graph = &*step.graph;
            let tops =
                moved.iter().filter(|top| !graph.ancestors(*top).any(|it| moved.contains(it)));
            tops.flat_map(|top| graph.walk(top)).for_each(|(slot, _)| carried.insert(slot));
        }
        step.run(Call::Moved, &carried);
        mem::take(&mut self.commands)
    }

    /// For each type in the scene that may do something in a call, the entities that have it.
    fn holders(&self, call: Call) -> impl Iterator<Item = &BitSet> {
        let able = self.types.values().filter(move |index| index.lacks & call as u8 == 0);
        able.map(|index| &index.holders).filter(|holders| !holders.is_empty())
    }
}

impl<'a> Step<'a> {
    fn run(&mut self, call: Call, slots: &BitSet) {
        // The turns are listed first, so that they do not depend on what the behaviours do.
        let graph = &*self.graph;
        let turns = slots.iter().flat_map(|slot| {
            let behaviours = graph.record(slot).entity.behaviours.iter();
            behaviours.map(move |held| (graph.handle(slot), held.id, held.value.key))
        });
        for (node, behaviour, key) in turns.collect::<Vec<_>>() {
            if !self.graph.may_have(key, call) || self.graph.scene(node).is_none() {
                continue;
            }
            (self.node, self.behaviour, self.lacking) = (node, behaviour, None);
            if let Some((_, held)) = self.held() {
                held.value.inner.clone().run(call, self);
            }
            if self.lacking == Some(key) {
                self.graph.note_lack(key, call);
            }
        }
    }

    /// The behaviour whose turn it is, with its index, unless it has been removed.
    fn held(&self) -> Option<(usize, &Held)> {
        let behaviours = &self.graph.entity(self.node)?.behaviours;
        behaviours.iter().enumerate().find(|(_, held)| held.id == self.behaviour)
    }

    /// Makes `value` the behaviour whose turn it is.
    pub(crate) fn store<T: Behaviour>(&mut self, value: &T) {
        let Some((at, held)) = self.held() else { return };
        // A value with a NaN differs from itself, and must not seem changed by a default method.
        let untouched = self.lacking == Some(held.value.key);
        if !untouched && held.value.cast().is_some_and(|stored: &T| stored != value) {
            self.graph.record_mut(self.node.slot).entity.behaviours[at].value =
                Value::new(value.clone());
            self.graph.note_change(self.node.slot);
        }
    }

    /// Notes that the type with this key leaves the method to the trait.
    pub(crate) fn lacks(&mut self, key: u64) {
        self.lacking = Some(key);
    }

    /// The entity that the behaviour belongs to.
    pub fn owner(&self) -> Handle {
        self.node
    }

    /// The Graph. In it, this behaviour is as it was before the call.
    pub fn graph(&self) -> &Graph {
        self.graph
    }

    /// Changes the Graph in any way. Pass `self` as `behaviour`: it is stored first and read back
    /// after, so that its own hooks see it and can change it.
    pub fn edit<T: Behaviour, R>(
        &mut self,
        behaviour: &mut T,
        change: impl FnOnce(&mut Graph) -> R,
    ) -> R {
        self.store(behaviour);
        let result = change(self.graph);
        if let Some(stored) = self.held().and_then(|(_, held)| held.value.cast()) {
            behaviour.clone_from(stored);
        }
        result
    }

    /// [`Graph::set_pos`] for its own entity, unless that has been finalized.
    pub fn set_pos(&mut self, pos: Vec3) {
        _ = self.graph.set_pos(self.node, pos);
    }

    /// [`Graph::set_rot`] for its own entity, unless that has been finalized.
    pub fn set_rot(&mut self, rot: Quat) {
        _ = self.graph.set_rot(self.node, rot);
    }

    /// [`Graph::parts_mut`] for its own entity.
    pub fn parts_mut(&mut self) -> &mut [Part] {
        self.graph.parts_mut(self.node).unwrap_or_default()
    }

    /// Asks for a Command, which [`Graph::step`] returns.
    pub fn command(&mut self, command: impl Into<Command>) {
        self.graph.commands.push(command.into());
    }

    /// The nodes that joined and left the scene between the start of the last step and of this.
    pub fn events(&self) -> impl Iterator<Item = Event> + use<'a> {
        self.events.iter().copied()
    }

    /// The step's Input.
    pub fn input(&self) -> &'a Input {
        self.input
    }

    /// The answers to the last Scene's Queries.
    pub fn results(&self) -> &'a QueryResults {
        self.results
    }

    /// The step's length, in seconds.
    pub fn dt(&self) -> f32 {
        self.dt
    }
}
