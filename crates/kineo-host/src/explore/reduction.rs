//! Turns a Sighting into a Finding: checks that its script repeats it, and shrinks that.

use std::time::Duration;

use foldhash::HashSet;

use super::job::{Job, Log};
use super::line::{self, Line};
use super::report::{Cause, Finding, FindingKind, Sighting};
use super::search::{Leader, News, limits};
use super::shrink::{Edit, Pass, cost};
use super::trial::{Mark, Trial};
use crate::error::Error;

/// The steps that shrinking one script may take: so many seconds of play, and so many times its length.
const SECONDS: u64 = 1500;
const LENGTHS: u64 = 40;

/// A script of more lines than this gets as much again, up to so many times.
const LONG: usize = 16;
const ROUNDS: u32 = 4;

/// How many scripts that hang may be tried, each of which costs a thread.
const HANGS: u32 = 24;

/// A script that is known to lead to a Sighting.
#[derive(Clone)]
struct Proof {
    sighting: Sighting,
    lines: Vec<Line>,
    /// The state before each line, as far as that is known.
    marks: Vec<Mark>,
}

impl Proof {
    /// `earlier` are the marks before those of the Log.
    fn of(log: Log, earlier: &[Mark], is_sought: impl Fn(&Cause) -> bool) -> Option<Proof> {
        let (sighting, trail) = log.sightings.into_iter().find(|it| is_sought(&it.0.cause))?;
        let (lines, mut marks) = (trail.lines(), Vec::<Mark>::new());
        // Two waits may have become one line, which leaves a mark in the middle of it.
        for mark in earlier.iter().cloned().chain(log.marks) {
            marks.truncate(mark.0.trail.len());
            marks.extend((marks.len() == mark.0.trail.len()).then_some(mark));
        }
        marks.truncate(lines.len());
        let is_on_the_way = |mark: &Mark| mark.0.trail.last() == lines[..mark.0.trail.len()].last();
        marks.truncate(marks.iter().take_while(|mark| is_on_the_way(mark)).count());
        Some(Proof { sighting, lines, marks })
    }
}

