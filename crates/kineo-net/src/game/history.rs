//! A Match, and its steps that are not confirmed yet.

use std::collections::VecDeque;
use std::sync::Arc;

use kineo_core::Command;
use serde::{Deserialize, Serialize};

use super::cues::is_cue;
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
pub struct History<M: Match> {
    /// The latest World, and the one before the first of `steps`. To serde they are one list, so a
    /// reload fills a new field into both.
    ends: (Arc<World<M>>, Option<Arc<World<M>>>),
    steps: VecDeque<Step>,
    /// The World before each of `steps`. After a reload they are worked out again.
    #[serde(skip)]
    worlds: VecDeque<Arc<World<M>>>,
}

impl<M: Match> History<M> {
    pub fn new(world: World<M>) -> History<M> {
        History { ends: (Arc::new(world), None), steps: VecDeque::new(), worlds: VecDeque::new() }
    }

    pub fn now(&self) -> &World<M> {
        &self.ends.0
    }

    pub fn now_mut(&mut self) -> &mut World<M> {
        Arc::make_mut(&mut self.ends.0)
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn confirmed(&self) -> &World<M> {
        self.ends.1.as_ref().unwrap_or(&self.ends.0)
    }

    pub fn restore_worlds(&mut self, context: Context) {
        let Some(mut world) = self.ends.1.clone().filter(|_| self.worlds.is_empty()) else {
            return;
        };
        for step in &self.steps {
            self.worlds.push_back(world.clone());
            Arc::make_mut(&mut world).step(&step.row, context);
        }
    }

    pub fn before(&self, step: usize) -> Option<&World<M>> {
        self.worlds.iter().chain([&self.ends.0]).nth(step).map(|it| &**it)
    }

    /// Takes a step, and gives its cues. Its other Commands are held.
    pub fn advance(&mut self, row: Row, context: Context) -> Vec<Command> {
        self.ends.1.get_or_insert_with(|| self.ends.0.clone());
        self.worlds.push_back(self.ends.0.clone());
        let (cues, held) = self.now_mut().step(&row, context).into_iter().partition(is_cue);
        self.steps.push_back(Step { row, held });
        cues
    }

    /// Goes back to before a step, if it has that.
    pub fn go_back(&mut self, step: usize) -> Option<()> {
        self.ends.0 = self.worlds.get(step)?.clone();
        self.worlds.truncate(step);
        self.steps.truncate(step);
        self.ends.1 = self.worlds.front().cloned();
        Some(())
    }

    /// Forgets up to so many of the first steps, and gives their Commands.
    pub fn confirm(&mut self, count: usize) -> Vec<Command> {
        self.worlds.drain(..count.min(self.worlds.len()));
        self.ends.1 = self.worlds.front().cloned();
        self.steps.drain(..count.min(self.steps.len())).flat_map(|step| step.held).collect()
    }
}
