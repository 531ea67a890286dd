//! A game with its type erased, so that the loop is compiled once, not with each edit of a game.

use std::any::Any;

use kineo_core::{Command, Config, Game, Input, Launch, Manifest, QueryResults, Scene};

/// A Model, and the three calls that take one.
pub trait Program: Any + Send {
    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command>;
    fn loaded(&mut self, pack: &str, manifest: &Manifest);
    fn view(&self) -> Scene;
    fn to_json(&self) -> serde_json::Result<String>;
}

impl<G: Game> Program for G {
    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        Game::step(self, input, results, dt)
    }

    fn loaded(&mut self, pack: &str, manifest: &Manifest) {
        Game::loaded(self, pack, manifest);
    }

    fn view(&self) -> Scene {
        Game::view(self)
    }

    fn to_json(&self) -> serde_json::Result<String> {
        serde_json::to_string_pretty(self)
    }
}

type Started = (Box<dyn Program>, Vec<Command>);

/// The two calls that come before there is a Model.
#[derive(Clone, Copy)]
pub struct Entry {
    pub(crate) save_folder: Option<&'static str>,
    pub(crate) launch: fn(&Config) -> Launch,
    pub(crate) init: fn(&Config) -> Started,
}

impl Entry {
    /// Those of `G`.
    pub fn of<G: Game>() -> Entry {
        Entry {
            save_folder: G::SAVE_FOLDER,
            launch: G::launch,
            init: |config| {
                let (model, commands) = G::init(config);
                (Box::new(model), commands)
            },
        }
    }
}