impl Leader<'_> {
    /// Reports a Sighting, unless its cause is known.
    pub(super) fn follow_up(&mut self, sighting: Sighting, lines: Vec<Line>) -> Result<(), Error> {
        let cause = sighting.cause.clone();
        if !self.search.known.insert(cause.clone()) {
            return Ok(());
        }
        // A game that does not repeat fails the check of saves too.
        let repeat = Cause::Bug(FindingKind::Repeat, String::new());
        if cause == Cause::Bug(FindingKind::Save, String::new())
            && self.does_not_repeat(&lines, &repeat)?
        {
            return Ok(());
        }
        let is_kin = |other: &Cause| {
            *other == cause || other.is(FindingKind::Nan) && cause.is(FindingKind::Nan)
        };
        let log = self.run(self.afresh(lines.clone(), Some(cause.clone())))?;
        let proof = match Proof::of(log, &[], is_kin) {
            Some(proof)
                if proof.sighting.cause != cause
                    && !self.search.known.insert(proof.sighting.cause.clone()) =>
            {
                return Ok(());
            }
            Some(proof) => self.shrink(proof)?,
            // A slow moment of the machine's is no finding.
            None if cause.is(FindingKind::Hang) => {
                self.search.known.remove(&cause);
                return Ok(());
            }
            None => {
                self.does_not_repeat(&lines, &repeat)?;
                let message =
                    format!("{}\nThe script did not lead there a second time.", sighting.message);
                Proof { sighting: Sighting { message, ..sighting }, lines, marks: Vec::new() }
            }
        };
        let (Sighting { cause, message }, script) = (proof.sighting, line::print(&proof.lines));
        match cause {
            Cause::Bug(kind, _) => {
                self.search.outcome.findings.push(Finding { kind, message, script });
                self.tell(News::Finding);
            }
            Cause::Goal(name) => {
                self.search.outcome.goals.insert(name.clone(), Some(script));
                self.tell(News::Goal(&name));
            }
        }
        Ok(())
    }

    fn does_not_repeat(&mut self, lines: &[Line], repeat: &Cause) -> Result<bool, Error> {
        let log = self.run(self.afresh(lines.into(), Some(repeat.clone())))?;
        let Some(proof) = Proof::of(log, &[], |it| it == repeat) else { return Ok(false) };
        self.follow_up(proof.sighting, proof.lines).map(|()| true)
    }

    fn shrink(&mut self, whole: Proof) -> Result<Proof, Error> {
        let cause = whole.sighting.cause.clone();
        let (is_hang, usual) = (cause.is(FindingKind::Hang), self.workers.limits);
        let mut hasty = usual;
        hasty.time = (4 * self.workers.longest)
            .clamp(Duration::from_millis(250).min(usual.time), usual.time);
        hasty.growth = 32 << 20;
        self.workers.limits = if is_hang { hasty } else { usual };
        let mut short = self.shrink_in_passes(whole.clone())?;
        for _ in (0..ROUNDS).take_while(|_| !is_hang) {
            let length = short.lines.len();
            short = if length > LONG { self.shrink_in_passes(short)? } else { short };
            if short.lines.len() == length {
                break;
            }
        }
        self.workers.limits = limits(self.search.settings.patience);
        // What was shrunk from kept states is played once more, as a user will play it.
        let log = self.run(self.afresh(short.lines, Some(cause.clone())))?;
        // Hangs are known of now, so the next ones need not be waited for as long.
        self.workers.limits = if is_hang { hasty } else { usual };
        Ok(Proof::of(log, &[], |it| *it == cause).unwrap_or(whole))
    }

    fn shrink_in_passes(&mut self, mut proof: Proof) -> Result<Proof, Error> {
        let step_hz = u64::from(self.search.step_hz);
        let mut budget = Budget {
            // Those that repeat are played twice, and always from the start.
            steps: (SECONDS * step_hz).max(LENGTHS * cost(&proof.lines).2)
                * if proof.sighting.cause.is(FindingKind::Repeat) { 5 } else { 1 },
            threads: self.workers.losses.threads + HANGS,
            tried: HashSet::default(),
        };
        loop {
            let before = cost(&proof.lines);
            for pass in Pass::all(proof.lines.len()) {
                let mut end = proof.lines.len();
                loop {
                    let places = Vec::from_iter(proof.marks.iter().map(|mark| mark.1));
                    let edits = pass.edits(&proof.lines, &places, end);
                    let Some((start, shorter)) =
                        self.first_that_works(&edits, &proof, &mut budget)?
                    else {
                        break;
                    };
                    (end, proof) = (start + 1, shorter);
                }
            }
            if cost(&proof.lines) == before {
                return Ok(proof);
            }
        }
    }

    /// The line that it starts at, and its Proof. Several are tried at once, but only those up to it count.
    fn first_that_works(
        &mut self,
        edits: &[Edit],
        proof: &Proof,
        budget: &mut Budget,
    ) -> Result<Option<(usize, Proof)>, Error> {
        if budget.steps == 0 {
            return Ok(None);
        }
        let cause = &proof.sighting.cause;
        let at_once = if cause.is(FindingKind::Hang) { 1 } else { self.search.settings.threads };
        let script = |edit: &Edit| {
            [&proof.lines[..edit.start], &edit.tail(&proof.lines, self.search.step_hz)].concat()
        };
        let mut seen = HashSet::default();
        let scripts = edits.iter().map(|edit| (edit.start, script(edit)));
        let scripts = Vec::from_iter(
            scripts.filter(|it| !budget.tried.contains(&it.1) && seen.insert(it.1.clone())),
        );
        for batch in scripts.chunks(at_once) {
            let tickets = Vec::from_iter(batch.iter().map(|(start, lines)| {
                let known = proof.marks.len().checked_sub(1).map(|last| last.min(*start));
                let (from, lines) =
                    (known.map(|at| proof.marks[at].0.clone()), lines[known.unwrap_or(0)..].into());
                let trial = Trial {
                    from,
                    lines,
                    sought: Some(cause.clone()),
                    avatars: self.search.avatars(),
                    is_thorough: false,
                };
                (known.unwrap_or(0), self.queue(Job::Trial(trial)))
            }));
            let mut found = None;
            for ((known, ticket), (start, lines)) in tickets.into_iter().zip(batch) {
                let log = self.wait(ticket, Some(&proof.sighting))?;
                if found.is_none() && budget.steps > 0 {
                    budget.steps = budget.steps.saturating_sub(log.steps + 10);
                    budget.tried.insert(lines.clone());
                    let shorter = Proof::of(log, &proof.marks[..known], |it| it == cause);
                    found = shorter
                        .filter(|it| cost(&it.lines) < cost(&proof.lines))
                        .map(|it| (*start, it));
                }
            }
            let is_spent = self.workers.losses.threads >= budget.threads || !self.may_lose_more();
            if is_spent || self.search.is_stopped {
                budget.steps = 0;
            }
            if found.is_some() || budget.steps == 0 {
                return Ok(found);
            }
        }
        Ok(None)
    }
}

/// What is left for one script.
struct Budget {
    steps: u64,
    /// How many threads may have been lost by its end.
    threads: u32,
    tried: HashSet<Vec<Line>>,
}
