//! What the players share, alone or online: the race, and where it is run.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::feedback::Feedback;
use crate::{Controls, Race, arena};

/// What one player wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wishes {
    /// Of their car.
    pub controls: Controls,
    /// Whether they ask for the next race.
    pub starts: bool,
}

/// The Match.
#[derive(Clone, Serialize, Deserialize)]
pub struct Meeting {
    /// All that changes in play. It is what Continue goes back to.
    pub race: Race,
    /// Whether the race waits for a player to start it.
    pub waits: bool,
    /// Where cars can drive. It is baked in the first step.
    pub roads: Option<NavMesh>,
    pub(crate) arena: Shared,
    pub(crate) feedback: Feedback,
    /// The top speed of the fastest rival in the next race.
    pub(crate) pace: f32,
}

impl Meeting {
    pub(crate) fn new(race: Race, pace: f32) -> Meeting {
        Meeting {
            race,
            waits: false,
            roads: None,
            arena: arena::nodes(),
            feedback: Feedback::default(),
            pace,
        }
    }

    /// Whether a race is being run, or counted down to.
    pub fn is_racing(&self) -> bool {
        !self.waits && self.race.winner.is_none()
    }
}

impl Match for Meeting {
    type Controls = Wishes;
    const MAX_PLAYERS: usize = 4;

    fn step(&mut self, players: &Players<Wishes>, results: &QueryResults, dt: f32) -> Vec<Command> {
        if !self.is_racing() && players.iter().any(|player| player.controls().starts) {
            (self.race, self.waits) = (Race::new(self.pace), false);
            return Vec::new();
        }
        let colliders = results.colliders();
        let roads = self.roads.get_or_insert_with(|| arena::roads(colliders));
        if self.waits {
            return Vec::new();
        }
        let controls = std::array::from_fn(|car| Some(players.get(car)?.controls().controls));
        let events = self.race.step(controls, roads, colliders, dt);
        events.into_iter().map(|event| self.feedback.react(event)).collect()
    }

    fn view(&self) -> Scene {
        Scene::default().with(self.arena.clone()).with_all(self.race.nodes())
    }
}
