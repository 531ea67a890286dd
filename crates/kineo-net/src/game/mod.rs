//! The values that a game keeps for online play.
//!
//! An `online` value holds the game's [`Match`] in a `world`, with its `players`, and the `history`
//! that it can go back to. `cues` keeps a rollback from being heard, `room` tells who is there, and
//! `sync_test` checks a Match that is played alone.

mod cues;
mod history;
pub mod online;
pub mod players;
pub mod room;
mod sync_test;
mod world;

use kineo_core::{Command, QueryResults, Scene};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Players;

/// What the players of a game share. Keep it in an [`Online`](crate::Online).
///
/// Every machine takes its steps, and takes them again when a prediction was wrong. So they must
/// depend only on the Match and their arguments, and serde must keep all of the Match.
pub trait Match: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// One player's wishes for one step, of at most 32 bytes. They are all that is sent in play.
    type Controls: Copy + Default + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// From 1 to 8. Those who come when it is full watch, until a player leaves. Default: 8.
    const MAX_PLAYERS: usize = 8;

    /// Raise it with each release that changes the rules. Two versions do not play together.
    /// Default: 0.
    const VERSION: u32 = 0;

    /// Advances by `dt` seconds. `results` answers the Scene of [`Match::view`].
    ///
    /// A sound or a rumble that it returns starts at once, and only once. Any other Command waits
    /// until its step is confirmed. Every machine carries them out.
    fn step(
        &mut self,
        players: &Players<Self::Controls>,
        results: &QueryResults,
        dt: f32,
    ) -> Vec<Command>;

    /// The Colliders and Queries for the next step. It is not drawn. Default: none.
    fn view(&self) -> Scene {
        Scene::default()
    }
}
