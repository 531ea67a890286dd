//! A Match, and its steps that are not confirmed yet.
//!
//! A copy of a Match can cost more than a step, as it does with many sleeping bodies. So no copy is kept
//! of a predicted step. A step that has become complete is *settled*: it is taken once more, from the
//! last settled one, and kept. A rollback starts from there.

use std::collections::VecDeque;
use std::ops::Range;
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

impl Step {
    /// Gives its cues.
    fn take<M: Match>(&mut self, world: &mut Arc<World<M>>, context: Context) -> Vec<Command> {
        let given = Arc::make_mut(world).step(&self.row, context);
        let (cues, held) = given.into_iter().partition(is_cue);
        self.held = held;
        cues
    }
}

/// A step is named by its place here, so 0 is the first that is not confirmed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct History<M: Match> {
    /// The latest World, and the one before the first of `steps`. To serde they are one list, so a
    /// reload fills a new field into both.
    ends: (Arc<World<M>>, Option<Arc<World<M>>>),
    steps: VecDeque<Step>,
    /// The World after each settled step. After a reload they are worked out again.
    #[serde(skip)]
    settled: VecDeque<Arc<World<M>>>,
}

impl<M: Match> History<M> {
    pub fn new(world: World<M>) -> History<M> {
        History { ends: (Arc::new(world), None), steps: VecDeque::new(), settled: VecDeque::new() }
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

    /// The World after so many steps, if they are settled.
    pub fn after(&self, count: usize) -> Option<&World<M>> {
        count.checked_sub(1).map_or(Some(self.confirmed()), |last| Some(self.settled.get(last)?))
    }

    /// Puts `rows` in place of the steps from `from` on, and settles the first `complete` steps. `hear`
    /// gets each cue of the new rows, with its step.
    pub fn replace(
        &mut self,
        (from, rows): (usize, Vec<Row>),
        complete: usize,
        context: Context,
        hear: &mut dyn FnMut(usize, Command),
    ) {
        let taken = self.steps.len();
        self.steps.truncate(from);
        self.settled.truncate(from);
        self.steps.extend(rows.into_iter().map(|row| Step { row, held: Vec::new() }));
        let History { ends: (now, confirmed), steps, settled } = self;
        let first = confirmed.get_or_insert_with(|| now.clone());
        let (count, complete) = (steps.len(), complete.min(steps.len()));
        let mut take = |range: Range<usize>, world: &mut Arc<World<M>>| {
            for at in range {
                let cues = steps[at].take(world, context);
                cues.into_iter().filter(|_| at >= from).for_each(|cue| hear(at, cue));
            }
        };
        for at in settled.len()..complete {
            let mut world = settled.back().unwrap_or(first).clone();
            take(at..at + 1, &mut world);
            settled.push_back(world);
        }
        if from < taken || settled.len() > taken || settled.len() == count {
            *now = settled.back().unwrap_or(first).clone();
            take(settled.len()..count, now);
        } else {
            take(taken..count, now);
        }
    }

    /// Forgets up to so many of the settled steps, and gives their Commands.
    pub fn confirm(&mut self, count: usize) -> Vec<Command> {
        let count = count.min(self.settled.len());
        self.ends.1 = self.settled.drain(..count).next_back().or(self.ends.1.take());
        self.steps.drain(..count).flat_map(|step| step.held).collect()
    }

    /// Takes all steps as they were predicted, and gives their Commands.
    pub fn confirm_all(&mut self) -> Vec<Command> {
        self.settled.clear();
        self.ends.1 = None;
        self.steps.drain(..).flat_map(|step| step.held).collect()
    }
}
