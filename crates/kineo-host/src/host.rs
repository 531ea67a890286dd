//! The loop: the five calls in their order, and the Commands between them.

use std::any::Any;
use std::borrow::Cow;
use std::io::Write;

use glam::vec2;
use kineo_assets::Library;
use kineo_collide::Collisions;
use kineo_core::launch::{check_msaa, check_size, validate};
use kineo_core::{
    Camera, Command, Config, DebugView, Input, Launch, Play, QueryResults, Saves, Warnings,
};
use kineo_core::{Cursor, Pad, Rumble};
use kineo_render::{GpuError, Offscreen};
use kineo_stage::Stage;
use kineo_ui::{Painter, Widgets};

use crate::error::{Error, ErrorKind};
use crate::events::Events;
use crate::picture::Picture;
use crate::program::{Entry, Program};
use crate::saves::Store;
use crate::script::Script;
use crate::sound::Sound;
use crate::stats::{Phase, Stats, Timings};

/// What decides when steps run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// The clock, with a player at the window.
    Live,
    /// The caller. Nothing then depends on time: a Preload is done by the next step.
    Exact,
}

/// The window as the Scene, or else the Launch, asks for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    pub size: (u32, u32),
    pub fullscreen: bool,
    pub vsync: bool,
    pub msaa: u32,
}

/// The Model, and all that its Commands act on.
struct Running {
    program: Box<dyn Program>,
    quit: bool,
    /// Those that the window or the Harness has not taken yet.
    rumbles: Vec<Rumble>,
    /// The Plays that wait for the next `view`.
    held_back: Vec<Play>,
    store: Store,
}

impl Running {
    /// Keeps the latest for each pad, as it would replace the others at once.
    fn rumble(&mut self, rumble: Rumble, warnings: &mut Warnings) {
        let (heavy, light) = rumble.motors();
        let is_sound = |number: f32| number.is_finite() && number >= 0.0;
        if rumble.pad() < Pad::SLOTS && [heavy, light, rumble.seconds()].into_iter().all(is_sound) {
            self.rumbles.retain(|earlier| earlier.pad() != rumble.pad());
            return self.rumbles.push(rumble);
        }
        warnings.warn("bad-rumble", rumble.pad() as u64, || {
            format!(
                "{rumble:?} is ignored. Give it a slot from 0 to 3, and strengths and a time \
                 that are finite and not negative"
            )
        });
    }

    fn obey(&mut self, commands: Vec<Command>, library: &mut Library, warnings: &mut Warnings) {
        for command in commands {
            match command {
                Command::Quit => self.quit = true,
                Command::Rumble(rumble) => self.rumble(rumble, warnings),
                Command::Load { pack, assets, .. } => {
                    if let Some(manifest) = library.load(&pack, &assets, warnings) {
                        self.program.loaded(&pack, &manifest);
                    }
                }
                Command::Preload { pack, assets, .. } => library.preload(&pack, &assets, warnings),
                Command::Unload { pack, .. } => library.unload(&pack, warnings),
                Command::Play(play) => self.held_back.push(play),
                Command::Save { slot, contents, .. } => self.store.save(slot, &contents, warnings),
                Command::Restore { slot, .. } => self.store.restore(slot, warnings),
                _ => {}
            }
        }
    }
}

