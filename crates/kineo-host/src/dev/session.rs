//! Holds a game still, moves it through its history, and swaps its code and assets.

use kineo_core::Scene;
use kineo_core::game::program::{Build, Program};

use super::migrate::migrate;
use crate::error::{Error, ErrorKind};
use crate::host::Host;
use crate::platform::tools::Due;
use crate::run::crash;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Steps take the player's Input.
    Live,
    Paused,
    /// Steps take the recorded Inputs, until those end.
    Again,
}

/// What the inspector can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    Mode(Mode),
    /// One step: a recorded one if there is one.
    Step,
    Seek(u64),
    /// Goes to before the first step, with a new `init`.
    StartOver,
}

/// A panic that the game is paused at.
pub struct Crash {
    pub text: String,
    panic: String,
    /// Where its replay is, in words.
    replay: String,
    /// How the game goes on at the next reload: as it did, unless it has been moved since.
    resumes: Mode,
    /// Whether it is drawing the Scene at hand that panics.
    pub is_undrawable: bool,
}

pub struct Session {
    pub mode: Mode,
    pub is_building: bool,
    /// Why the latest source is not what is running.
    pub refusal: Option<String>,
    /// Why the step that was last gone to is not as it should be.
    pub aside: Option<String>,
    pub crash: Option<Crash>,
    /// The code that was last loaded, and how many loadings there have been.
    latest: Option<(Build, u32)>,
}

impl Session {
    /// A replay that `host` was to play becomes its recorded future.
    pub fn new(host: &mut Host) -> Session {
        host.keep_history();
        let mut mode = Mode::Live;
        if let Some((playback, tape)) = host.playback.take().zip(host.timeline.tape.as_mut()) {
            playback.replay.inputs().for_each(|input| drop(tape.add(&input)));
            mode = Mode::Again;
        }
        Session { mode, is_building: false, refusal: None, aside: None, crash: None, latest: None }
    }

    /// Whether the Model at hand is the run's latest, and sound. A closing step from any other
    /// would save an old state over the player's.
    pub fn may_close(&self, host: &Host) -> bool {
        self.mode == Mode::Live || self.crash.is_none() && host.steps() == host.reach().1
    }

    pub fn refuse(&mut self, cause: String) {
        self.refusal = Some(cause);
    }

    /// Grants the wish, runs the steps that the mode calls for, and gives the alpha to draw at.
    pub fn run(&mut self, host: &mut Host, wish: Option<Wish>, due: Due) -> f32 {
        let is_single = wish == Some(Wish::Step);
        let steps = if is_single { 1 } else { due.steps };
        let granted = wish.map_or(Ok(()), |wish| self.grant(wish, host));
        let mut stepped = Ok(());
        if self.mode == Mode::Live {
            host.run_steps(steps, due.events, due.script);
        } else {
            // What is pressed meanwhile must not pile up for the next live step.
            due.events.take(1);
        }
        if self.mode == Mode::Again {
            stepped = (0..steps).try_for_each(|_| host.step_again());
        }
        let fault = granted.and(stepped).err();
        let is_played_out = self.mode == Mode::Again && host.steps() == host.reach().1;
        if fault.is_some() || is_single || is_played_out {
            self.enter(Mode::Paused, host);
        }
        self.aside = fault.map(|fault| fault.to_string()).or(self.aside.take());
        if self.mode == Mode::Paused { 1.0 } else { due.alpha }
    }

    fn grant(&mut self, wish: Wish, host: &mut Host) -> Result<(), Error> {
        match wish {
            Wish::Mode(mode) => self.enter(mode, host),
            Wish::Step if host.steps() < host.reach().1 => self.enter(Mode::Again, host),
            Wish::Step => self.enter(Mode::Live, host),
            Wish::Seek(step) => {
                self.enter(Mode::Paused, host);
                self.seek(host, step)?;
            }
            Wish::StartOver => self.start_over(host),
        }
        Ok(())
    }

    fn enter(&mut self, mode: Mode, host: &mut Host) {
        self.mode = mode;
        match (mode, &mut self.crash) {
            (Mode::Paused, Some(crash)) => {
                (crash.resumes, crash.is_undrawable) = (Mode::Paused, false)
            }
            (_, crash) => *crash = None,
        }
        if mode != Mode::Live {
            host.present().mute();
        }
    }

