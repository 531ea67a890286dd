//! A game with its type erased, so that the loop is compiled once, not with each edit of a game.

#![allow(missing_docs, reason = "most of it is `Game`'s, which has them")]

use std::any::{Any, type_name};

use crate::serial::digest::{Digest, Holding, Ledger, Version, digest_as};
use crate::serial::encoding;
use crate::{Audit, Command, Config, Game, Input, Launch, Manifest, QueryResults, Scene};

/// A Model, and the calls that take one.
pub trait Program: Any + Send {
    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command>;
    fn loaded(&mut self, pack: &str, manifest: &Manifest);
    fn after_load(&mut self, pack: &str, manifest: &Manifest) -> Vec<Command>;
    fn view(&self) -> Scene;
    fn audit(&self, audit: &mut Audit);
    fn copy(&self) -> Box<dyn Program>;
    /// The Model for any format, so that a game compiles its `Serialize` once for them all.
    fn as_serde(&self) -> &dyn erased_serde::Serialize;
    /// Not through `as_serde`, which is slower and hides the types that hashing looks at.
    fn digest(&self, version: Version) -> Result<Digest, String>;
    /// Counts the Model's memory into a Ledger.
    fn weigh(&self, ledger: &mut Ledger) -> Holding;
}

impl<G: Game> Program for G {
    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        Game::step(self, input, results, dt)
    }

    fn loaded(&mut self, pack: &str, manifest: &Manifest) {
        Game::loaded(self, pack, manifest);
    }

    fn after_load(&mut self, pack: &str, manifest: &Manifest) -> Vec<Command> {
        Game::after_load(self, pack, manifest)
    }

    fn view(&self) -> Scene {
        Game::view(self)
    }

    fn audit(&self, audit: &mut Audit) {
        Game::audit(self, audit);
    }

    fn copy(&self) -> Box<dyn Program> {
        Box::new(self.clone())
    }

    fn as_serde(&self) -> &dyn erased_serde::Serialize {
        self
    }

    fn digest(&self, version: Version) -> Result<Digest, String> {
        digest_as(version, self)
    }

    fn weigh(&self, ledger: &mut Ledger) -> Holding {
        ledger.add(self)
    }
}

/// What `init` gives.
pub type Started = (Box<dyn Program>, Vec<Command>);

/// The two calls that come before there is a Model.
#[derive(Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub save_folder: Option<&'static str>,
    pub launch: fn(&Config) -> Launch,
    pub init: fn(&Config) -> Started,
}

impl Entry {
    /// Those of `G`.
    pub fn of<G: Game>() -> Entry {
        Entry {
            name: type_name::<G>(),
            save_folder: G::SAVE_FOLDER,
            launch: G::launch,
            init: |config| {
                let (model, commands) = G::init(config);
                (Box::new(model), commands)
            },
        }
    }
}

type Read = fn(&mut dyn erased_serde::Deserializer) -> erased_serde::Result<Box<dyn Program>>;

/// All of one build of a game, for the play tester and for the host that loads it as a library.
#[derive(Clone, Copy)]
pub struct Build {
    pub entry: Entry,
    pub read: Read,
    /// The library has a type register of its own.
    pub check_register: fn() -> Result<(), String>,
}

impl Build {
    /// Reads a Model from its encoding.
    pub fn decode(&self, bytes: &[u8]) -> Result<Box<dyn Program>, encoding::Fault> {
        let mut program = None;
        encoding::read(bytes, &mut |from| (self.read)(from).map(|it| program = Some(it)))?;
        Ok(program.expect("a read that succeeds has taken a Model"))
    }

    /// That of `G`.
    pub fn of<G: Game>() -> Build {
        Build {
            entry: Entry::of::<G>(),
            read: |from| Ok(Box::new(erased_serde::deserialize::<G>(from)?)),
            check_register: crate::serial::register::check,
        }
    }
}
