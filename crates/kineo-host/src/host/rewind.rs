//! Goes to any step of a recorded run: back to a snapshot, then on by the recorded Inputs.

use kineo_core::Input;

use super::Host;
use crate::error::Error;

impl Host {
    /// Keeps snapshots from here on. The run must be being recorded.
    pub(crate) fn keep_history(&mut self) {
        self.timeline.keep_history(&self.simulation, self.presenter.stage.time());
    }

    /// The first and the last step that can be gone to.
    pub(crate) fn reach(&self) -> (u64, u64) {
        self.timeline.reach(self.steps())
    }

    /// Has the Model, the Packs and the Scene be as they were after `target` steps, or as near to
    /// that as the run reaches.
    pub(crate) fn seek(&mut self, target: u64) -> Result<(), Error> {
        let (first, last) = self.reach();
        let target = target.clamp(first, last);
        let Some(history) = &mut self.timeline.history else { return Ok(()) };
        let is_edited = std::mem::take(&mut history.is_edited);
        let checkpoint = history.before(target);
        if is_edited || !(checkpoint.step()..=target).contains(&self.simulation.steps()) {
            self.simulation.restore(&checkpoint.snapshot, &mut self.diagnostics);
            let time = checkpoint.time;
            self.present_afresh(time);
        }
        self.effects.quit = false;
        // Particles live in the Stage, which shows the last second's by extracting its Scenes.
        let last_second = target.saturating_sub(self.launch.step_hz().into());
        while self.steps() < target
            && let Some(input) = self.timeline.input_after(self.steps())?
        {
            self.repeat(&input);
            if self.steps() == last_second + 1
                || self.steps() > last_second && self.presenter.stage.needs_every_scene()
            {
                self.present().extract();
            }
        }
        self.follow_widgets();
        Ok(())
    }

    /// Takes a recorded step once more, without its sounds, rumble, Saves and Quit.
    fn repeat(&mut self, input: &Input) {
        self.presenter.stage.recycle(&mut self.simulation.pool);
        self.simulation.repeat(input, &mut self.diagnostics);
        self.present().advance();
        self.timeline.snapshot_if_due(&self.simulation, self.presenter.stage.time());
    }

    /// Shows a Model that no step has led to. `time` is what shaders are to see.
    pub(crate) fn present_afresh(&mut self, time: f64) {
        self.effects.plays.clear();
        self.present().restart(time);
        self.follow_widgets();
    }
}

#[cfg(feature = "dev")]
impl Host {
    /// Takes the next recorded step, to be shown, with the code and the Model at hand.
    pub(crate) fn step_again(&mut self) -> Result<(), Error> {
        let Host { simulation, timeline, widgets, diagnostics, .. } = self;
        let steps = simulation.steps();
        let Some(input) = timeline.input_after(steps)? else { return Ok(()) };
        if let Some(history) = timeline.history.as_mut().filter(|it| it.has_pin_after(steps)) {
            history.forget_after(steps);
        }
        // The Input has the widgets' events already, but they have to show what it did.
        let input =
            widgets.step(input, simulation.dt(), &simulation.library, &mut diagnostics.warnings);
        widgets.take_clipboard_request();
        self.repeat(&input);
        self.follow_widgets();
        if self.presenter.stage.needs_every_scene() {
            self.present().extract();
        }
        Ok(())
    }

    /// Calls `view` once more, with no time passing.
    pub(crate) fn view_again(&mut self) {
        let scene = self.simulation.program.view().with_time_scale(0.0);
        self.simulation.set_scene(scene, &mut self.diagnostics);
        self.present().advance();
        self.follow_widgets();
    }

    /// Makes the Model at hand the one that later steps follow from.
    pub(crate) fn pin(&mut self) {
        self.timeline.pin(&self.simulation, self.presenter.stage.time());
    }
}
