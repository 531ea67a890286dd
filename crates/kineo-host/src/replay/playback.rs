//! Gives a run the Inputs of a replay, and tells where its Model parts from the recorded one.

use std::collections::BTreeSet;
use std::fmt::Write;

use kineo_assets::Library;
use kineo_core::input::change::apply;
use kineo_core::scene::id::hash_name;
use kineo_core::{Input, Warnings};

use super::format::{Damage, Replay};
use crate::diagnostics::Diagnostics;
use crate::error::{Error, ErrorKind};
use crate::host::Host;
use crate::simulation::Simulation;

/// How often the steps up to a difference are played, to see whether they play alike.
const TRIALS: usize = 3;

pub struct Playback {
    pub replay: Replay,
    is_checked: bool,
    /// The Block in hand, how many of its steps have been given, and the Input of the last.
    block: usize,
    given: usize,
    input: Input,
    /// The last step whose hash was right, and the first whose hash was wrong.
    agreed: Option<u64>,
    differs: Option<u64>,
    changed_files: BTreeSet<String>,
    /// The Library's, when its files were last compared.
    revision: u64,
}

impl Playback {
    pub fn new(replay: Replay) -> Playback {
        Playback {
            replay,
            is_checked: true,
            block: 0,
            given: 0,
            input: Input::default(),
            agreed: None,
            differs: None,
            changed_files: BTreeSet::new(),
            revision: 0,
        }
    }

    /// Has it give the Inputs alone.
    pub fn stop_checking(&mut self) {
        self.replay.hashes.clear();
        (self.agreed, self.differs, self.is_checked) = (None, None, false);
    }

    pub fn next_input(&mut self) -> Option<Input> {
        loop {
            if let Some(changes) = self.replay.blocks.get(self.block)?.inputs.get(self.given) {
                apply(&mut self.input, changes);
                self.given += 1;
                return Some(self.input.clone());
            }
            (self.block, self.given, self.input) = (self.block + 1, 0, Input::default());
        }
    }

    /// Compares the Model and the assets with the recorded ones.
    pub fn check(&mut self, simulation: &Simulation, warnings: &mut Warnings) {
        let (steps, Simulation { program: model, library, .. }) = (simulation.steps(), simulation);
        for (path, sum) in library.files_since(&mut self.revision) {
            if self.replay.files.get(path).is_some_and(|recorded| *recorded != sum) {
                warnings.warn("replay-asset-changed", hash_name(path), || {
                    format!("{path} has changed since {} was recorded", self.replay.name)
                });
                self.changed_files.insert(path.clone());
            }
        }
        if let Some(&recorded) = self.replay.hashes.get(&steps).filter(|_| self.differs.is_none()) {
            match model.digest(self.replay.hashing) {
                Ok(digest) if digest.hash == recorded => self.agreed = Some(steps),
                _ => self.differs = Some(steps),
            }
        }
    }

    /// Fails for another game's replay. One whose Model starts alike is taken for a renamed game's.
    pub fn admit(&self, game: &str) -> Result<(), Error> {
        let recorded = &self.replay.header.game;
        if recorded == game || self.agreed.is_some() {
            return Ok(());
        }
        Err(self.fault(format!("it is from another game, {recorded}; this one is {game}")))
    }

    fn fault(&self, cause: String) -> Error {
        Error::new(ErrorKind::Replay, format!("{}: {cause}", self.replay.name))
    }

