//! All that a Host is made from.

use kineo_assets::Library;
use kineo_core::game::launch::validate;
use kineo_core::game::program::{Entry, Started};
use kineo_core::{Config, Launch};

use super::Pace;
use crate::diagnostics::Diagnostics;
use crate::error::{Error, ErrorKind};
use crate::replay::Replay;
use crate::saves::Store;
#[cfg(any(test, target_family = "wasm"))]
use crate::simulation::commands::Attempts;

pub struct Start {
    pub entry: Entry,
    pub config: Config,
    pub library: Library,
    pub pace: Pace,
    /// The store that the saves of `config` were read from.
    pub saves: Store,
    pub diagnostics: Diagnostics,
    pub replay: Option<Replay>,
    /// What [`Start::begin`] gave, if it was called early to see which files `init` loads.
    pub begun: Option<(Launch, Started)>,
    #[cfg(any(test, target_family = "wasm"))]
    pub attempts: Attempts,
}

impl Start {
    /// Saves start as those of `config`, and stay in memory.
    pub fn new(entry: Entry, config: Config, library: Library, pace: Pace) -> Start {
        let (saves, diagnostics) = (Store::in_memory(config.saves().clone()), Default::default());
        Start {
            entry,
            config,
            library,
            pace,
            saves,
            diagnostics,
            replay: None,
            begun: None,
            #[cfg(any(test, target_family = "wasm"))]
            attempts: Attempts::default(),
        }
    }

    pub fn of_replay(entry: Entry, replay: Replay, library: Library, pace: Pace) -> Start {
        let start = Start::new(entry, replay.header.config.clone(), library, pace);
        Start { replay: Some(replay), ..start }
    }

    /// Carries out the Loads of `begun` if all their files have arrived, and tells whether they
    /// have. If not, it asks for them.
    #[cfg(any(test, target_family = "wasm"))]
    pub fn try_loads(&mut self) -> bool {
        let Some((_, started)) = &mut self.begun else { return false };
        let (mut program, commands) = (started.0.copy(), started.1.clone());
        let game = (&mut *program, &mut self.library);
        let left = self.attempts.run(commands, game, &mut self.diagnostics.warnings);
        left.map(|left| *started = (program, left)).is_some()
    }

    /// Calls `launch` and `init`.
    pub fn begin(&self) -> Result<(Launch, Started), Error> {
        kineo_core::serial::register::check().map_err(|it| Error::new(ErrorKind::Launch, it))?;
        let launch = (self.entry.launch)(&self.config);
        validate(&launch).map_err(|fault| Error::new(ErrorKind::Launch, fault))?;
        Ok((launch, (self.entry.init)(&self.config)))
    }
}
