//! The loop: puts each step's Input together, has the Simulation take the step, and hands what comes
//! of it to presentation and to the `effects`. It is made from a `start`, and `rewind` moves it through
//! its past. The play tester goes back to a `fork`.

#[cfg(test)]
mod download_tests;
mod effects;
#[cfg(not(target_family = "wasm"))]
pub mod fork;
mod rewind;
mod start;

use glam::vec2;
use kineo_assets::Library;
use kineo_core::game::program::Entry;
use kineo_core::{Config, Input, Launch};
use kineo_ui::Widgets;

use self::effects::Effects;
pub use self::start::Start;
use crate::diagnostics::Diagnostics;
use crate::error::Error;
use crate::input::clipboard::Clipboard;
use crate::input::events::{Event, Events};
use crate::input::script::Script;
use crate::input::{Sources, assemble};
use crate::online;
use crate::present::{Presentation, Presenter};
use crate::replay::{Playback, Replay, Timeline};
use crate::simulation::{Outside, Simulation};

/// What decides when steps run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// The clock, with a player at the window.
    Live,
    /// The caller. Nothing then depends on time: a Preload is done by the next step.
    Exact,
}

/// A running game.
pub struct Host {
    pub(crate) entry: Entry,
    pub(crate) config: Config,
    pub(crate) launch: Launch,
    pub(crate) pace: Pace,
    /// The replay that takes the place of the devices.
    pub(crate) playback: Option<Playback>,
    /// The Input of a step that waits for a download. It is recorded already.
    pub(crate) waiting: Option<Input>,
    pub(crate) widgets: Widgets,
    pub(crate) clipboard: Clipboard,
    pub(crate) simulation: Simulation,
    pub(crate) timeline: Timeline,
    pub(crate) effects: Effects,
    pub(crate) presenter: Presenter,
    pub(crate) diagnostics: Diagnostics,
}

impl Host {
    /// Calls `launch`, `init`, its Commands and the first `view`. Saves start as those of
    /// `config`, and stay in memory.
    pub fn start(
        entry: Entry,
        config: &Config,
        library: Library,
        pace: Pace,
    ) -> Result<Host, Error> {
        Host::start_from(Start::new(entry, config.clone(), library, pace))
    }

    /// Starts as the recorded run did. Its saves are only in memory.
    pub(crate) fn start_replay(
        entry: Entry,
        replay: Replay,
        library: Library,
        pace: Pace,
    ) -> Result<Host, Error> {
        Host::start_from(Start::of_replay(entry, replay, library, pace))
    }

    pub(crate) fn start_from(mut start: Start) -> Result<Host, Error> {
        let (launch, started) = start.begun.take().map_or_else(|| start.begin(), Ok)?;
        let Start { entry, config, library, pace, saves, mut diagnostics, replay, .. } = start;
        let mut effects = Effects::new(saves);
        let simulation = Simulation::start(
            started,
            launch.step_hz(),
            library,
            &mut diagnostics,
            &mut |command, warnings| effects.run(command, warnings),
        );
        effects.quit &= pace == Pace::Exact;
        let mut host = Host {
            widgets: Widgets::new(vec2(launch.size().0 as f32, launch.size().1 as f32)),
            presenter: Presenter::new(&launch, pace, &simulation),
            clipboard: Clipboard::default(),
            entry,
            config,
            launch,
            pace,
            playback: None,
            waiting: None,
            simulation,
            timeline: Timeline::default(),
            effects,
            diagnostics,
        };
        host.present().outline_colliders();
        host.follow_scene();
        if let Some(replay) = replay {
            // If the recorded run had obeyed a Quit from `init`, it would have no steps.
            host.effects.quit = false;
            let playback = host.playback.insert(Playback::new(replay));
            playback.check(&host.simulation, &mut host.diagnostics.warnings);
        }
        Ok(host)
    }

    /// Keeps every Input from the first step on, and if `checked` hashes of the Model.
    pub(crate) fn record(&mut self, checked: bool) {
        let game = (self.entry.name, &self.config, self.launch.step_hz());
        self.timeline.record(game, checked, &self.simulation, &mut self.diagnostics.warnings);
    }

    /// Takes a new step, unless the run is over.
    pub(crate) fn step(&mut self, input: Input) {
        if self.is_over() {
            return;
        }
        let input = online::deliver(self, input);
        let Host { widgets, simulation, timeline, effects, presenter, diagnostics, .. } = self;
        presenter.sound.mix_step(self.launch.step_hz(), &mut diagnostics.warnings);
        if self.pace == Pace::Exact {
            simulation.library.finish_preloads();
        }
        let sources = Sources { simulation, saves: &mut effects.saves, widgets, timeline };
        let mut input = assemble(input, sources, &mut diagnostics.warnings);
        diagnostics.reads.attach(&mut input);
        // A step that waits for a download leaves both Scenes to be drawn meanwhile.
        if simulation.library.source().is_complete() {
            presenter.stage.recycle(&mut simulation.pool);
        }
        self.take_step(input);
    }

