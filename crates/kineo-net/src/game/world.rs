//! All that the machines of a room must agree on.

use kineo_core::collision::results::space;
use kineo_core::serial::digest::digest;
use kineo_core::{Command, QueryResults};
use serde::{Deserialize, Serialize};

use crate::exchange::{MOST_PLAYERS, Row};
use crate::{Match, Players};

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct World<M: Match> {
    pub game: M,
    pub players: Players<M::Controls>,
}

/// What a step takes from the Model's own.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// Only for its assets and its warnings.
    pub results: &'a QueryResults,
    pub dt: f32,
}

impl Context<'_> {
    pub fn warn(&self, code: &'static str, message: String) {
        space(self.results.colliders()).into_iter().for_each(|it| it.warn(code, message.clone()));
    }
}

impl<M: Match> World<M> {
    pub const SEATS: usize = {
        assert!(
            M::MAX_PLAYERS >= 1 && M::MAX_PLAYERS <= MOST_PLAYERS,
            "a Match has 1 to 8 players"
        );
        M::MAX_PLAYERS
    };

    pub fn step(&mut self, row: &Row, Context { results, dt }: Context) -> Vec<Command> {
        self.players.follow(row, Self::SEATS);
        let answers = space(results.colliders()).map(|it| it.answer(self.game.view().into()));
        self.game.step(&self.players, &answers.unwrap_or_default(), dt)
    }

    pub fn hash(&self) -> Result<u64, String> {
        digest(self).map(|it| it.hash)
    }
}
