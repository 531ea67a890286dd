//! Shares work between the calling thread and a helper for each other core.
//!
//! The caller works too, and never sleeps if it can help it. Waking a thread takes as long as
//! culling thousands of Draws, and handing the work to a pool would pay that twice.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, TryLockError};

use super::is_inline;
use crate::system::threads;

/// A thread is woken only for this many jobs.
const JOBS_EACH: usize = 2;

#[inline]
fn helpers_for(jobs: usize) -> usize {
    (jobs / JOBS_EACH).saturating_sub(1)
}

/// Runs `own`, and meanwhile `help` on as many helpers as `jobs` are worth, which may be none.
pub fn together(jobs: usize, help: impl Fn() + Sync, own: impl FnOnce()) {
    let wanted = helpers_for(jobs);
    if wanted == 0 || is_inline() { own() } else { threads::together(wanted, help, own) }
}

/// Jobs that any thread may take.
pub struct Queue<I>(Mutex<I>);

impl<I: Iterator> Queue<I> {
    /// They are handed out in this order.
    pub fn new(jobs: I) -> Self {
        Queue(Mutex::new(jobs))
    }

    /// Does jobs until none is left.
    pub fn drain(&self, work: impl Fn(I::Item)) {
        let next = || self.0.lock().unwrap_or_else(PoisonError::into_inner).next();
        std::iter::from_fn(next).for_each(work);
    }
}

/// Does all the jobs, in any order.
pub fn each<I: ExactSizeIterator + Send>(jobs: I, work: impl Fn(I::Item) + Sync) {
    let (count, queue) = (jobs.len(), Queue::new(jobs));
    together(count, || queue.drain(&work), || queue.drain(&work));
}

/// Has `take` do the jobs numbered up to `count`, in order and on this thread. Any thread may
/// `prepare` a job first; one whose turn comes before any has started on it is given `None`.
pub fn in_order<T: Send>(
    count: usize,
    prepare: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(usize, Option<T>),
) {
    if helpers_for(count) == 0 {
        return (0..count).for_each(|job| take(job, None));
    }
    let next = AtomicUsize::new(0);
    let prepared: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
    let prepare_next = || {
        let job = next.fetch_add(1, Ordering::Relaxed);
        prepared.get(job).and_then(|it| it.lock().ok()).map(|mut it| *it = Some(prepare(job)))
    };
    let claim = |job| next.compare_exchange(job, job + 1, Ordering::Relaxed, Ordering::Relaxed);
    let take_all = || {
        let mut job = 0;
        while job < count {
            let found = match prepared[job].try_lock() {
                Ok(mut value) => value.take(),
                Err(TryLockError::WouldBlock) => None,
                // The helper's panic is passed on once this returns.
                Err(TryLockError::Poisoned(_)) => return,
            };
            if found.is_some() || claim(job).is_ok() {
                take(job, found);
                job += 1;
            } else if prepare_next().is_none() {
                threads::yield_now();
            }
        }
    };
    together(count, || while prepare_next().is_some() {}, take_all);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_job_is_done_once_and_taken_in_order() {
        for count in [0, 1, 3, 4, 500] {
            let mut jobs = vec![0; count];
            each(jobs.iter_mut(), |job| *job += 1);
            assert_eq!(jobs, vec![1; count]);

            let mut taken = Vec::new();
            in_order(count, |job| job * 2, |job, twice| taken.push(twice.unwrap_or(job * 2)));
            assert!(taken.into_iter().eq((0..count).map(|job| job * 2)));
        }
    }
}
