//! Goes to any step of a recorded run: back to a snapshot, then on by the recorded Inputs.

use kineo_core::Input;
use kineo_core::input::change::{Change, apply, between};

use crate::error::{Error, ErrorKind};
use crate::host::Host;
use crate::simulation::history::{History, Snapshot};

impl Host {
    /// Keeps snapshots from here on. The run must be being recorded.
    pub(crate) fn keep_history(&mut self) {
        self.history = Some(History::new(self.snapshot(true)));
    }

    fn snapshot(&self, pinned: bool) -> Snapshot {
        Snapshot {
            step: self.steps,
            program: self.program().copy(),
            build: self.running.build,
            packs: self.library.packs(),
            time: self.stage.time(),
            pinned,
        }
    }

    fn add_snapshot(&mut self, pinned: bool) {
        let snapshot = self.snapshot(pinned);
        if let Some(history) = &mut self.history {
            history.add(snapshot);
            history.is_astray = false;
        }
    }

    pub(crate) fn snapshot_if_due(&mut self) {
        match &self.history {
            Some(history) if history.is_astray => self.pin(),
            Some(history) if history.is_due(self.steps) => self.add_snapshot(false),
            _ => {}
        }
    }

    /// Notes that the Model has been changed by something other than a step. The change becomes
    /// part of the run with the next step, and is dropped by a seek.
    pub(crate) fn stray(&mut self) {
        self.history.iter_mut().for_each(|history| history.is_astray = true);
    }

    /// Makes the Model at hand the one that later steps follow from.
    pub(crate) fn pin(&mut self) {
        self.tape.iter_mut().for_each(|tape| tape.note_edit(self.steps));
        self.add_snapshot(true);
    }

    /// The first and the last step that can be gone to.
    pub(crate) fn reach(&self) -> (u64, u64) {
        let first = self.history.as_ref().map_or(self.steps, History::first_step);
        (first, self.tape.as_ref().map_or(self.steps, |tape| tape.steps()))
    }

    fn recorded_input(&mut self) -> Result<Option<Input>, Error> {
        let input = self.tape.as_mut().map_or(Ok(None), |tape| tape.input_after(self.steps));
        input.map_err(|cause| Error::new(ErrorKind::Replay, cause))
    }

    /// Before a new step from an earlier one: drops the steps that were taken from there before.
    pub(crate) fn branch(&mut self, input: &mut Input) {
        if self.steps == self.reach().1 {
            return;
        }
        // The last step's Saves and Restores were not carried out again, but still have outcomes.
        if let Ok(Some(recorded)) = self.recorded_input() {
            let mut outcomes = between(input, &recorded);
            outcomes.retain(|change| matches!(change, Change::Saves(_)));
            apply(input, &outcomes);
        }
        self.history.iter_mut().for_each(|history| history.forget_after(self.steps));
        if let Some(Err(cause)) = self.tape.as_mut().map(|tape| tape.truncate(self.steps)) {
            self.warnings.warn("record-failed", 1, || cause);
            (self.tape, self.history) = (None, None);
        }
    }

    /// Has the Model, the Packs and the Scene be as they were after `target` steps, or as near to
    /// that as the run reaches.
    pub(crate) fn seek(&mut self, target: u64) -> Result<(), Error> {
        let (first, last) = self.reach();
        let target = target.clamp(first, last);
        let Some(history) = &mut self.history else { return Ok(()) };
        let is_astray = std::mem::take(&mut history.is_astray);
        let snapshot = history.before(target);
        if is_astray || !(snapshot.step..=target).contains(&self.steps) {
            (self.running.program, self.running.build) = (snapshot.program.copy(), snapshot.build);
            self.library.restore(&snapshot.packs, &mut self.warnings);
            let time = snapshot.time;
            self.steps = snapshot.step;
            self.restart_scenes(self.program().view(), time);
        }
        self.running.quit = false;
        // Particles live in the Stage, which shows the last second's by taking its Scenes in.
        let last_second = target.saturating_sub(self.launch.step_hz().into());
        while self.steps < target
            && let Some(input) = self.recorded_input()?
        {
            self.repeat(&input);
            self.snapshot_if_due();
            if self.steps == last_second + 1
                || self.steps > last_second && self.stage.needs_every_scene()
            {
                self.stage.check(&self.library, &mut self.warnings);
            }
        }
        self.follow_widgets();
        Ok(())
    }

    /// Takes the next recorded step, to be shown, with the code and the Model at hand.
    #[cfg(feature = "dev")]
    pub(crate) fn step_again(&mut self) -> Result<(), Error> {
        let Some(input) = self.recorded_input()? else { return Ok(()) };
        if let Some(history) = self.history.as_mut().filter(|it| it.has_pin_after(self.steps)) {
            history.forget_after(self.steps);
        }
        let input = self.work_widgets(input);
        self.repeat(&input);
        self.snapshot_if_due();
        self.follow_widgets();
        if self.stage.needs_every_scene() {
            self.stage.check(&self.library, &mut self.warnings);
        }
        Ok(())
    }
}
