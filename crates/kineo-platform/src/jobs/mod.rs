//! Work that other threads may do. In a browser, or with `KINEO_JOBS=inline`, the thread that asks
//! for a job does it instead, and gets the same result.
//!
//! [`join`], [`map`] and [`sort_by_key`] fork and join, and [`parallel`] does so for the short jobs
//! of a frame. A [`Background`] job and a [`Producer`] go on after the call that starts them.

pub mod parallel;
mod producer;
#[cfg(test)]
mod tests;

use std::pin::Pin;
use std::sync::{LazyLock, OnceLock};
use std::task::Poll;
use std::{env, io};

pub use self::producer::{Output, Producer};
use crate::system::threads;

const VARIABLE: &str = "KINEO_JOBS";

static IS_INLINE: LazyLock<Result<bool, String>> =
    LazyLock::new(|| match &*env::var_os(VARIABLE).unwrap_or_default().to_string_lossy() {
        "" | "threads" => Ok(false),
        "inline" => Ok(true),
        other => Err(format!("{VARIABLE} is {other:?}; set it to inline or threads")),
    });

/// Whether each job runs on the thread that asks for it. It is the same for a whole process.
#[inline]
pub fn is_inline() -> bool {
    !threads::EXIST || matches!(*IS_INLINE, Ok(true))
}

/// Fails if `KINEO_JOBS` has an unknown value, in which case jobs use threads.
pub fn check_variable() -> Result<(), String> {
    IS_INLINE.clone().map(drop)
}

/// Does two jobs, perhaps at the same time.
///
/// A thread that waits here or in [`map`] takes up other jobs, so it must hold no lock that they
/// might want.
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_inline() { (a(), b()) } else { threads::join(a, b) }
}

/// The results of `work` on the items, in their order. Each item is a job of its own.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    if is_inline() { items.iter().map(work).collect() } else { threads::map(items, work) }
}

/// A stable sort, for long lists.
#[inline]
pub fn sort_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Sync) {
    if is_inline() { items.sort_by_key(key) } else { threads::sort_by_key(items, key) }
}

/// A queue of jobs that nobody waits for. Its threads are its own, so that a long job delays no
/// [`join`] or [`map`], and they start with its first job.
pub struct Background {
    name: &'static str,
    pool: OnceLock<Option<threads::Pool>>,
}

impl Background {
    /// Its threads are named `name` and a number.
    pub fn new(name: &'static str) -> Background {
        Background { name, pool: OnceLock::new() }
    }

    /// Starts `job` after those before it. Inline, or if no thread can be had, it is done at once.
    pub fn queue(&self, job: impl FnOnce() + Send + 'static) {
        let start = || if is_inline() { None } else { threads::Pool::start(self.name) };
        match self.pool.get_or_init(start) {
            Some(pool) => pool.queue(job),
            None => job(),
        }
    }
}

/// Does a job that needs `bytes` of stack, and waits for it. It gives `None` if the job panics.
pub fn with_stack<T: Send>(bytes: usize, job: impl FnOnce() -> T + Send) -> io::Result<Option<T>> {
    match is_inline() {
        true => Ok(threads::on_new_stack(bytes, job)),
        false => threads::on_new_thread(bytes, job),
    }
}

/// Waits for `future` where a thread may wait. In a browser none may, so there this only looks
/// whether it is ready: call it again in a later frame.
pub fn resolve<F: Future + ?Sized>(future: Pin<&mut F>) -> Poll<F::Output> {
    threads::resolve(future)
}

/// Starts a thread that looks after a device. Such work has no end, so it is not a job, and has
/// its thread even when jobs are inline.
pub fn start_device_thread(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    threads::start(name, work)
}
