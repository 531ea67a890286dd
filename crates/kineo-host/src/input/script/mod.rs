//! An input script, which hands its events over step by step.

pub mod reader;

use std::collections::VecDeque;

use crate::input::events::{Event, Events};

/// Events, each with the step that it comes before.
#[derive(Debug, Default)]
pub struct Script {
    events: VecDeque<(u64, Event)>,
    /// The steps that it takes.
    length: u64,
    fed: u64,
}

impl Script {
    pub fn is_over(&self) -> bool {
        self.fed >= self.length
    }

    /// Hands over the events of the next step.
    pub fn feed(&mut self, events: &mut Events) {
        self.feed_due(events);
        self.fed += 1;
    }

    /// Hands over a copy of all that is still to come, which ends a `hold` early.
    #[cfg(not(target_family = "wasm"))]
    pub fn feed_rest(&self, events: &mut Events) {
        self.events.iter().for_each(|(_, event)| events.push(event.clone()));
    }

    /// Hands over the events that are due, such as the release that ends a last `hold`.
    pub fn feed_due(&mut self, events: &mut Events) {
        while let Some((_, event)) = self.events.pop_front_if(|(step, _)| *step <= self.fed) {
            events.push(event);
        }
    }
}