    /// Shows the Model of an earlier step in the latest code, if that can read it.
    fn seek(&mut self, host: &mut Host, step: u64) -> Result<(), Error> {
        self.aside = None;
        host.seek(step)?;
        if let Some((build, count)) = self.latest.filter(|it| it.1 != host.simulation.build) {
            match carried_over(host, &build) {
                Ok(carried) => swap(host, carried, count),
                Err(cause) => self.aside = Some(format!("It is in the code of its time: {cause}")),
            }
        }
        Ok(())
    }

    fn start_over(&mut self, host: &mut Host) {
        host.config = host.config.clone().with_assets(host.simulation.library.source().names());
        let started = (host.entry.init)(&host.config);
        host.timeline.note_edit();
        host.simulation.build = self.latest.map_or(0, |(_, count)| count);
        host.simulation.start_over(started, &mut host.diagnostics);
        host.present_afresh(0.0);
        host.pin();
        self.crash = None;
        self.enter(Mode::Paused, host);
    }

    /// Swaps in new code. If that fails, all stays as it is.
    pub fn reload(&mut self, host: &mut Host, build: Build) -> Result<(), String> {
        (build.check_register)()?;
        let carried = carried_over(host, &build)?;
        let count = self.latest.map_or(1, |(_, count)| count + 1);
        (self.latest, host.entry) = (Some((build, count)), build.entry);
        (self.refusal, self.aside) = (None, None);
        host.diagnostics.forget_warnings();
        swap(host, carried, count);
        host.pin();
        self.mode = self.crash.take().map_or(self.mode, |crash| crash.resumes);
        Ok(())
    }

    /// Decodes again the files that `may_have_changed`, and calls `loaded` for their Packs. Gives
    /// the names of the assets that are new.
    pub fn reload_assets(
        &mut self,
        host: &mut Host,
        may_have_changed: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let packs =
            host.simulation.library.reload(may_have_changed, &mut host.diagnostics.warnings);
        if !packs.is_empty() {
            host.timeline.note_edit();
            packs
                .iter()
                .for_each(|(pack, manifest)| host.simulation.program.loaded(pack, manifest));
            host.view_again();
            host.pin();
        }
        let mut names: Vec<_> =
            packs.iter().flat_map(|it| it.1.changed().map(String::from)).collect();
        names.sort();
        names.dedup();
        names
    }

    /// Pauses on the last good Model, and gives what to tell. `is_undrawable` is for a panic that
    /// came as its Scene was drawn.
    pub fn recover(&mut self, host: &mut Host, panic: &str, is_undrawable: bool) -> String {
        let good = host.steps();
        let snapshot =
            host.timeline.history.as_ref().map_or(good, |history| history.before(good).step());
        let replay = match self.crash.take().filter(|crash| crash.panic == panic) {
            Some(same) => same.replay,
            None => crash::leave_replay(host.entry.name, |path| {
                host.timeline.save(path, &host.simulation, Some(panic))
            }),
        };
        // A game that is not deterministic may panic on the way there too.
        for step in [good, snapshot] {
            host.timeline.note_edit();
            if crash::catch(|| self.seek(host, step)).is_ok() {
                break;
            }
        }
        let resumes = self.mode;
        self.enter(Mode::Paused, host);
        let text = format!("the game {panic}\nIt is paused at step {}. {replay}", host.steps());
        self.crash =
            Some(Crash { text: text.clone(), panic: panic.into(), replay, resumes, is_undrawable });
        text
    }
}

/// A Model in the types of a new build, and its first Scene.
type Carried = (Box<dyn Program>, Scene);

/// It fails unless `build` can read the Model and show it.
fn carried_over(host: &Host, build: &Build) -> Result<Carried, String> {
    let carried = crash::catch(|| {
        let program = migrate(&*host.simulation.program, build, &host.config);
        let program = program.map_err(|cause| Error::new(ErrorKind::Launch, cause))?;
        let scene = program.view();
        Ok((program, scene))
    });
    carried.map_err(|error| match error.kind() {
        ErrorKind::Panic => format!("the new code {error}"),
        _ => error.to_string(),
    })
}

fn swap(host: &mut Host, (program, scene): Carried, build: u32) {
    (host.simulation.program, host.simulation.build) = (program, build);
    host.effects.saves.expect_other_types();
    host.timeline.note_edit();
    host.simulation.set_scene(scene, &mut host.diagnostics);
    host.present_afresh(host.presenter.stage.time());
}
