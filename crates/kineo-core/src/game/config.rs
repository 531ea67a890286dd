//! What a game is told before it starts.

use serde::{Deserialize, Serialize};

use crate::Saves;

/// What `launch` and `init` know of the world. The default is empty, with seed 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    seed: u64,
    args: Vec<String>,
    assets: Vec<String>,
    saves: Saves,
}

impl Config {
    /// The seed for an [`Rng`](crate::Rng): random in a window, 0 headless, or `--seed`.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The game's own arguments: those after `--` on the command line.
    pub fn args(&self) -> &[String] {
        &self.args
    }

    /// The names of the assets that exist, sorted.
    pub fn assets(&self) -> &[String] {
        &self.assets
    }

    /// The saves as the run found them: `config.saves().slot("options").read()`.
    pub fn saves(&self) -> &Saves {
        &self.saves
    }

    /// Sets the saves. A Harness starts with these, and keeps its own in memory.
    pub fn with_saves(mut self, saves: Saves) -> Self {
        self.saves = saves;
        self
    }

    /// Sets the seed.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Sets the game's arguments.
    pub fn with_args(mut self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.args = args.into_iter().map(Into::into).collect();
        self
    }

    /// Sets the names of the assets that exist.
    pub fn with_assets(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.assets = names.into_iter().map(Into::into).collect();
        self.assets.sort();
        self
    }
}