    /// What there is to say once `host` has stopped.
    pub fn verdict(&self, host: &mut Host) -> Result<(), Error> {
        let (steps, name) = (self.replay.steps, &self.replay.name);
        let mismatch = |cause| Error::new(ErrorKind::Mismatch, format!("{name}: {cause}"));
        if let Some(differs) = self.differs {
            return Err(mismatch(self.explain(differs, host)));
        }
        if self.is_checked && host.effects.quit && host.steps() < steps {
            let quit = host.steps();
            return Err(mismatch(format!("the game quit at step {quit} of the recorded {steps}")));
        }
        match &self.replay.ending {
            Err((Damage::Garbled(cause), at)) => {
                return Err(self.fault(format!(
                    "it is garbled from byte {at} on ({cause}), so it plays only its first {steps} steps"
                )));
            }
            Err((Damage::Cut, _)) => host.diagnostics.warnings.warn("replay-cut", 0, || {
                format!("{name} is cut short, and plays up to the cut: {steps} steps")
            }),
            Ok(ending) => {
                if let Some(step) = ending.edited.filter(|_| self.is_checked) {
                    host.diagnostics.warnings.warn("replay-edited", 0, || {
                        format!("{name} is checked only before step {step}, where the game was edited as it ran")
                    });
                }
                if let Some(panic) = ending.panic.as_ref().filter(|_| host.steps() == steps) {
                    host.diagnostics.warnings.warn("replay-no-panic", 0, || {
                        format!("this run got through {name}, though the recorded one {panic}")
                    });
                }
            }
        }
        Ok(())
    }

    /// Fails for a file that is cut short, which only a person watching has a use for.
    pub fn check_whole(&self) -> Result<(), Error> {
        let Err((Damage::Cut, _)) = self.replay.ending else { return Ok(()) };
        Err(self.fault(format!("it is cut short after {} steps", self.replay.steps)))
    }

    /// Whether any Model was compared.
    pub fn has_checked(&self) -> bool {
        self.agreed.is_some()
    }

    fn explain(&self, differs: u64, host: &Host) -> String {
        let first = self.agreed.map_or(0, |agreed| agreed + 1);
        let unsteady = self.first_unsteady(first, differs, host);
        let mut text = match unsteady.or((first == differs).then_some(first)) {
            Some(0) => "the Model first differs at step 0, after init".to_owned(),
            Some(step) => format!("the Model first differs at step {step}"),
            None => format!("the Model first differs at one of the steps {first} to {differs}"),
        };
        let mut cause = |cause: &str| _ = write!(text, "\n  {cause}");
        if unsteady.is_some() {
            cause(
                "The same Inputs give a different Model each time, so the game is not deterministic.",
            );
        }
        if !self.changed_files.is_empty() {
            let files = Vec::from_iter(self.changed_files.iter().take(8).map(String::as_str));
            cause(&format!("Assets have changed: {}.", files.join(", ")));
        }
        let step_hz = host.launch.step_hz();
        if let Some(was) = self.replay.header.step_hz.filter(|was| *was != step_hz) {
            cause(&format!(
                "It was recorded at {was} steps a second, and the game now takes {step_hz}."
            ));
        }
        let edited = self.replay.ending.as_ref().ok().and_then(|ending| ending.edited);
        if let Some(step) = edited {
            cause(&format!(
                "The code, an asset or the Model was changed at step {step} of the recording."
            ));
        }
        cause(
            "The usual causes are changed code, changed assets, the order of a HashMap or HashSet, and a \
             clock or the system's randomness.",
        );
        cause(
            "If the change is meant, add --record FILE to write these Inputs with today's hashes.",
        );
        text
    }

    /// The first step, from `first` to `last`, at which playings differ among themselves. A
    /// recording need not have each step's hash, but this finds the very step all the same.
    fn first_unsteady(&self, first: u64, last: u64, like: &Host) -> Option<u64> {
        let trial = || {
            let library = Library::new(like.simulation.library.source().clone());
            let (started, unheard) = ((like.entry.init)(&like.config), &mut Diagnostics::default());
            let mut simulation =
                Simulation::start(started, like.launch.step_hz(), library, unheard, &mut |_, _| {});
            let (mut inputs, mut hashes) = (self.replay.inputs(), Vec::new());
            loop {
                if simulation.steps() >= first {
                    hashes.push(
                        simulation.program.digest(self.replay.hashing).map(|it| it.hash).ok(),
                    );
                }
                if simulation.steps() == last {
                    return Some(hashes);
                }
                simulation.repeat(&inputs.next()?, unheard);
            }
        };
        let one = trial()?;
        let others = (1..TRIALS).filter_map(|_| trial());
        let parted = others.filter_map(|other| one.iter().zip(&other).position(|(a, b)| a != b));
        parted.min().map(|at| first + at as u64)
    }
}
