//! What the threads are asked to do, and what they hand back.

use std::collections::BTreeMap;
use std::sync::Arc;

use kineo_core::Id;

use super::line::Trail;
use super::outing::{Outing, Sample, outline};
use super::outline::Leaf;
use super::player::{Journal, Player, State, Subject};
use super::report::Sighting;
use super::trial::{Mark, Trial};
use crate::error::{Error, ErrorKind};
use crate::run::crash;
use crate::timings::Pulse;

pub enum Job {
    Outing(Outing),
    Trial(Trial),
    /// Gives the whole Outline of a state.
    Outline(Arc<State>),
}

/// All that came of a Job.
#[derive(Default)]
pub struct Log {
    pub steps: u64,
    /// The bytes of the saves that were made.
    pub saved: u64,
    /// Each with the lines that end in its step.
    pub sightings: Vec<(Sighting, Trail)>,
    /// The goals that the game has named, and whether each was reached.
    pub goals: BTreeMap<String, bool>,
    pub samples: Vec<Sample>,
    /// The Nodes that moved with a button.
    pub responders: Vec<Id>,
    /// A Trial's first state, and that after each of its lines.
    pub marks: Vec<Mark>,
    pub leaves: Vec<Leaf>,
    pub step_hz: u32,
    pub has_asked_to_join: bool,
    /// Why the game cannot be started, unless that is a panic.
    pub error: Option<Error>,
}

/// One thread's work.
pub fn worker(subject: Arc<Subject>, pulse: Pulse) -> impl FnMut((Job, Arc<Journal>)) -> Log {
    crash::keep_quiet();
    let mut player: Option<Player> = None;
    move |(job, journal)| {
        let mut log = Log::default();
        let start = || Player::start(&subject, &pulse, &journal);
        let is_fresh = matches!(job, Job::Trial(Trial { from: None, .. }));
        let done = crash::catch(|| {
            let restart = |player: &mut Player| {
                let old = std::mem::replace(player, start().expect("the game has started before"));
                player.host.simulation.collisions.adopt(&old.host.simulation.collisions);
                player.steps = old.steps;
            };
            player.iter_mut().filter(|_| is_fresh).for_each(restart);
            let player = match &mut player {
                Some(player) => player,
                none => none.insert(start()?),
            };
            (player.journal, player.steps, player.saved) = (journal.clone(), 0, 0);
            match &job {
                Job::Outing(outing) => outing.play(player, &mut log),
                Job::Trial(trial) => trial.play(player, &mut log, &restart),
                Job::Outline(state) => {
                    player.go_to(state);
                    log.leaves = outline(player, state.controls).leaves;
                }
            }
            Ok(())
        });
        if let Some(player) = &player {
            (log.steps, log.step_hz) = (player.steps, player.host.launch.step_hz());
            log.saved = player.saved;
            log.has_asked_to_join = player.host.effects.rooms.has_asked();
        }
        match done {
            Ok(()) => {}
            Err(panic) if panic.kind() == ErrorKind::Panic => {
                log.sightings.push((Sighting::panic(&panic.to_string()), journal.trail()));
                // The engine's caches may be half made.
                player = None;
            }
            Err(error) => log.error = Some(error),
        }
        log
    }
}
