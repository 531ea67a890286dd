//! The play tester, for tests.

use std::any::Any;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::time::Duration;

use kineo_assets::FileCache;
use kineo_core::game::program::Build;
use kineo_core::{Audit, Config, Game};

use crate::error::Error;
use crate::explore::player::{Check, Subject};
use crate::explore::report::Exploration;
use crate::explore::search::{News, PATIENCE, Settings, explore};
use crate::platform::workers;

/// Plays a game by itself to find its bugs, as `--explore` does. It needs no display and no GPU.
pub struct Explorer<G> {
    config: Config,
    assets: Option<PathBuf>,
    checks: Vec<Check>,
    settings: Settings,
    stops_early: bool,
    game: PhantomData<G>,
}

impl<G: Game> Explorer<G> {
    /// The Config's seed is the game's and the play tester's. Its saves are only in memory.
    pub fn new(config: Config) -> Self {
        let opening = (String::new(), "script".into());
        let settings =
            Settings { steps: 0, opening, patience: PATIENCE, threads: workers::cores() };
        Explorer {
            config,
            assets: None,
            checks: Vec::new(),
            settings,
            stops_early: false,
            game: PhantomData,
        }
    }

    /// Takes the assets from this folder or zip. Default: the game's own.
    pub fn with_assets(self, assets: impl Into<PathBuf>) -> Self {
        Explorer { assets: Some(assets.into()), ..self }
    }

    /// Plays this input script first, and explores from its end. Default: none.
    pub fn with_script(mut self, script: &str) -> Self {
        self.settings.opening.0 = script.into();
        self
    }

    /// Adds a rule that must hold after every step.
    pub fn with_invariant(
        self,
        name: &str,
        holds: impl Fn(&G) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.with_check(name, holds, Audit::invariant)
    }

    /// Adds a state to find the way to.
    pub fn with_goal(
        self,
        name: &str,
        is_reached: impl Fn(&G) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.with_check(name, is_reached, Audit::goal)
    }

    fn with_check(
        mut self,
        name: &str,
        test: impl Fn(&G) -> bool + Send + Sync + 'static,
        state: fn(&mut Audit, &str, bool),
    ) -> Self {
        let name = name.to_owned();
        self.checks.push(Box::new(move |program, audit| {
            let model =
                (program as &dyn Any).downcast_ref().expect("it was started with this game");
            state(audit, &name, test(model));
        }));
        self
    }

    /// Sets whether it ends at its first finding, or once it has reached all of one or more goals.
    /// Default: false.
    pub fn with_early_stop(self, stops_early: bool) -> Self {
        Explorer { stops_early, ..self }
    }

    /// Sets the seconds that `step` or `view` may take before it counts as hanging, from 0.1.
    /// Default: 5.
    pub fn with_patience(mut self, seconds: f32) -> Self {
        self.settings.patience =
            Duration::from_secs_f32(if seconds > 0.1 { seconds.min(1e6) } else { 0.1 });
        self
    }

    /// Sets how many threads play, which does not change the outcome. Default: one for each core.
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads.clamp(1, 1024);
        self
    }

    /// Plays about this many steps. It fails if the game cannot be started, or the script is invalid.
    pub fn run(self, steps: u64) -> Result<Exploration, Error> {
        let Explorer { config, assets, checks, settings, stops_early, .. } = self;
        let source = crate::run::assets(assets.as_deref())?;
        let config =
            if config.assets().is_empty() { config.with_assets(source.names()) } else { config };
        let (build, files) = (Build::of::<G>(), FileCache::new(source));
        let subject = Subject { build, config, files, size: None, sync_test: false, checks };
        explore(subject, Settings { steps, ..settings }, &mut |news, search| match news {
            News::Finding => !stops_early,
            News::Goal(_) => !(stops_early && search.outcome.has_reached_all()),
            News::Progress(_) | News::GivenUp(_) => true,
        })
    }
}