/// A running game.
pub struct Host {
    running: Running,
    pace: Pace,
    pub(crate) launch: Launch,
    pub(crate) library: Library,
    pub(crate) warnings: Warnings,
    pub(crate) stage: Stage,
    collisions: Collisions,
    /// The answers to the current Scene, for the next step.
    pub(crate) results: QueryResults,
    pub(crate) steps: u64,
    /// The sounds that started with the current Scene, each with the camera that hears it.
    pub(crate) plays: Vec<(Play, Camera)>,
    pub(crate) timings: Timings,
    pub(crate) last_frame: Option<Stats>,
    pub(crate) sound: Sound,
    pub(crate) widgets: Widgets,
    painter: Painter,
    offscreen: Option<Offscreen>,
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
        Host::start_with(entry, config, Store::in_memory(config.saves().clone()), library, pace)
    }

    /// As [`Host::start`], with the saves of `store`.
    pub(crate) fn start_with(
        entry: Entry,
        config: &Config,
        store: Store,
        mut library: Library,
        pace: Pace,
    ) -> Result<Host, Error> {
        kineo_core::register::check().map_err(|clash| Error::new(ErrorKind::Launch, clash))?;
        let mut warnings = Warnings::default();
        let config = &config.clone().with_saves(store.all(&mut warnings));
        let launch = (entry.launch)(config);
        validate(&launch).map_err(|fault| Error::new(ErrorKind::Launch, fault))?;
        let (program, commands) = (entry.init)(config);
        let mut running =
            Running { program, quit: false, rumbles: Vec::new(), held_back: Vec::new(), store };
        running.obey(commands, &mut library, &mut warnings);
        running.quit &= pace == Pace::Exact;
        let mut host = Host {
            widgets: Widgets::new(vec2(launch.size().0 as f32, launch.size().1 as f32)),
            stage: Stage::new(&launch, running.program.view()),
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
            printed_warnings: 0,
        };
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
        let dt = 1.0 / self.launch.step_hz() as f32;
        let input = self.widgets.step(input, dt, &self.library, &mut self.warnings);
        let Host { running, timings, .. } = self;
        let commands =
            timings.time(Phase::Step, || running.program.step(&input, &self.results, dt));
        timings.time(Phase::Commands, || {
            running.obey(commands, &mut self.library, &mut self.warnings)
        });
        timings.time(Phase::View, || self.stage.advance(|| running.program.view()));
        running.quit |= input.closing();
        self.steps += 1;
        self.after_view();
    }

    /// Runs the steps of one frame on what the devices and the script have reported.
    pub(crate) fn run_steps(&mut self, count: u32, events: &mut Events, script: &mut Script) {
        for steps_left in (1..=count).rev() {
            script.feed(events);
            self.step(events.take(steps_left));
        }
        if self.pace == Pace::Live && count > 0 {
            self.follow_speakers_if_any();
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

    fn after_view(&mut self) {
        self.answer_queries();
        let scene = self.stage.scene();
        let has_pointer = scene.cursor != Cursor::Locked;
        self.widgets.follow(&scene.ui, has_pointer, &self.library, &mut self.warnings);
        let camera = self.stage.scene().camera;
        self.plays.clear();
        self.plays.extend(self.running.held_back.drain(..).map(|play| (play, camera)));
        self.sound.open_device_when_needed(&self.library);
        // A window looks only at the first Scene and those that it shows. Without one, every fault
        // is told.
        if self.pace == Pace::Exact || self.steps == 0 || self.stage.needs_every_scene() {
            self.follow_speakers();
        }
        self.start_plays();
    }

    /// Whether the game has quit, or had its closing step.
    pub(crate) fn is_over(&self) -> bool {
        self.running.quit
    }

    pub(crate) fn saves(&self) -> Saves {
        self.running.store.all(&mut Warnings::default())
    }

    /// Waits until the disk has every save.
    pub(crate) fn finish_saves(&mut self) {
        self.running.store.finish(&mut self.warnings);
    }

    pub(crate) fn model(&self) -> &dyn Any {
        &*self.running.program
    }

    pub(crate) fn model_mut(&mut self) -> &mut dyn Any {
        &mut *self.running.program
    }

    pub(crate) fn model_json(&self) -> serde_json::Result<String> {
        self.running.program.to_json()
    }

    /// `size` stands in for the Launch's, as `--size` does.
    pub(crate) fn settings(&mut self, size: Option<(u32, u32)>) -> Settings {
        let asked = self.stage.scene().window;
        let mut allowed = |cause, checked: Result<(), String>| {
            let warn = |fault| {
                self.warnings.warn("window-settings", cause, || {
                    format!("Scene.window: {fault}, so it is ignored")
                })
            };
            checked.map_err(warn).is_ok()
        };
        Settings {
            size: asked
                .size()
                .filter(|size| allowed(0, check_size(*size)))
                .or(size)
                .unwrap_or(self.launch.size()),
            msaa: asked
                .msaa()
                .filter(|msaa| allowed(1, check_msaa(*msaa)))
                .unwrap_or(self.launch.msaa()),
            fullscreen: asked.fullscreen().unwrap_or(self.launch.fullscreen()),
            vsync: asked.vsync().unwrap_or(self.launch.vsync()),
        }
    }

    /// Makes the Frame and the UI for `size` pixels at a display scale, and has `draw` draw them.
    pub(crate) fn show(
        &mut self,
        alpha: f32,
        size: (u32, u32),
        scale: f32,
        draw: impl FnOnce(
            kineo_render::Picture,
            &mut Warnings,
        ) -> Result<Option<kineo_render::Counts>, GpuError>,
    ) -> Result<Option<Stats>, Error> {
        let msaa = self.settings(None).msaa;
        self.painter.mark(self.widgets.marks());
        let Host { stage, painter, library, warnings, timings, .. } = self;
        let mut ui = Cow::Borrowed(&stage.scene().ui[..]);
        if let Some(stats) =
            self.last_frame.filter(|_| stage.scene().debug.contains(&DebugView::Counts))
        {
            ui.to_mut().push(stats.panel());
        }
        let canvas = timings.time(Phase::Ui, || painter.paint(&ui, size, scale, library, warnings));
        stage.set_display_scale(scale);
        let frame = timings.time(Phase::Stage, || stage.frame(alpha, size, library, warnings));
        let picture = kineo_render::Picture { frame, canvas, library, msaa };
        let drawn = timings.time(Phase::Render, || draw(picture, warnings)).map_err(Error::gpu)?;
        let stats = drawn.map(|render| Stats { stage: frame.counts, render });
        self.last_frame = stats.or(self.last_frame);
        Ok(stats)
    }

    /// Draws a frame off screen, and waits for it.
    pub(crate) fn draw(&mut self, alpha: f32, size: (u32, u32)) -> Result<Stats, Error> {
        let mut offscreen =
            self.offscreen.take().map_or_else(Offscreen::new, Ok).map_err(Error::gpu)?;
        let drawn = self.show(alpha, size, self.widgets.scale(), |picture, warnings| {
            offscreen.draw(picture, size, warnings).map(Some)
        });
        self.offscreen = Some(offscreen);
        drawn.map(Option::unwrap_or_default)
    }

    /// The picture of a frame.
    pub(crate) fn screenshot(&mut self, alpha: f32, size: (u32, u32)) -> Result<Picture, Error> {
        if self.stage.scene().debug.contains(&DebugView::Counts) {
            // The counts that a frame shows are those of the one before.
            self.draw(alpha, size)?;
        }
        self.draw(alpha, size)?;
        let pixels =
            self.offscreen.as_ref().map_or(Ok(Vec::new()), Offscreen::read).map_err(Error::gpu)?;
        Ok(Picture { size, pixels })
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use glam::vec2;
    use kineo_core::{Game, Key, Scene};
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::clock::Clock;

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
