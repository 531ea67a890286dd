//! Runs a game one step at a time.

use std::any::Any;
use std::marker::PhantomData;
use std::path::Path;

use glam::{Vec2, vec2};
use kineo_assets::Library;
use kineo_core::game::program::Entry;
use kineo_core::{Bounds2d, Config, Game, Input, Play, Saves, Scene, Warning};
use kineo_core::{Id, Rumble};
use kineo_stage::inspect::{Frame, inspect};

use crate::error::Error;
use crate::host::{Host, Pace};
use crate::input::events::Events;
use crate::input::script::Script;
use crate::present::mix::Mix;
use crate::present::picture::Picture;
use crate::present::stats::Stats;
use crate::replay::{Playback, Replay};
use crate::run::assets;

/// Runs a game in a test, through the same loop as a window does. It needs no display, and a GPU
/// only for pictures.
pub struct Harness<G> {
    pub(super) host: Host,
    /// What scripts have left held down, and where they left the pointer.
    pub(super) events: Events,
    game: PhantomData<G>,
}

impl<G: Game> Harness<G> {
    /// Calls `launch`, `init`, its Commands and the first `view`. Assets come from the game's own
    /// folder, whose names `config` gets unless it has some.
    ///
    /// # Panics
    /// Where [`Harness::open`] would give an error.
    #[track_caller]
    pub fn new(config: Config) -> Self {
        match Self::start(config, None) {
            Ok(harness) => harness,
            Err(error) => panic!("{error}"),
        }
    }

    /// As [`Harness::new`], with the assets of another folder or zip. It fails if that cannot be
    /// opened, or a value of the Launch is out of range.
    pub fn open(config: Config, assets: impl AsRef<Path>) -> Result<Self, Error> {
        Self::start(config, Some(assets.as_ref()))
    }

    fn start(config: Config, folder: Option<&Path>) -> Result<Self, Error> {
        let source = assets(folder)?;
        let config =
            if config.assets().is_empty() { config.with_assets(source.names()) } else { config };
        Host::start(Entry::of::<G>(), &config, Library::new(source), Pace::Exact).map(Self::of)
    }

    fn of(host: Host) -> Self {
        let (width, height) = host.launch.size();
        Harness { host, events: Events::new(vec2(width as f32, height as f32)), game: PhantomData }
    }

    /// Plays a file that `--record` or [`Harness::save_replay`] wrote, with the game's own assets.
    /// It fails if the file is damaged or another game's, or the Model is not as it was recorded.
    pub fn replay(path: impl AsRef<Path>) -> Result<Self, Error> {
        let harness = Self::replaying(path.as_ref())?;
        harness.host.playback.iter().try_for_each(|it| it.admit(harness.host.entry.name))?;
        harness.finish_replay()
    }

    /// As [`Harness::replay`], without comparing Models or names: for a game that has been changed since.
    pub fn replay_inputs(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut harness = Self::replaying(path.as_ref())?;
        harness.host.playback.iter_mut().for_each(Playback::stop_checking);
        harness.finish_replay()
    }

    fn replaying(path: &Path) -> Result<Self, Error> {
        let (replay, library) = (Replay::read(path)?, Library::new(assets(None)?));
        Host::start_replay(Entry::of::<G>(), replay, library, Pace::Exact).map(Self::of)
    }

    fn finish_replay(mut self) -> Result<Self, Error> {
        self.host.playback.iter().try_for_each(Playback::check_whole)?;
        while !self.host.is_over() {
            self.host.run_steps(1, &mut self.events, &mut Script::default());
        }
        self.host.playback.take().map_or(Ok(()), |playback| playback.verdict(&mut self.host))?;
        Ok(self)
    }

    /// Records the run, for [`Harness::seek`] and [`Harness::save_replay`].
    ///
    /// # Panics
    /// If it has taken a step already.
    #[track_caller]
    pub fn with_recording(mut self) -> Self {
        assert!(self.host.steps() == 0, "a recording has to start before the first step");
        self.host.record(true);
        self.host.keep_history();
        self
    }

