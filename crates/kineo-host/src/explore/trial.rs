//! Plays given lines, to see whether they lead to a given Cause, and at which step.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
use kineo_core::Id;
use kineo_core::game::audit::{broken, goals};
use kineo_core::input::reads::Controls;
use kineo_core::serial::encoding::difference;

use super::job::Log;
use super::line::Line;
use super::player::{Player, State};
use super::report::{Cause, FindingKind, Sighting};
use super::whereabouts::position;

/// Two runs are compared after a line's first and last steps, and this often between them.
const STEPS_A_CHECK: u32 = 64;

/// How many lines an Outing checks saves in, and so how far before a difference its cause may be.
pub const SAVED_LINES: usize = 6;

pub struct Trial {
    /// With `None`, the game is started afresh.
    pub from: Option<Arc<State>>,
    pub lines: Vec<Line>,
    /// With `None`, all that a plain run can show is noted.
    pub sought: Option<Cause>,
    pub avatars: Vec<Id>,
    /// Whether a check of saves covers all its lines, and not only the last.
    pub is_thorough: bool,
}

/// The state after a line, and where the player then was.
pub type Mark = (Arc<State>, Vec3);

impl Trial {
    fn seeks(&self, kind: FindingKind) -> bool {
        self.sought.as_ref().is_some_and(|cause| cause.is(kind))
    }

    /// `restart` starts the game afresh. The Player has just been, if `from` is `None`.
    pub fn play(&self, player: &mut Player, log: &mut Log, restart: &dyn Fn(&mut Player)) {
        self.from.iter().for_each(|from| player.go_to(from));
        if self.seeks(FindingKind::Save) {
            let plain =
                if self.is_thorough { 0 } else { self.lines.len().saturating_sub(SAVED_LINES) };
            self.mark(player, log);
            for line in &self.lines[..plain] {
                player.begin(line);
                while player.step() {}
                self.mark(player, log);
            }
            let from = player.state(Controls::default());
            compare(player, &self.lines[plain..], log, &|player| player.go_to(&from), true);
        } else if self.seeks(FindingKind::Repeat) {
            compare(player, &self.lines, log, restart, false);
        } else {
            self.watch(player, log);
        }
    }

    fn watch(&self, player: &mut Player, log: &mut Log) -> Option<()> {
        let seeks_nan = self.sought.is_none() || self.seeks(FindingKind::Nan);
        let mut nans =
            if self.from.is_some() && seeks_nan { player.outline().nans } else { Vec::new() };
        if self.from.is_none() {
            self.look(player, log)?;
            self.look_for_nan(player, log, &mut nans, seeks_nan)?;
        }
        self.mark(player, log);
        for line in &self.lines {
            player.begin(line);
            while player.step() {
                self.look(player, log)?;
            }
            if seeks_nan && player.outline().nans.iter().any(|field| !nans.contains(field)) {
                // NaNs spread, so the cause is in the first step that has one.
                player.go_to(&log.marks.last()?.0);
                player.begin(line);
                while player.step() {
                    self.look_for_nan(player, log, &mut nans, true)?;
                }
            }
            if player.host.is_over() {
                break;
            }
            self.mark(player, log);
        }
        Some(())
    }

    fn mark(&self, player: &mut Player, log: &mut Log) {
        let state = player.state(player.host.diagnostics.reads.take());
        log.marks.push((state, position(player.host.simulation.scene(), &self.avatars)));
    }

    /// Gives `None` once it has seen what it seeks.
    fn look(&self, player: &mut Player, log: &mut Log) -> Option<()> {
        let mut sightings = player.take_warnings();
        let audit = player.audit();
        sightings.extend(broken(audit).map(Sighting::invariant));
        sightings.extend(goals(audit).filter(|it| it.1).map(|(name, _)| Sighting::goal(name)));
        for (name, _) in goals(audit).filter(|_| self.sought.is_none()) {
            log.goals.entry(name.into()).or_default();
        }
        for sighting in sightings {
            let is_sought = self.sought.as_ref() == Some(&sighting.cause);
            if is_sought
                || self.sought.is_none()
                    && log.sightings.iter().all(|it| it.0.cause != sighting.cause)
            {
                log.sightings.push((sighting, player.journal.trail()));
            }
            (!is_sought).then_some(())?;
        }
        Some(())
    }

    /// Gives `None` at a NaN that the game did not start with.
    fn look_for_nan(
        &self,
        player: &Player,
        log: &mut Log,
        known: &mut Vec<String>,
        is_on: bool,
    ) -> Option<()> {
        let nans = if is_on { player.outline().nans } else { Vec::new() };
        let Some(field) = nans.iter().find(|field| !known.contains(field)) else { return Some(()) };
        log.sightings.push((Sighting::nan(field), player.journal.trail()));
        known.extend(nans);
        (player.host.steps() == 0).then_some(())
    }
}

/// Plays the lines twice, going `back` in between, and notes where the Models are first seen to differ.
/// If it `saves`, the second Model is saved and read back again and again.
pub fn compare(
    player: &mut Player,
    lines: &[Line],
    log: &mut Log,
    back: &dyn Fn(&mut Player),
    saves: bool,
) {
    let mut models = VecDeque::new();
    play_with_checks(player, lines, &mut |player| {
        models.push_back((player.hash(), player.host.simulation.program.copy()));
        Ok(())
    })
    .ok();
    back(player);
    let save = |player: &mut Player| if saves { player.pass_through_save() } else { Ok(()) };
    let mut check = |player: &mut Player| {
        let Some((_, model)) = models.pop_front().filter(|(hash, _)| *hash != player.hash()) else {
            return save(player);
        };
        let first = kineo_core::serial::encoding::encode(model.as_serde());
        let field = first.and_then(|first| difference(&first, &player.encoded()?));
        let field = field.ok().flatten().unwrap_or("the order of a list".into());
        Err(if saves { Sighting::changed_by_save(&field) } else { Sighting::unrepeatable(&field) })
    };
    if let Err(sighting) = save(player).and_then(|()| play_with_checks(player, lines, &mut check)) {
        log.sightings.push((sighting, player.journal.trail()));
    }
}

type Check<'a> = &'a mut dyn FnMut(&mut Player) -> Result<(), Sighting>;

fn play_with_checks(player: &mut Player, lines: &[Line], check: Check) -> Result<(), Sighting> {
    for line in lines {
        player.begin(line);
        let mut step = 0;
        while player.step() {
            step += 1;
            if step % STEPS_A_CHECK == 1 || !player.is_inside_line() || player.host.is_over() {
                check(player)?;
            }
        }
    }
    Ok(())
}
