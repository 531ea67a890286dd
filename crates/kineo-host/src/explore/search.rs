//! Leads one run of the play tester.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use kineo_core::input::reads::Controls;
use kineo_core::{Id, Rng};

use super::archive::{Archive, Choice};
use super::job::{Job, Log, worker};
use super::line::{self, Line};
use super::outing::Outing;
use super::player::{Journal, Subject};
use super::report::{Cause, Exploration, FindingKind, Sighting};
use super::trial::Trial;
use crate::error::Error;
use crate::input::script::Script;
use crate::platform::workers::{Limits, Workers, cores};

/// How many Outings are under way at once, unless there are more cores.
const UNDER_WAY: usize = 16;

/// The time that a step may take by default.
pub const PATIENCE: Duration = Duration::from_secs(5);

/// One step in so many goes to the check of saves, and as many to that of repeating.
const CHECK_SHARE: u64 = 12;

/// Saving this much and reading it back costs about as much as a step.
const BYTES_A_STEP: u64 = 1500;

pub struct Settings {
    pub steps: u64,
    /// A script to play first, with its name.
    pub opening: (String, String),
    pub patience: Duration,
    pub threads: usize,
}

/// What it tells as it goes.
pub enum News<'a> {
    /// It is still at work, on this if not on exploring.
    Progress(Option<&'a Sighting>),
    /// The last of the Exploration's findings is new.
    Finding,
    Goal(&'a str),
    /// It ends early, for this reason.
    GivenUp(&'a str),
}

/// Hears the News, with the outcome so far, and tells whether to go on.
pub type Listener<'a> = &'a mut dyn FnMut(News, &Search) -> bool;

pub struct Ticket(u64, Arc<Journal>);

pub struct Search {
    pub outcome: Exploration,
    pub has_asked_to_join: bool,
    pub(super) settings: Settings,
    pub(super) step_hz: u32,
    pub(super) known: BTreeSet<Cause>,
    pub(super) is_stopped: bool,
    /// How often each Node has moved with a button.
    votes: BTreeMap<Id, u32>,
}

/// A Search at work.
pub(super) struct Leader<'a> {
    pub search: Search,
    pub workers: Workers<(Job, Arc<Journal>), Log>,
    listener: Listener<'a>,
}

pub fn explore(
    subject: Subject,
    settings: Settings,
    listener: Listener,
) -> Result<Exploration, Error> {
    let (seed, subject) = (subject.config.seed(), Arc::new(subject));
    let hire = Arc::new(move |pulse| Box::new(worker(subject.clone(), pulse)) as _);
    let workers = Workers::start(settings.threads, limits(settings.patience), hire)?;
    let (outcome, known, votes) = Default::default();
    let search = Search {
        outcome,
        has_asked_to_join: false,
        settings,
        step_hz: 1,
        known,
        is_stopped: false,
        votes,
    };
    let mut leader = Leader { search, workers, listener };
    if let Some(archive) = leader.open()? {
        leader.roam(archive, &mut Rng::new(seed))?;
    }
    Ok(leader.search.outcome)
}

pub(super) fn limits(patience: Duration) -> Limits {
    Limits { time: patience, growth: 512 << 20, load_time: 12 * patience }
}

impl Search {
    pub(super) fn avatars(&self) -> Vec<Id> {
        let mut votes = Vec::from_iter(self.votes.iter().filter(|(_, votes)| **votes >= 2));
        // By the power of two, so that the order of close rivals does not keep changing.
        votes.sort_by_key(|(_, votes)| std::cmp::Reverse(votes.ilog2()));
        votes.into_iter().take(4).map(|(id, _)| *id).collect()
    }
}

impl Leader<'_> {
    pub fn tell(&mut self, news: News) {
        self.search.is_stopped |= !(self.listener)(news, &self.search);
    }

    pub fn queue(&mut self, job: Job) -> Ticket {
        let journal = Arc::<Journal>::default();
        Ticket(self.workers.queue((job, journal.clone())), journal)
    }

    /// A Job that hangs has that for its only Sighting.
    pub fn wait(
        &mut self,
        Ticket(ticket, journal): Ticket,
        work: Option<&Sighting>,
    ) -> Result<Log, Error> {
        let Leader { search, workers, listener } = self;
        let mut meanwhile = || search.is_stopped |= !listener(News::Progress(work), search);
        let log = workers.wait(ticket, &mut meanwhile)?.unwrap_or_else(|hang| Log {
            steps: 1,
            sightings: vec![(Sighting::hang(hang), journal.trail())],
            ..Log::default()
        });
        search.has_asked_to_join |= log.has_asked_to_join;
        log.error.clone().map_or(Ok(log), Err)
    }

    /// A Trial of these lines from the game's start.
    pub fn afresh(&self, lines: Vec<Line>, sought: Option<Cause>) -> Job {
        // An opening script is checked throughout.
        let is_thorough = lines.len() <= line::parse(&self.search.settings.opening.0).len();
        Job::Trial(Trial { from: None, lines, sought, avatars: self.search.avatars(), is_thorough })
    }

    pub fn run(&mut self, job: Job) -> Result<Log, Error> {
        let ticket = self.queue(job);
        self.wait(ticket, None)
    }

    /// Starts the game, and plays the opening with every check. It gives `None` if that leads to no
    /// state to go on from.
    fn open(&mut self) -> Result<Option<Archive>, Error> {
        let started = self.run(self.afresh(Vec::new(), None))?;
        self.search.step_hz = started.step_hz.max(1);
        if started.marks.is_empty() {
            return self.take_in(started).map(|()| None);
        }
        let (text, name) = &self.search.settings.opening;
        Script::parse(text, name, started.step_hz)?;
        let lines = line::parse(text);
        let mut log =
            if lines.is_empty() { started } else { self.run(self.afresh(lines.clone(), None))? };
        let last = log.marks.pop().filter(|_| log.marks.len() == lines.len());
        self.take_in(log)?;
        let Some((state, _)) = last else { return Ok(None) };
        // Outings check the rest.
        let is_checked = !lines.is_empty() || self.search.settings.steps == 0;
        for kind in [FindingKind::Repeat, FindingKind::Save].into_iter().filter(|_| is_checked) {
            let log =
                self.run(self.afresh(lines.clone(), Some(Cause::Bug(kind, String::new()))))?;
            self.take_in(log)?;
        }
        let leaves = self.run(Job::Outline(state.clone()))?.leaves;
        Ok(Some(Archive::new(state, &leaves)))
    }

    fn roam(&mut self, mut archive: Archive, rng: &mut Rng) -> Result<(), Error> {
        let mut under_way: VecDeque<(Ticket, Option<Choice>)> = VecDeque::new();
        let (mut controls, mut count, mut repeated) = (Controls::default(), 0_u64, 0);
        let (mut next_repeat, mut saved) = (16, 0);
        loop {
            let steps = self.search.outcome.steps;
            let goes_on = steps < self.search.settings.steps
                && !self.search.is_stopped
                && self.may_lose_more();
            // At first few are under way, as each of them has much to teach the next.
            let room = (2 + count as usize / 8).min(UNDER_WAY.max(cores()));
            while goes_on && under_way.len() < room {
                count += 1;
                let choice = archive.choose(rng);
                let from = choice.entry.state.clone();
                // Starting afresh may cost as much as thousands of steps, so it gets ever rarer.
                if count >= next_repeat && repeated * CHECK_SHARE < steps {
                    next_repeat = count + 32 + count / 8;
                    let lines = from.trail.lines();
                    repeated +=
                        2 * super::shrink::cost(&lines).2 + 2 * u64::from(self.search.step_hz);
                    let job =
                        self.afresh(lines, Some(Cause::Bug(FindingKind::Repeat, String::new())));
                    under_way.push_back((self.queue(job), None));
                }
                let outing = Outing {
                    from,
                    seed: rng.next_u64(),
                    known_controls: controls,
                    avatars: self.search.avatars(),
                    seeks_avatar: count < 64 || count.is_multiple_of(4),
                    checks_saves: saved / BYTES_A_STEP * CHECK_SHARE <= steps
                        && count.is_multiple_of(if choice.is_first { 3 } else { 2 * CHECK_SHARE }),
                };
                under_way.push_back((self.queue(Job::Outing(outing)), Some(choice)));
            }
            let Some((ticket, choice)) = under_way.pop_front() else { return Ok(()) };
            let mut log = self.wait(ticket, None)?;
            saved += log.saved;
            log.responders.iter().for_each(|id| *self.search.votes.entry(*id).or_default() += 1);
            controls = log.samples.iter().fold(controls, |all, sample| all | sample.state.controls);
            if let Some(choice) = choice {
                archive.add(&choice, std::mem::take(&mut log.samples));
                if log.sightings.iter().any(|it| it.0.cause.is(FindingKind::Hang)) {
                    archive.shun(&choice);
                }
            }
            self.search.outcome.states = archive.states;
            self.take_in(log)?;
        }
    }

    fn take_in(&mut self, log: Log) -> Result<(), Error> {
        self.search.outcome.steps += log.steps.max(1);
        log.goals
            .into_keys()
            .for_each(|name| _ = self.search.outcome.goals.entry(name).or_default());
        log.sightings
            .into_iter()
            .try_for_each(|(sighting, trail)| self.follow_up(sighting, trail.lines()))
    }

    /// Whether the threads that have hung leave room for more to.
    pub fn may_lose_more(&mut self) -> bool {
        let losses = self.workers.losses;
        let is_full = losses.threads >= 400 || losses.running >= 8 || losses.bytes > 3 << 30;
        if is_full && !std::mem::replace(&mut self.search.is_stopped, true) {
            self.tell(News::GivenUp("too many steps have hung; fix that, and explore again"));
        }
        !is_full
    }
}
