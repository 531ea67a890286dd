//! The loop: the five calls in their order, and the Commands between them.

use std::any::Any;
use std::io::Write;

use glam::vec2;
use kineo_assets::Library;
use kineo_collide::Collisions;
use kineo_core::game::launch::validate;
use kineo_core::{
    Config, Cursor, Input, Launch, Play, QueryResults, Rumble, Saves, Scene, Warnings,
};
use kineo_render::Offscreen;
use kineo_stage::Stage;
use kineo_ui::{Painter, Widgets};

use crate::error::{Error, ErrorKind};
use crate::input::events::{Event, Events};
use crate::input::script::Script;
use crate::present::sound::Sound;
use crate::present::stats::Stats;
use crate::replay::{Playback, Tape};
use crate::saves::Store;
use crate::simulation::commands::{Running, is_repeated};
use crate::simulation::history::History;
use crate::simulation::program::{Entry, Program};
use crate::timings::{Phase, Timings};

/// What decides when steps run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// The clock, with a player at the window.
    Live,
    /// The caller. Nothing then depends on time: a Preload is done by the next step.
    Exact,
}

/// Changes each Scene that `view` gives, for the inspector.
pub(crate) type Retouch = Box<dyn Fn(&mut Scene) + Send>;

/// A running game.
pub struct Host {
    pub(crate) entry: Entry,
    pub(crate) config: Config,
    pub(crate) running: Running,
    pub(crate) pace: Pace,
    pub(crate) launch: Launch,
    pub(crate) library: Library,
    pub(crate) warnings: Warnings,
    pub(crate) stage: Stage,
    collisions: Collisions,
    /// The answers to the current Scene, for the next step.
    pub(crate) results: QueryResults,
    pub(crate) steps: u64,
    /// The sounds that started with the current Scene, each with the camera that hears it.
    pub(crate) plays: Vec<Play>,
    pub(crate) timings: Timings,
    pub(crate) last_frame: Option<Stats>,
    pub(crate) sound: Sound,
    pub(crate) widgets: Widgets,
    pub(crate) painter: Painter,
    pub(crate) offscreen: Option<Offscreen>,
    pub(crate) tape: Option<Tape>,
    pub(crate) history: Option<History>,
    /// The replay that takes the place of the devices.
    pub(crate) playback: Option<Playback>,
    pub(crate) retouch: Option<Retouch>,
    printed_warnings: usize,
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
        let store = Store::in_memory(config.saves().clone());
        Host::start_with(entry, config, (store, Warnings::default()), library, pace)
    }

    /// As [`Host::start`], with the store that the saves of `config` were read from, and the
    /// warnings of that.
    pub(crate) fn start_with(
        entry: Entry,
        config: &Config,
        (store, mut warnings): (Store, Warnings),
        mut library: Library,
        pace: Pace,
    ) -> Result<Host, Error> {
        kineo_core::serial::register::check()
            .map_err(|clash| Error::new(ErrorKind::Launch, clash))?;
        let launch = (entry.launch)(config);
        validate(&launch).map_err(|fault| Error::new(ErrorKind::Launch, fault))?;
        let (program, commands) = (entry.init)(config);
        let mut running = Running::new(program, store);
        running.obey(commands, &mut library, &mut warnings);
        running.quit &= pace == Pace::Exact;
        let mut host = Host {
            widgets: Widgets::new(vec2(launch.size().0 as f32, launch.size().1 as f32)),
            stage: Stage::new(&launch, running.program.view()),
            entry,
            config: config.clone(),
            running,
            pace,
            launch,
            library,
            warnings,
            collisions: Collisions::default(),
            results: QueryResults::default(),
            steps: 0,
            plays: Vec::new(),
            timings: Timings::default(),
            last_frame: None,
            sound: Sound::new(pace),
            painter: Painter::default(),
            offscreen: None,
            tape: None,
            history: None,
            playback: None,
            retouch: None,
            printed_warnings: 0,
        };
        host.answer_queries();
        host.after_view();
        Ok(host)
    }

    /// Calls `step`, its Commands and `view`, unless the run is over.
    pub(crate) fn step(&mut self, input: Input) {
        if self.is_over() {
            return;
        }
        self.sound.mix_step(self.launch.step_hz(), &mut self.warnings);
        if self.pace == Pace::Exact {
            self.library.finish_preloads();
        }
        let input = self.library.progress().fold(input, |input, (pack, done)| {
            let done = input.progress(pack).unwrap_or(done);
            input.with_progress(pack, done)
        });
        let input = self.running.store.deliver(input, &mut self.warnings);
        let mut input = self.work_widgets(input);
        self.branch(&mut input);
        if let Some(tape) = &mut self.tape {
            input = tape.add(&input);
        }
        self.advance(&input, false);
        self.running.quit |= input.closing();
        self.after_view();
        self.note_step();
    }

    /// Takes a recorded step once more, without its sounds, rumble, Saves and Quit.
    pub(crate) fn repeat(&mut self, input: &Input) {
        self.advance(input, true);
    }

    /// All of a step that the next Model depends on.
    fn advance(&mut self, input: &Input, again: bool) {
        let dt = self.dt();
        let Host { running, timings, retouch, .. } = self;
        let mut commands =
            timings.time(Phase::Step, || running.program.step(input, &self.results, dt));
        commands.retain(|command| !again || is_repeated(command));
        timings.time(Phase::Commands, || {
            running.obey(commands, &mut self.library, &mut self.warnings)
        });
        timings.time(Phase::View, || {
            self.stage.advance(|| retouched(running.program.view(), retouch))
        });
        self.steps += 1;
        self.answer_queries();
    }

    fn dt(&self) -> f32 {
        1.0 / self.launch.step_hz() as f32
    }

    /// Adds what the widgets make of an Input, unless it has that already.
    pub(crate) fn work_widgets(&mut self, input: Input) -> Input {
        self.widgets.step(input, self.dt(), &self.library, &mut self.warnings)
    }

    /// Drops both Scenes and shows `first`, for a Model that no step has led to. `time` is what
    /// shaders are to see.
    pub(crate) fn restart_scenes(&mut self, first: Scene, time: f64) {
        self.running.held_back.clear();
        self.stage.restart(retouched(first, &self.retouch), time);
        self.answer_queries();
        self.follow_widgets();
    }

    /// Calls `view` once more, with no time passing.
    #[cfg(feature = "dev")]
    pub(crate) fn view_again(&mut self) {
        let view = || retouched(self.running.program.view(), &self.retouch);
        self.stage.advance(|| view().with_time_scale(0.0));
        self.answer_queries();
        self.follow_widgets();
    }

    /// Runs the steps of one frame on what the devices and the script have reported, or else on
    /// the replay.
    pub(crate) fn run_steps(&mut self, count: u32, events: &mut Events, script: &mut Script) {
        for steps_left in (1..=count).rev() {
            if self.pace == Pace::Live && steps_left < count {
                self.follow_speakers_if_changed();
            }
            script.feed(events);
            let live = events.take(steps_left);
            match self.playback.as_mut().map_or(Some(live), Playback::next_input) {
                Some(input) => self.step(input),
                None => break,
            }
        }
        if self.pace == Pace::Live && count > 0 {
            self.follow_speakers_if_any();
        }
    }

    /// Runs the closing step. A replay has its own, or none.
    pub(crate) fn close(&mut self, events: &mut Events, script: &mut Script) {
        if self.playback.is_none() {
            events.push(Event::Close);
            self.run_steps(1, events, script);
        }
    }

    /// The rumbles asked for since the last call, at most one for each pad.
    pub(crate) fn take_rumbles(&mut self) -> Vec<Rumble> {
        std::mem::take(&mut self.running.rumbles)
    }

    fn answer_queries(&mut self) {
        // What `step` found wrong is told first, since a Load or an Unload would lose it.
        self.collisions.warn(&self.library, &mut self.warnings);
        // The last index is dropped first, so that the next takes over its memory.
        self.results = QueryResults::default();
        let answer = || self.collisions.answer(self.stage.held_scene(), &self.library);
        self.results = self.timings.time(Phase::Queries, answer);
        self.stage.lines = self.collisions.outlines(self.stage.held_scene());
        self.collisions.warn(&self.library, &mut self.warnings);
    }

    pub(crate) fn follow_widgets(&mut self) {
        let scene = self.stage.scene();
        let has_pointer = scene.cursor != Cursor::Locked;
        self.widgets.follow(&scene.ui, has_pointer, &self.library, &mut self.warnings);
    }

    fn after_view(&mut self) {
        self.follow_widgets();
        self.plays.clear();
        self.plays.append(&mut self.running.held_back);
        self.sound.open_device_when_needed(&self.library);
        // A window looks only at the first Scene and those that it shows. Without one, every fault
        // is told.
        if self.pace == Pace::Exact || self.steps == 0 || self.stage.needs_every_scene() {
            self.follow_speakers();
            self.painter.check(&self.stage.scene().ui, &self.library, &mut self.warnings);
        }
        self.start_plays();
    }

    /// Whether the game has quit, or had its closing step.
    pub(crate) fn has_quit(&self) -> bool {
        self.running.quit
    }

    /// Whether it has quit, or come to the end of its replay.
    pub(crate) fn is_over(&self) -> bool {
        self.has_quit() || self.playback.as_ref().is_some_and(|it| self.steps >= it.replay.steps)
    }

    pub(crate) fn saves(&self) -> Saves {
        self.running.store.all(&mut Warnings::default())
    }

    /// Waits until the disk has every save.
    pub(crate) fn finish_saves(&mut self) {
        self.running.store.finish(&mut self.warnings);
    }

    pub(crate) fn program(&self) -> &dyn Program {
        &*self.running.program
    }

    pub(crate) fn model(&self) -> &dyn Any {
        &*self.running.program
    }

    pub(crate) fn model_mut(&mut self) -> &mut dyn Any {
        self.stray();
        &mut *self.running.program
    }

    /// Has each fault told again if it is still there.
    #[cfg(feature = "dev")]
    pub(crate) fn forget_warnings(&mut self) {
        self.print_warnings();
        (self.warnings, self.printed_warnings) = (Warnings::default(), 0);
    }

    /// Prints the warnings that have not been printed yet.
    pub(crate) fn print_warnings(&mut self) {
        for warning in &self.warnings.all()[self.printed_warnings..] {
            // A closed stderr is no reason to stop a game.
            let _ = writeln!(std::io::stderr(), "{warning}");
        }
        self.printed_warnings = self.warnings.all().len();
    }
}

fn retouched(mut scene: Scene, retouch: &Option<Retouch>) -> Scene {
    retouch.iter().for_each(|retouch| retouch(&mut scene));
    scene
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use glam::vec2;
    use kineo_core::{Command, Game, Key};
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
            host.model().downcast_ref::<Walker>().unwrap().clone()
        });
        assert!(models[0].steps == 240 && (models[0].walked - 0.5).abs() < 1e-5);
        assert!(models[0] == models[1] && models[1] == models[2]);
    }
}