    /// Has the game's `Online` go back and take its last 8 steps again at every step, from a copy
    /// that has been through serde. If they come out differently, the warning `desync` says where.
    /// The game then joins no room.
    #[cfg(feature = "net")]
    pub fn with_sync_test(mut self) -> Self {
        self.host.effects.rooms.sync_test = true;
        self
    }

    /// Goes back, or forward again, to how the game was after this many steps. The next step that
    /// is taken drops the later ones. Saves are not undone.
    ///
    /// # Panics
    /// Without [`Harness::with_recording`], or if the run has not reached that step.
    #[track_caller]
    pub fn seek(&mut self, step: u64) {
        assert!(self.host.timeline.history.is_some(), "only a Harness `with_recording` can seek");
        let (first, last) = self.host.reach();
        assert!((first..=last).contains(&step), "step {step} is not one of {first} to {last}");
        self.host.presenter.plays.clear();
        if let Err(error) = self.host.seek(step) {
            panic!("{error}");
        }
    }

    /// Writes the run so far, as `--record` would.
    ///
    /// # Panics
    /// Without [`Harness::with_recording`].
    #[track_caller]
    pub fn save_replay(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        assert!(
            self.host.timeline.tape.is_some(),
            "only a Harness `with_recording` can save a replay"
        );
        self.host.timeline.save(path.as_ref(), &self.host.simulation, None)
    }

    /// How many steps have led to the Model.
    pub fn steps(&self) -> u64 {
        self.host.steps()
    }

    /// Calls `step` with this Input and what the widgets make of it, then its Commands and `view`.
    /// Once the game has quit it does nothing.
    pub fn step(&mut self, input: Input) {
        self.host.step(input);
    }

    /// Plays a script in the form that `--input` takes, such as `"hold W for 0.5s\ntap Space"`.
    /// What one script leaves down, the next finds down.
    pub fn play(&mut self, script: &str) -> Result<(), Error> {
        let mut script = Script::parse(script, "script", self.host.launch.step_hz())?;
        while !script.is_over() && !self.has_quit() {
            self.host.run_steps(1, &mut self.events, &mut script);
        }
        script.feed_due(&mut self.events);
        Ok(())
    }

    /// Sets the display scale: how many pixels of a picture make a logical one. Default: 1.
    pub fn set_display_scale(&mut self, scale: f32) {
        self.host.widgets.set_scale(scale);
    }

    /// Where a widget of the latest Scene is, in logical pixels from the window's top left. It may
    /// be scrolled out of sight.
    pub fn widget(&mut self, id: impl Into<Id>) -> Option<Bounds2d> {
        let Host { widgets, simulation, diagnostics, .. } = &mut self.host;
        let (library, warnings) = (&simulation.library, &mut diagnostics.warnings);
        widgets.corners(id.into(), self.events.size(), library, warnings).map(Bounds2d::from)
    }

    /// Scrolls to a widget and clicks the middle of it, or of its control, which takes two steps. If
    /// another element covers the middle, it clicks a part that shows.
    ///
    /// # Panics
    /// If the latest Scene has no such widget.
    #[track_caller]
    pub fn click(&mut self, id: impl Into<Id> + Copy + std::fmt::Debug) {
        let Vec2 { x, y } = self.aim(id);
        self.play(&format!("click {x} {y}")).expect("a widget's place is finite");
    }

    /// Drags one element to the middle of another with the mouse, which takes three steps.
    ///
    /// # Panics
    /// If the latest Scene lacks either.
    #[track_caller]
    pub fn drag(
        &mut self,
        from: impl Into<Id> + Copy + std::fmt::Debug,
        to: impl Into<Id> + Copy + std::fmt::Debug,
    ) {
        let Vec2 { x, y } = self.aim(from);
        self.play(&format!("pointer {x} {y}\ndown MouseLeft\nwait 1"))
            .expect("its place is finite");
        let Vec2 { x, y } = self.aim(to);
        self.play(&format!("pointer {x} {y}\nwait 1\nup MouseLeft\nwait 1"))
            .expect("its place is finite");
    }

