//! The steps of a Match that are not confirmed yet.

use std::collections::VecDeque;
use std::sync::Arc;

use kineo_core::Command;
use serde::{Deserialize, Serialize};

use super::world::{Context, World};
use crate::Match;
use crate::exchange::Row;

#[derive(Clone, Serialize, Deserialize)]
struct Step {
    row: Row,
    /// The Commands that wait for it to be confirmed.
    held: Vec<Command>,
}

/// A step is named by its place here, so 0 is the first that is not confirmed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Past<M: Match> {
    /// The World before the first of `steps`, if there is one.
    confirmed: Option<Arc<World<M>>>,
    steps: VecDeque<Step>,
    /// The World before each of `steps`. After a reload they are worked out again.
    #[serde(skip)]
    worlds: VecDeque<Arc<World<M>>>,
}

impl<M: Match> Default for Past<M> {
    fn default() -> Self {
        Past { confirmed: None, steps: VecDeque::new(), worlds: VecDeque::new() }
    }
}

impl<M: Match> Past<M> {
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn confirmed(&self) -> Option<&Arc<World<M>>> {
        self.confirmed.as_ref()
    }

    pub fn restore_worlds(&mut self, context: Context) {
        let Some(mut world) = self.confirmed.clone().filter(|_| self.worlds.is_empty()) else {
            return;
        };
        for step in &self.steps {
            self.worlds.push_back(world.clone());
            Arc::make_mut(&mut world).step(&step.row, context);
        }
    }

    pub fn before(&self, step: usize) -> Option<&Arc<World<M>>> {
        self.worlds.get(step)
    }

    pub fn push(&mut self, before: Arc<World<M>>, row: Row, held: Vec<Command>) {
        self.confirmed.get_or_insert_with(|| before.clone());
        self.worlds.push_back(before);
        self.steps.push_back(Step { row, held });
    }

    /// Forgets a step and the later ones, and gives the World before it.
    pub fn go_back(&mut self, step: usize) -> Option<Arc<World<M>>> {
        let world = self.before(step)?.clone();
        self.worlds.truncate(step);
        self.steps.truncate(step);
        self.confirmed = self.worlds.front().cloned();
        Some(world)
    }

    /// Forgets up to so many of the first steps, and gives their Commands.
    pub fn confirm(&mut self, count: usize) -> Vec<Command> {
        self.worlds.drain(..count.min(self.worlds.len()));
        self.confirmed = self.worlds.front().cloned();
        self.steps.drain(..count.min(self.steps.len())).flat_map(|step| step.held).collect()
    }
}
