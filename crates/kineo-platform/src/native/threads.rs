//! Runs jobs on the system's threads. There are three pools, each started on first use: rayon's
//! global one for forks and maps, the helpers of a frame, and each background [`Pool`].

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::Poll;
use std::{io, thread};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub const EXIST: bool = true;

/// How often the caller looks whether the helpers are done, before it sleeps until they are.
const PATIENCE: usize = 2000;

/// `None` with one core, or where threads cannot be started.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let count = thread::available_parallelism().ok()?.get() - 1;
    let builder = ThreadPoolBuilder::new().thread_name(|at| format!("kineo-stage-{at}"));
    (count > 0).then(|| builder.num_threads(count).build().ok())?
});

/// Runs `own`, and meanwhile `help` on up to `wanted` helpers.
#[inline]
pub fn together(wanted: usize, help: impl Fn() + Sync, own: impl FnOnce()) {
    let Some(pool) = HELPERS.as_ref() else { return own() };
    let (count, done) = (wanted.min(pool.current_num_threads()), AtomicUsize::new(0));
    pool.in_place_scope(|scope| {
        for _ in 0..count {
            scope.spawn(|_| {
                help();
                done.fetch_add(1, Ordering::Relaxed);
            });
        }
        own();
        let waits = (0..PATIENCE).take_while(|_| done.load(Ordering::Relaxed) < count);
        waits.for_each(|_| thread::yield_now());
    });
}

#[inline]
pub fn yield_now() {
    thread::yield_now();
}

pub fn resolve<F: Future + ?Sized>(future: Pin<&mut F>) -> Poll<F::Output> {
    Poll::Ready(pollster::block_on(future))
}

pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    rayon::join(a, b)
}

pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    items.par_iter().with_max_len(1).map(work).collect()
}

#[inline]
pub fn sort_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Sync) {
    items.par_sort_by_key(key);
}

/// A thread for every second core.
pub struct Pool(ThreadPool);

impl Pool {
    pub fn start(name: &'static str) -> Option<Pool> {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let builder = ThreadPoolBuilder::new().num_threads(cores.div_ceil(2));
        builder.thread_name(move |at| format!("{name}-{at}")).build().ok().map(Pool)
    }

    pub fn queue(&self, job: impl FnOnce() + Send + 'static) {
        self.0.spawn_fifo(job);
    }
}

pub fn start(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name(name.into()).spawn(work).map(drop)
}

/// Runs `job` on a new thread with this much stack. It gives `None` if the job panics.
pub fn on_new_thread<T: Send>(
    stack: usize,
    job: impl FnOnce() -> T + Send,
) -> io::Result<Option<T>> {
    thread::scope(|scope| {
        Ok(thread::Builder::new().stack_size(stack).spawn_scoped(scope, job)?.join().ok())
    })
}

/// Runs `job` on this thread, switched to a new stack. It gives `None` if that or the job panics.
///
/// A thread is the better way where one may be had: Windows commits all of this stack at once.
pub fn on_new_stack<T>(stack: usize, job: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(|| stacker::grow(stack, job))).ok()
}
