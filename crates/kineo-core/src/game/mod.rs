//! The [`Game`] trait, and what a game exchanges with the host besides Input and Scenes.
//!
//! `launch` has the settings that a game asks for, and `config` what it is told at the start.
//! `command` has its requests to the host, `save` its saved games, `warning` the faults that the
//! host reports, and `rng` random numbers that replay. A `payload` carries online play both ways.
//! An `audit` has a game's own checks for the play tester, and a `program` is a game as the host holds it.

pub mod audit;
pub mod command;
pub mod config;
pub mod launch;
pub mod payload;
pub mod program;
pub mod rng;
pub mod save;
pub mod warning;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Audit, Command, Config, Input, Launch, Manifest, QueryResults, Scene};

/// A game: five calls over one value, the Model, which is the type that implements this trait.
///
/// The calls have no effects. All that they learn arrives in their arguments, and all that they
/// do leaves in what they return. The host calls `launch`, `init`, its Commands and `view`; then,
/// for each fixed step, `step`, its Commands and `view`.
pub trait Game: Clone + Serialize + DeserializeOwned + Send + 'static {
    /// The name of the game's folder among the player's saves, of 1 to 64 of `a-z`, `0-9`, `-`
    /// and `_`. Set it before a release, and never change it. Default: the executable's name.
    const SAVE_FOLDER: Option<&'static str> = None;

    /// The window and the step rate. It is read once, before `init`.
    fn launch(config: &Config) -> Launch {
        let _ = config;
        Launch::default()
    }

    /// The first Model, and what to do before the first `view`, such as loading a Pack.
    fn init(config: &Config) -> (Self, Vec<Command>);

    /// Advances the Model by `dt` seconds, which is always `1 / step_hz`.
    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command>;

    /// Tells what a `Command::load` found. It is called as that Command runs, so the next `view`
    /// sees what it stores.
    fn loaded(&mut self, pack: &str, manifest: &Manifest) {
        let _ = (pack, manifest);
    }

    /// What to do now that a Pack has loaded, such as loading the files that it names. It follows
    /// `loaded`, and its Commands run before the one after the Load. It is not called when assets
    /// reload, so each Load gives its Commands once.
    fn after_load(&mut self, pack: &str, manifest: &Manifest) -> Vec<Command> {
        let _ = (pack, manifest);
        Vec::new()
    }

    /// All that is to be seen now.
    fn view(&self) -> Scene;

    /// States the game's own invariants and goals. Only the play tester calls it, after each step.
    fn audit(&self, audit: &mut Audit) {
        let _ = audit;
    }
}