    #[track_caller]
    fn aim(&mut self, id: impl Into<Id> + Copy + std::fmt::Debug) -> Vec2 {
        let Host { widgets, simulation, diagnostics, .. } = &mut self.host;
        let (library, warnings) = (&simulation.library, &mut diagnostics.warnings);
        let Some(place) = widgets.aim(id.into(), self.events.size(), library, warnings) else {
            panic!("the latest Scene has no widget with the id {id:?}");
        };
        place
    }

    /// The widget that has the focus.
    pub fn focus(&self) -> Option<Id> {
        self.host.widgets.focus()
    }

    /// The rumbles asked for since this was last called: the latest for each pad.
    pub fn rumbles(&mut self) -> Vec<Rumble> {
        std::mem::take(&mut self.host.effects.rumbles)
    }

    /// The Model.
    pub fn model(&self) -> &G {
        let model: &dyn Any = &*self.host.simulation.program;
        model.downcast_ref().expect("the host was started with this game")
    }

    /// The Model, to set up a test in the middle of a game. The Scene, and the answers that the
    /// next step gets, are still those from before the change.
    pub fn model_mut(&mut self) -> &mut G {
        self.host.timeline.note_edit();
        let model: &mut dyn Any = &mut *self.host.simulation.program;
        model.downcast_mut().expect("the host was started with this game")
    }

    /// The latest Scene.
    pub fn scene(&self) -> &Scene {
        self.host.simulation.scene()
    }

    /// The answers to the latest Scene, and its Colliders, as the next step will get them.
    pub fn results(&self) -> &kineo_core::QueryResults {
        self.host.simulation.results()
    }

    /// Whether the game has quit, or had its closing step.
    pub fn has_quit(&self) -> bool {
        self.host.is_over()
    }

    /// All warnings so far.
    pub fn warnings(&self) -> &[Warning] {
        self.host.diagnostics.warnings.all()
    }

    /// The saves as they are now, for the Config of another Harness. They are only in memory.
    pub fn saves(&self) -> Saves {
        self.host.effects.saves.all(&mut Default::default())
    }

    /// The sounds that the latest step started. The latest Scene's camera hears them.
    pub fn sounds(&self) -> &[Play] {
        &self.host.presenter.plays
    }

    /// Mixes the game's sound from here on, with no device. The latest step's Plays and the latest
    /// Scene's Speakers sound from their beginnings; earlier Plays are not heard.
    pub fn start_mix(&mut self) {
        self.host.present().start_mix();
    }

    /// The sound since [`Harness::start_mix`], or since the last call. Each step adds the time
    /// that leads up to it, so what a step starts is heard in the next one.
    ///
    /// # Panics
    /// If no mix was started.
    #[track_caller]
    pub fn take_mix(&mut self) -> Mix {
        self.host
            .presenter
            .sound
            .take_mix()
            .expect("call Harness::start_mix before the steps to be heard")
    }

    /// The Frame a fraction `alpha` of the way from the Scene before the latest to the latest, in
    /// a view of the window's size.
    pub fn frame(&mut self, alpha: f32) -> Frame {
        let size = self.host.present().settings(None).size;
        inspect(
            &mut self.host.presenter.stage,
            alpha,
            size,
            &self.host.simulation.library,
            &mut self.host.diagnostics.warnings,
        )
    }

    /// The latest Scene's picture.
    pub fn screenshot(&mut self, width: u32, height: u32) -> Result<Picture, Error> {
        self.host.present().screenshot(1.0, (width, height))
    }

    /// Bakes the latest Scene's light to a `.light` file, as `--bake` does. It needs no GPU.
    #[cfg(all(feature = "3d", not(target_family = "wasm")))]
    pub fn bake_light(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        crate::bake(&self.scene().nodes, &self.host.simulation.library, None, path.as_ref())
    }

    /// Draws the frame at `alpha` off screen and waits for it, without reading it back: for
    /// benchmarks, and for tests of what a frame costs.
    pub fn measure(&mut self, alpha: f32, width: u32, height: u32) -> Result<Stats, Error> {
        self.host.present().draw(alpha, (width, height))
    }
}
