//! Shows and sounds what the Simulation has made. Nothing here can change a Model.
//!
//! `frames` draws, to a window or to a `picture`, and counts its `stats`. `sound` plays, on a
//! device or into a `mix`.

pub mod frames;
pub mod mix;
pub mod picture;
mod sound;
pub mod stats;

use kineo_core::{Launch, Play};
use kineo_render::Offscreen;
use kineo_stage::Stage;
use kineo_ui::{Painter, Widgets};

use self::sound::Sound;
use self::stats::Stats;
use crate::diagnostics::Diagnostics;
use crate::host::Pace;
use crate::online::Smoothing;
use crate::simulation::Simulation;

/// All that presentation keeps from one step to the next.
pub struct Presenter {
    launch: Launch,
    pace: Pace,
    pub stage: Stage,
    pub smoothing: Smoothing,
    painter: Painter,
    offscreen: Option<Offscreen>,
    pub last_frame: Option<Stats>,
    pub sound: Sound,
    /// The sounds that started with the latest Scene.
    pub plays: Vec<Play>,
}

impl Presenter {
    pub fn new(launch: &Launch, pace: Pace, simulation: &Simulation) -> Presenter {
        Presenter {
            launch: launch.clone(),
            pace,
            stage: Stage::new(launch, simulation.scene().clone()),
            smoothing: Smoothing::default(),
            painter: Painter::default(),
            offscreen: None,
            last_frame: None,
            sound: Sound::new(pace),
            plays: Vec::new(),
        }
    }
}

/// A Presenter at work, with what it presents.
pub struct Presentation<'a> {
    pub presenter: &'a mut Presenter,
    pub simulation: &'a Simulation,
    pub widgets: &'a mut Widgets,
    pub diagnostics: &'a mut Diagnostics,
}

impl Presentation<'_> {
    /// Takes the Scene of a step that has just been taken, to be interpolated from the last.
    pub fn advance(&mut self) {
        self.presenter.stage.advance(self.presenter.smoothing.scene(self.simulation));
        self.outline_colliders();
    }

    /// Drops both Scenes and takes the latest, for a Model that no step has led to. `time` is what
    /// shaders are to see.
    pub fn restart(&mut self, time: f64) {
        self.presenter.smoothing = Smoothing::default();
        self.presenter.stage.restart(self.simulation.scene().clone(), time);
        self.outline_colliders();
    }

    pub fn outline_colliders(&mut self) {
        self.presenter.stage.lines = self.simulation.collider_lines(&mut self.diagnostics.warnings);
    }

    /// Follows the first Scene or that of a new step, and starts the sounds that came with it.
    pub fn follow(&mut self, plays: &mut Vec<Play>) {
        let Simulation { library, .. } = self.simulation;
        self.presenter.plays.clear();
        self.presenter.plays.append(plays);
        self.presenter.sound.open_device_when_needed(library);
        // A window looks only at the first Scene and those that it shows. Without one, every fault
        // is reported.
        if self.presenter.pace == Pace::Exact
            || self.simulation.steps() == 0
            || self.presenter.stage.needs_every_scene()
        {
            self.follow_speakers();
            let ui = &self.simulation.scene().ui;
            self.widgets.check(ui, library, &mut self.diagnostics.warnings);
        }
        self.start_plays();
    }

    /// Extracts the latest Scene though no frame shows it, which runs its Emitters.
    pub fn extract(&mut self) {
        self.presenter.stage.check(&self.simulation.library, &mut self.diagnostics.warnings);
    }
}