    fn take_step(&mut self, input: Input) {
        let Host { simulation, effects, presenter, diagnostics, .. } = self;
        presenter.smoothing.foresee(simulation, &input);
        let outside: Outside = &mut |command, warnings| effects.run(command, warnings);
        if !simulation.step(&input, diagnostics, outside) {
            self.waiting = Some(input);
            return;
        }
        effects.quit |= input.closing();

        self.present().advance();
        self.follow_scene();
        let Host { playback, simulation, timeline, presenter, diagnostics, .. } = self;
        timeline.note_step(simulation, presenter.stage.time(), diagnostics);
        playback.iter_mut().for_each(|it| it.check(simulation, &mut diagnostics.warnings));
    }

    /// Runs the steps of one frame on what the devices and the script have reported, or else on
    /// the replay.
    pub(crate) fn run_steps(&mut self, count: u32, events: &mut Events, script: &mut Script) {
        if let Some(input) = self.waiting.take() {
            self.take_step(input);
        }
        for steps_left in (1..=count).rev() {
            if self.waiting.is_some() {
                break;
            }
            if self.pace == Pace::Live && steps_left < count {
                self.present().follow_speakers_if_changed();
            }
            script.feed(events);
            let live = events.take(steps_left);
            match self.playback.as_mut().map_or(Some(live), Playback::next_input) {
                Some(input) => self.step(input),
                None => break,
            }
            // A replay has what was pasted, and leaves the player's clipboard alone.
            if let Some(request) =
                self.widgets.take_clipboard_request().filter(|_| self.playback.is_none())
            {
                self.clipboard.serve(request, events, self.widgets.room_for_text().unwrap_or(0));
            }
        }
        if self.pace == Pace::Live && count > 0 {
            self.present().follow_speakers_if_any();
        }
    }

    /// Runs the closing step. A replay has its own, or none.
    pub(crate) fn close(&mut self, events: &mut Events, script: &mut Script) {
        if self.playback.is_none() {
            events.push(Event::Close);
            self.run_steps(1, events, script);
        }
    }

    pub(crate) fn present(&mut self) -> Presentation<'_> {
        let Host { presenter, simulation, widgets, diagnostics, .. } = self;
        Presentation { presenter, simulation, widgets, diagnostics }
    }

    /// Has the widgets and the sound follow the first Scene, or that of a new step.
    fn follow_scene(&mut self) {
        self.follow_widgets();
        let Host { presenter, simulation, widgets, diagnostics, effects, .. } = self;
        Presentation { presenter, simulation, widgets, diagnostics }.follow(&mut effects.plays);
    }

    fn follow_widgets(&mut self) {
        let (scene, library) = (self.simulation.scene(), &self.simulation.library);
        self.widgets.follow(scene, library, &mut self.diagnostics.warnings);
    }

    /// How many steps have led to the Model.
    pub(crate) fn steps(&self) -> u64 {
        self.simulation.steps()
    }

    /// Whether it has quit, had its closing step, or come to the end of its replay.
    pub(crate) fn is_over(&self) -> bool {
        self.effects.quit
            || self.playback.as_ref().is_some_and(|it| self.steps() >= it.replay.steps)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use glam::vec2;
    use kineo_core::{Command, Game, Key, QueryResults, Scene};
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::frame_clock::Clock;

    /// Walks while W is held, and asks to quit as it starts.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Walker {
        walked: f32,
        steps: u32,
    }

    impl Game for Walker {
        fn init(_: &Config) -> (Self, Vec<Command>) {
            (Walker::default(), vec![Command::Quit])
        }

        fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
            self.walked += if input.held(Key::W) { dt } else { 0.0 };
            self.steps += 1;
            Vec::new()
        }

        fn view(&self) -> Scene {
            Scene::default()
        }
    }

    fn start(pace: Pace) -> Host {
        Host::start(Entry::of::<Walker>(), &Config::default(), Library::default(), pace).unwrap()
    }

    #[test]
    fn a_window_ignores_a_quit_from_init_and_a_headless_run_obeys_it() {
        assert_eq!([Pace::Live, Pace::Exact].map(|pace| start(pace).is_over()), [false, true]);
    }

    #[test]
    fn a_game_plays_alike_at_any_frame_rate() {
        let models = [30, 60, 144].map(|rate| {
            let (mut host, mut clock, mut events) =
                (start(Pace::Live), Clock::new(120), Events::new(vec2(1.0, 1.0)));
            let mut script = Script::parse("wait 7\nhold W for 60", "", 120).unwrap();
            let at = |frame: u32| Duration::from_secs(1) * frame / rate;
            for frame in 0..2 * rate {
                host.run_steps(clock.tick(at(frame + 1) - at(frame)), &mut events, &mut script);
            }
            (&*host.simulation.program as &dyn std::any::Any)
                .downcast_ref::<Walker>()
                .unwrap()
                .clone()
        });
        assert!(models[0].steps == 240 && (models[0].walked - 0.5).abs() < 1e-5);
        assert!(models[0] == models[1] && models[1] == models[2]);
    }
}
