//! Starts each sound and rumble of a Match once, however often its step is taken.

use kineo_core::{Command, Sound};
use serde::{Deserialize, Serialize};

/// A rollback may move a cue by up to this many seconds, and it is still the same one.
const SAME_CUE: f32 = 0.25;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Kind {
    Sound(Sound),
    Rumble(usize),
}

#[derive(Clone, Serialize, Deserialize)]
struct Cue {
    kind: Kind,
    step: u64,
    /// Whether its step was taken back, and none since has asked for it again.
    is_undone: bool,
    /// If a rollback started it: the last of the steps in a row that have asked for it since. A press
    /// that is predicted to go on asks for its sound in each of them.
    echo: Option<u64>,
}

/// Those that have started lately.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cues {
    started: Vec<Cue>,
    /// The first step that is taken for the first time.
    present: u64,
}

fn kind(command: &Command) -> Option<Kind> {
    match command {
        Command::Play(play) => Some(Kind::Sound(play.sound())),
        Command::Rumble(rumble) => Some(Kind::Rumble(rumble.pad())),
        _ => None,
    }
}

pub fn is_cue(command: &Command) -> bool {
    kind(command).is_some()
}

fn reach(dt: f32) -> u64 {
    (SAME_CUE / dt) as u64
}

impl Cues {
    /// Begins new Orders, which go back from the step `present` to `from`.
    pub fn begin(&mut self, (from, present): (u64, u64), confirmed: u64, dt: f32) {
        self.present = present;
        self.started.retain(|cue| cue.step.saturating_add(reach(dt)) >= confirmed);
        for cue in &mut self.started {
            cue.is_undone |= cue.step >= from;
            cue.echo = cue.echo.map(|echo| echo.min(from.saturating_sub(1)));
        }
    }

    /// Whether a cue that a step asks for is to start.
    pub fn admit(&mut self, command: &Command, step: u64, dt: f32) -> bool {
        let Some(kind) = kind(command) else { return false };
        let is_echo = |cue: &&mut Cue| {
            let follows = cue.echo.is_some() && cue.echo == step.checked_sub(1);
            cue.kind == kind
                && !cue.is_undone
                && follows
                && step.abs_diff(cue.step) <= 2 * reach(dt)
        };
        if let Some(cue) = self.started.iter_mut().find(is_echo) {
            cue.echo = Some(step);
            return false;
        }
        let undone = self.started.iter_mut().filter(|cue| cue.is_undone && cue.kind == kind);
        let nearest = undone.min_by_key(|cue| cue.step.abs_diff(step));
        if let Some(cue) = nearest.filter(|cue| cue.step.abs_diff(step) <= reach(dt)) {
            (cue.step, cue.is_undone, cue.echo) = (step, false, cue.echo.and(Some(step)));
            return false;
        }
        let echo = (step < self.present).then_some(step);
        self.started.push(Cue { kind, step, is_undone: false, echo });
        true
    }
}
