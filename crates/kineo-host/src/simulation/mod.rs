//! A game, and all that its next step depends on besides its Input.
//!
//! It knows no window, GPU, device or clock. Its Input is complete before it gets it, and the
//! Commands that act on the world outside are handed back. So the same Inputs from the same
//! [`Snapshot`] always give the same Model, which replays and rewinding rely on.

pub mod commands;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use kineo_assets::{Library, Packs};
use kineo_collide::Collisions;
use kineo_core::game::program::{Program, Started};
use kineo_core::memory::vec_pool::{VecPool, lend};
use kineo_core::scene2d::sprite::lettering::with_ruler;
use kineo_core::{Command, Input, Line, QueryResults, Scene, Warnings};
use kineo_ui::Ruler;

use self::commands::Attempts;
use crate::diagnostics::Diagnostics;
use crate::timings::Phase;

/// Takes each Command that does not load or unload, in its turn.
pub type Outside<'a> = &'a mut dyn FnMut(Command, &mut Warnings);

/// Changes each Scene that `view` gives, for the inspector.
pub type SceneFilter = Box<dyn Fn(&mut Scene) + Send>;

pub struct Simulation {
    pub program: Box<dyn Program>,
    /// How many reloads came before the code of `program`.
    pub build: u32,
    pub library: Library,
    /// Emptied lists, which the next `view` takes before it allocates.
    pub pool: VecPool,
    pub filter: Option<SceneFilter>,
    scene: Arc<Scene>,
    pub collisions: Collisions,
    /// What `step` measures texts with, and the Library's revision that it is for.
    ruler: Option<(u64, Arc<Ruler>)>,
    /// The answers to `scene`, for the next step.
    results: QueryResults,
    attempts: Attempts,
    steps: u64,
    dt: f32,
}

/// A Simulation as it was after one step. Its Scene and QueryResults follow from the rest.
pub struct Snapshot {
    pub step: u64,
    pub program: Box<dyn Program>,
    pub build: u32,
    pub packs: Packs,
}

impl Simulation {
    /// Carries out the Commands of `init`, and calls the first `view`.
    pub fn start(
        (program, commands): Started,
        step_hz: u32,
        library: Library,
        diagnostics: &mut Diagnostics,
        outside: Outside,
    ) -> Simulation {
        let mut simulation = Simulation {
            program,
            build: 0,
            library,
            pool: VecPool::default(),
            filter: None,
            scene: Arc::default(),
            collisions: Collisions::default(),
            ruler: None,
            results: QueryResults::default(),
            attempts: Attempts::default(),
            steps: 0,
            dt: 1.0 / step_hz as f32,
        };
        simulation.run_commands(commands, &mut diagnostics.warnings, outside);
        simulation.set_scene(simulation.program.view(), diagnostics);
        simulation
    }

    /// Calls `step`, its Commands and `view`, and answers the new Scene's Queries.
    ///
    /// A step that loads files which have yet to be downloaded is undone, and gives false. Taken
    /// again later with the same Input, it goes as it would have with the files at hand.
    pub fn step(&mut self, input: &Input, diagnostics: &mut Diagnostics, outside: Outside) -> bool {
        let Diagnostics { timings, warnings, .. } = diagnostics;
        let before = (!self.library.source().is_complete()).then(|| self.program.copy());
        let mut commands =
            timings.time(Phase::Step, || self.program.step(input, &self.results, self.dt));
        if let Some(before) = before {
            let game = (&mut *self.program, &mut self.library);
            let attempt = || self.attempts.run(commands, game, warnings);
            let Some(left) = timings.time(Phase::Commands, attempt) else {
                self.program = before;
                return false;
            };
            commands = left;
        }
        timings.time(Phase::Commands, || self.run_commands(commands, warnings, outside));
        let scene = timings.time(Phase::View, || lend(&mut self.pool, || self.program.view()));
        self.steps += 1;
        self.set_scene(scene, diagnostics);
        true
    }

    /// Takes a step once more. What came of its other Commands is in the Inputs that follow.
    pub fn repeat(&mut self, input: &Input, diagnostics: &mut Diagnostics) {
        self.step(input, diagnostics, &mut |_, _| {});
    }

    pub fn snapshot(&self) -> Snapshot {
        let (program, packs) = (self.program.copy(), self.library.packs());
        Snapshot { step: self.steps, program, build: self.build, packs }
    }

    /// Goes back, or forward, to a Snapshot of this run.
    pub fn restore(&mut self, snapshot: &Snapshot, diagnostics: &mut Diagnostics) {
        (self.program, self.build) = (snapshot.program.copy(), snapshot.build);
        self.library.restore(&snapshot.packs, &mut diagnostics.warnings);
        self.steps = snapshot.step;
        self.set_scene(self.program.view(), diagnostics);
    }

    /// Goes to before the first step, with the outcome of a new `init`.
    #[cfg(feature = "dev")]
    pub fn start_over(&mut self, (program, commands): Started, diagnostics: &mut Diagnostics) {
        (self.program, self.steps) = (program, 0);
        self.library.restore(&Packs::default(), &mut diagnostics.warnings);
        self.run_commands(commands, &mut diagnostics.warnings, &mut |_, _| {});
        self.set_scene(self.program.view(), diagnostics);
    }

    /// Makes `scene` the latest, and answers its Queries.
    pub fn set_scene(&mut self, mut scene: Scene, diagnostics: &mut Diagnostics) {
        let Diagnostics { timings, warnings, .. } = diagnostics;
        self.filter.iter().for_each(|filter| filter(&mut scene));
        self.scene = Arc::new(scene);
        // What `step` found wrong is reported first, since a Load or an Unload would lose it.
        self.collisions.warn(&self.library, warnings);
        // The last index is dropped first, so that the next takes over its memory.
        self.results = QueryResults::default();
        let answer = || self.collisions.answer(self.scene.clone(), &self.library);
        let (results, library) = (timings.time(Phase::Queries, answer), &self.library);
        self.ruler.take_if(|(revision, _)| *revision != library.revision());
        let (_, ruler) =
            self.ruler.get_or_insert_with(|| (library.revision(), Ruler::new(library).into()));
        self.results = with_ruler(results, ruler.clone());
        self.collisions.warn(&self.library, warnings);
    }

    fn run_commands(&mut self, commands: Vec<Command>, warnings: &mut Warnings, outside: Outside) {
        commands::run(commands, (&mut *self.program, &mut self.library), warnings, outside);
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn results(&self) -> &QueryResults {
        &self.results
    }

    /// The outlines of the Scene's Colliders, if it asks for them.
    pub fn collider_lines(&self, warnings: &mut Warnings) -> Vec<Line> {
        let lines = self.collisions.outlines(self.scene.clone());
        self.collisions.warn(&self.library, warnings);
        lines
    }

    /// How many steps have led to the Model.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The seconds of one step.
    pub fn dt(&self) -> f32 {
        self.dt
    }
}
