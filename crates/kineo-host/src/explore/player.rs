//! One thread's copy of the game, which can go to any state and play lines from there.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::vec2;
use kineo_assets::FileCache;
use kineo_core::game::audit;
use kineo_core::game::program::{Build, Program};
use kineo_core::input::reads::{Controls, ReadLog};
use kineo_core::serial::digest::Version;
use kineo_core::serial::encoding::{check_alike, encode};
use kineo_core::{Audit, Config, Warnings};

use super::line::{Line, Trail};
use super::outline::Outline;
use super::report::Sighting;
use crate::error::Error;
use crate::host::fork::Fork;
use crate::host::{Host, Pace, Start};
use crate::input::events::Events;
use crate::input::script::Script;
use crate::input::script::reader::Devices;
use crate::timings::Pulse;

pub type Check = Box<dyn Fn(&dyn Program, &mut Audit) + Send + Sync>;

/// The game to be tested, and how it is started.
pub struct Subject {
    pub build: Build,
    pub config: Config,
    pub files: FileCache,
    /// In place of the Launch's.
    pub size: Option<(u32, u32)>,
    pub sync_test: bool,
    /// A test's invariants and goals, beside the game's own.
    pub checks: Vec<Check>,
}

/// A moment between two lines, to play on from.
pub struct State {
    /// A Model need not be `Sync`.
    fork: Mutex<Fork>,
    events: Events,
    devices: Devices,
    pub trail: Trail,
    /// What the game read on the way there.
    pub controls: Controls,
}

/// How far a job has come, which is all that is known of one that hangs.
#[derive(Default)]
pub struct Journal {
    /// The lines before the one in play, and that one.
    lines: Mutex<(Trail, Option<Line>)>,
    /// The steps that have begun of it.
    steps: AtomicU32,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Journal {
    /// The lines so far, ending with the latest step.
    pub fn trail(&self) -> Trail {
        match &*lock(&self.lines) {
            (before, Some(line)) => {
                before.then(line.lasting(self.steps.load(Ordering::Relaxed).max(1)))
            }
            (before, None) => before.clone(),
        }
    }
}

pub struct Player {
    pub subject: Arc<Subject>,
    pub host: Host,
    pub journal: Arc<Journal>,
    pub events: Events,
    devices: Devices,
    /// The line in play.
    script: Script,
    audit: Audit,
    warnings_seen: usize,
    /// How many it has taken in all.
    pub steps: u64,
    /// The bytes of all the saves that it has made.
    pub saved: u64,
}

impl Player {
    /// Starts the game afresh.
    pub fn start(
        subject: &Arc<Subject>,
        pulse: &Pulse,
        journal: &Arc<Journal>,
    ) -> Result<Player, Error> {
        *lock(&journal.lines) = Default::default();
        let Subject { build, config, files, size, sync_test, .. } = &**subject;
        let mut start = Start::new(build.entry, config.clone(), files.library(), Pace::Exact);
        start.diagnostics.reads = ReadLog::open();
        start.diagnostics.timings.pulse = Some(pulse.clone());
        let mut host = Host::start_from(start)?;
        host.effects.rooms.stay_alone(*sync_test)?;
        let (width, height) = size.unwrap_or(host.launch.size());
        Ok(Player {
            subject: subject.clone(),
            host,
            journal: journal.clone(),
            events: Events::new(vec2(width as f32, height as f32)),
            devices: Devices::default(),
            script: Script::default(),
            audit: Audit::default(),
            warnings_seen: 0,
            steps: 0,
            saved: 0,
        })
    }

    /// The state now, as if a `hold` that is in play ended here.
    pub fn state(&self, controls: Controls) -> Arc<State> {
        let mut events = self.events.clone();
        self.script.feed_rest(&mut events);
        let (fork, trail) = (Mutex::new(self.host.fork()), self.journal.trail());
        Arc::new(State { fork, events, devices: self.devices, trail, controls })
    }

    pub fn go_to(&mut self, state: &State) {
        *lock(&self.journal.lines) = (state.trail.clone(), None);
        let fork = lock(&state.fork).clone();
        self.host.resume(fork);
        (self.events, self.devices) = (state.events.clone(), state.devices);
        (self.host.diagnostics.warnings, self.warnings_seen) = (Warnings::default(), 0);
        self.script = Script::default();
        self.host.diagnostics.reads.take();
    }

    /// Starts on a line, whose steps are then taken by [`Player::step`].
    pub fn begin(&mut self, line: &Line) {
        let script =
            Script::of_line(&line.to_string(), self.host.launch.step_hz(), &mut self.devices);
        self.script = script.expect("a user's lines are checked first, and ours are valid");
        lock(&self.journal.lines).1 = Some(line.clone());
        self.journal.steps.store(0, Ordering::Relaxed);
    }

    /// Takes the line's next step. If there is none, it ends the line and gives false.
    pub fn step(&mut self) -> bool {
        if self.script.is_over() || self.host.is_over() {
            std::mem::take(&mut self.script).feed_due(&mut self.events);
            let trail = self.journal.trail();
            *lock(&self.journal.lines) = (trail, None);
            return false;
        }
        self.journal.steps.fetch_add(1, Ordering::Relaxed);
        self.steps += 1;
        self.host.run_steps(1, &mut self.events, &mut self.script);
        true
    }

    /// Whether the line has more steps.
    pub fn is_inside_line(&self) -> bool {
        !self.script.is_over()
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<Sighting> {
        let all = self.host.diagnostics.warnings.all();
        let new = &all[std::mem::replace(&mut self.warnings_seen, all.len())..];
        new.iter().map(Sighting::warning).collect()
    }

    /// The game's and the test's verdict on the Model.
    pub fn audit(&mut self) -> &Audit {
        let program = &*self.host.simulation.program;
        audit::reset(&mut self.audit);
        program.audit(&mut self.audit);
        self.subject.checks.iter().for_each(|check| check(program, &mut self.audit));
        &self.audit
    }

    pub fn outline(&self) -> Outline {
        Outline::of(self.host.simulation.program.as_serde())
    }

    pub fn hash(&self) -> Option<u64> {
        self.host.simulation.program.digest(Version::default()).ok().map(|it| it.hash)
    }

    pub fn encoded(&self) -> Result<Vec<u8>, String> {
        encode(self.host.simulation.program.as_serde())
    }

    /// Replaces the Model with what it would be if it were saved and read back.
    pub fn pass_through_save(&mut self) -> Result<(), Sighting> {
        let read_back = || {
            let bytes = self.encoded()?;
            let program = self.subject.build.decode(&bytes);
            let program = program.map_err(|cause| format!("it could not be read back: {cause}"))?;
            check_alike(&bytes, &encode(program.as_serde())?).map(|()| (program, bytes.len()))
        };
        let (program, size) = read_back().map_err(|cause: String| Sighting::unsavable(&cause))?;
        (self.host.simulation.program, self.saved) = (program, self.saved + size as u64);
        Ok(())
    }
}
