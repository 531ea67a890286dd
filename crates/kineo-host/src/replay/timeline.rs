//! Keeps a Simulation's recording and its snapshots in step with it.

use std::path::Path;

use kineo_core::game::program::Program;
use kineo_core::input::change::{Change, apply, between};
use kineo_core::{Config, Input, Warnings};

use super::format::{HASHING, Header};
use super::history::{Checkpoint, History};
use super::tape::{Tape, warn_unhashable};
use crate::diagnostics::Diagnostics;
use crate::error::{Error, ErrorKind};
use crate::simulation::Simulation;
use crate::timings::Phase;

/// The default keeps nothing. Each `time` below is the seconds that shaders see, which a rewind
/// has to bring back too.
#[derive(Default)]
pub struct Timeline {
    pub tape: Option<Tape>,
    pub history: Option<History>,
}

impl Timeline {
    /// Keeps every Input from the first step on, and if `checked` hashes of the Model.
    pub fn record(
        &mut self,
        (game, config, step_hz): (&str, &Config, u32),
        checked: bool,
        simulation: &Simulation,
        warnings: &mut Warnings,
    ) {
        let digest = checked.then(|| simulation.program.digest(HASHING));
        let digest =
            digest.and_then(|it| it.map_err(|cause| warn_unhashable(&cause, warnings)).ok());
        let tape = self.tape.insert(Tape::new(Header {
            game: game.into(),
            config: config.clone(),
            step_hz: Some(step_hz),
            hash: digest.map(|digest| digest.hash),
        }));
        tape.note(&*simulation.program, &simulation.library, warnings);
    }

    /// Keeps snapshots from here on. The run must be being recorded.
    pub fn keep_history(&mut self, simulation: &Simulation, time: f64) {
        let first = Checkpoint { snapshot: simulation.snapshot(), time, pinned: true };
        self.history = Some(History::new(first));
    }

    /// The first and the last step that can be gone to, from the step `now`.
    pub fn reach(&self, now: u64) -> (u64, u64) {
        let first = self.history.as_ref().map_or(now, History::first_step);
        (first, self.tape.as_ref().map_or(now, Tape::steps))
    }

    /// The recorded Input of the step after the first `steps`, if there is one.
    pub fn input_after(&mut self, steps: u64) -> Result<Option<Input>, Error> {
        let input = self.tape.as_mut().map_or(Ok(None), |tape| tape.input_after(steps));
        input.map_err(|cause| Error::new(ErrorKind::Replay, cause))
    }

    /// Records the Input of a new step after the first `steps`, and gives it as it will be read
    /// back. Any steps that were taken from there before are dropped.
    pub fn add(&mut self, mut input: Input, steps: u64, warnings: &mut Warnings) -> Input {
        if steps != self.reach(steps).1 {
            self.branch(&mut input, steps, warnings);
        }
        self.tape.as_mut().map(|tape| tape.add(&input)).unwrap_or(input)
    }

    fn branch(&mut self, input: &mut Input, steps: u64, warnings: &mut Warnings) {
        // The last step's Saves and Restores were not carried out again, but still have outcomes.
        if let Ok(Some(recorded)) = self.input_after(steps) {
            let mut outcomes = between(input, &recorded);
            outcomes.retain(|change| matches!(change, Change::Saves(_)));
            apply(input, &outcomes);
        }
        self.history.iter_mut().for_each(|history| history.forget_after(steps));
        if let Some(Err(cause)) = self.tape.as_mut().map(|tape| tape.truncate(steps)) {
            warnings.warn("record-failed", 1, || cause);
            *self = Timeline::default();
        }
    }

    /// Notes what a new step has led to.
    pub fn note_step(&mut self, simulation: &Simulation, time: f64, diagnostics: &mut Diagnostics) {
        let Diagnostics { timings, warnings, .. } = diagnostics;
        if let Some(tape) = &mut self.tape {
            let note = || tape.note(&*simulation.program, &simulation.library, warnings);
            timings.time(Phase::Record, note);
        }
        self.snapshot_if_due(simulation, time);
    }

    pub fn snapshot_if_due(&mut self, simulation: &Simulation, time: f64) {
        match &self.history {
            Some(history) if history.is_edited => self.pin(simulation, time),
            Some(history) if history.is_due(simulation.steps()) => {
                self.add_checkpoint(simulation, time, false);
            }
            _ => {}
        }
    }

    /// Notes that the Model has been changed by something other than a step. The change becomes
    /// part of the run with the next step, and is dropped by a seek.
    pub fn note_edit(&mut self) {
        self.history.iter_mut().for_each(|history| history.is_edited = true);
    }

    /// Makes the Model at hand the one that later steps follow from.
    pub fn pin(&mut self, simulation: &Simulation, time: f64) {
        self.tape.iter_mut().for_each(|tape| tape.note_edit(simulation.steps()));
        self.add_checkpoint(simulation, time, true);
    }

    fn add_checkpoint(&mut self, simulation: &Simulation, time: f64, pinned: bool) {
        if let Some(history) = &mut self.history {
            history.add(Checkpoint { snapshot: simulation.snapshot(), time, pinned });
            history.is_edited = false;
        }
    }

    /// Writes the run so far, which `panic` may have ended.
    pub fn save(
        &mut self,
        path: &Path,
        simulation: &Simulation,
        panic: Option<&str>,
    ) -> Result<(), Error> {
        let Some(tape) = &mut self.tape else { return Ok(()) };
        tape.save(path, last_model(tape, simulation, panic), panic)
    }

    /// Ends the file of `--record`.
    pub fn finish(&mut self, simulation: &Simulation, panic: Option<&str>) -> Result<(), Error> {
        let Some(tape) = &mut self.tape else { return Ok(()) };
        tape.finish(last_model(tape, simulation, panic), panic)
    }
}

/// The Model that the tape's last step led to, if that is the one at hand.
fn last_model<'a>(
    tape: &Tape,
    simulation: &'a Simulation,
    panic: Option<&str>,
) -> Option<&'a dyn Program> {
    (panic.is_none() && simulation.steps() == tape.steps()).then_some(&*simulation.program)
}
