//! A thread for each core, for jobs that run a game's code and so may never end.
//!
//! Whoever waits for a job watches them all. A thread that hangs is given up and replaced, and
//! `suspend` stops it where the system allows.

mod suspend;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::error::{Error, ErrorKind};
use crate::timings::Pulse;

/// So large that endless recursion is seen to take memory, and stopped, before it overflows. Only
/// what is used of it takes any.
const STACKS: [usize; 2] = [1 << 30, 8 << 20];

const GLANCE: Duration = Duration::from_millis(20);

/// A thread's ticket while it has no job, and once it has been given up.
const IDLE: u64 = u64::MAX;
const DISMISSED: u64 = u64::MAX - 1;

/// What one phase of a step may take before it counts as hanging.
#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    /// How far the process's memory may grow meanwhile, in bytes. It is only known on Linux.
    pub growth: u64,
    /// The time for loading, and for any other work between phases.
    pub load_time: Duration,
}

/// A job that did not end.
#[derive(Clone, Copy, Debug)]
pub struct Hang {
    pub phase: Option<&'static str>,
    /// Whether it took too much memory, rather than too long.
    pub has_grown: bool,
}

/// What the threads that hung still take.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub threads: u32,
    /// Those of them that could not be stopped.
    pub running: u32,
    pub bytes: u64,
}

/// Makes the state of one thread, which then does its jobs.
pub type Hire<J, R> = Arc<dyn Fn(Pulse) -> Box<dyn FnMut(J) -> R> + Send + Sync>;

struct Ticketed<T>(u64, T);

type Queue<J> = Arc<Mutex<Receiver<Ticketed<J>>>>;

struct Worker {
    thread: JoinHandle<()>,
    pulse: Pulse,
    ticket: Arc<AtomicU64>,
    /// The beat that it was last seen at, for how long, and the memory when that began.
    seen: (u64, Duration, u64),
}

pub struct Workers<J, R> {
    pub limits: Limits,
    /// The longest that a phase has been seen to take, of those that ended.
    pub longest: Duration,
    pub losses: Losses,
    hire: Hire<J, R>,
    workers: Vec<Worker>,
    jobs: (Sender<Ticketed<J>>, Queue<J>),
    results: (Sender<Ticketed<R>>, Receiver<Ticketed<R>>),
    done: BTreeMap<u64, Result<R, Hang>>,
    next_ticket: u64,
    looked: Instant,
}

/// How many threads can run at once.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

impl<J: Send + 'static, R: Send + 'static> Workers<J, R> {
    pub fn start(count: usize, limits: Limits, hire: Hire<J, R>) -> Result<Self, Error> {
        let (sender, receiver) = channel();
        let mut workers = Workers {
            limits,
            longest: Duration::ZERO,
            losses: Losses::default(),
            hire,
            workers: Vec::new(),
            jobs: (sender, Arc::new(Mutex::new(receiver))),
            results: channel(),
            done: BTreeMap::new(),
            next_ticket: 0,
            looked: Instant::now(),
        };
        (0..count).try_for_each(|_| workers.add()).map(|()| workers)
    }

    fn add(&mut self) -> Result<(), Error> {
        let (pulse, ticket) = (Pulse::default(), Arc::new(AtomicU64::new(IDLE)));
        let spawn = |stack| {
            let (jobs, results) = (self.jobs.1.clone(), self.results.0.clone());
            let (hire, pulse, own) = (self.hire.clone(), pulse.clone(), ticket.clone());
            thread::Builder::new().name("kineo-explore".into()).stack_size(stack).spawn(move || {
                let mut work = hire(pulse.clone());
                let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
                while let Some(Ticketed(ticket, job)) = next() {
                    pulse.beat(None);
                    own.store(ticket, Ordering::SeqCst);
                    let result = work(job);
                    if own.swap(IDLE, Ordering::SeqCst) == DISMISSED
                        || results.send(Ticketed(ticket, result)).is_err()
                    {
                        return;
                    }
                }
            })
        };
        let thread = spawn(STACKS[0]).or_else(|_| spawn(STACKS[1])).map_err(|error| {
            Error::new(ErrorKind::Launch, format!("no thread can be started: {error}"))
        })?;
        self.workers.push(Worker { thread, pulse, ticket, seen: (0, Duration::ZERO, 0) });
        Ok(())
    }

    /// Queues a job, and gives the ticket to wait for it with.
    pub fn queue(&mut self, job: J) -> u64 {
        let ticket = self.next_ticket;
        self.next_ticket += 1;
        self.jobs.0.send(Ticketed(ticket, job)).expect("its receiver is beside it");
        ticket
    }

    /// Calls `meanwhile` now and then.
    pub fn wait(
        &mut self,
        ticket: u64,
        meanwhile: &mut dyn FnMut(),
    ) -> Result<Result<R, Hang>, Error> {
        loop {
            if self.looked.elapsed() >= GLANCE {
                self.watch()?;
                meanwhile();
            }
            if let Some(result) = self.done.remove(&ticket) {
                return Ok(result);
            }
            if let Ok(Ticketed(ticket, result)) = self.results.1.recv_timeout(GLANCE) {
                self.done.insert(ticket, Ok(result));
            }
        }
    }

    fn watch(&mut self) -> Result<(), Error> {
        // Time in which the whole process stood still is no thread's fault.
        let passed = std::mem::replace(&mut self.looked, Instant::now()).elapsed().min(5 * GLANCE);
        let memory = suspend::resident_bytes();
        for at in (0..self.workers.len()).rev() {
            let Worker { pulse, ticket, seen, .. } = &mut self.workers[at];
            let (own, (beat, phase)) = (ticket.load(Ordering::SeqCst), pulse.read());
            if own == IDLE || beat != seen.0 {
                self.longest = self.longest.max(seen.1);
                *seen = (beat, Duration::ZERO, memory);
                continue;
            }
            seen.1 += passed;
            let (time, growth) = (seen.1, memory.saturating_sub(seen.2));
            let is_loading = matches!(phase, None | Some("commands"));
            let has_grown = !is_loading && time > 2 * GLANCE && growth > self.limits.growth;
            let patience = if is_loading { self.limits.load_time } else { self.limits.time };
            let dismiss =
                || ticket.compare_exchange(own, DISMISSED, Ordering::SeqCst, Ordering::SeqCst);
            if (has_grown || time > patience) && dismiss().is_ok() {
                let is_stopped = suspend::suspend(&self.workers.remove(at).thread);
                self.losses.threads += 1;
                self.losses.running += u32::from(!is_stopped);
                self.losses.bytes += if has_grown { growth } else { 0 };
                self.done.insert(own, Err(Hang { phase, has_grown }));
                self.add()?;
            }
        }
        Ok(())
    }
}
