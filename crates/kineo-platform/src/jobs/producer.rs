//! A long job that hands over its results one at a time, such as the decoder of a streamed sound.
//!
//! The job is a future only so that it can be paused inline: there it runs as far as its next
//! [`Output::send`] each time that a result is asked for.

use std::future::poll_fn;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::task::{Context, Poll, Waker};

use super::is_inline;
use crate::system::threads;

/// The receiving end of a job. Dropping it ends the job.
pub struct Producer<T> {
    results: Receiver<T>,
    /// The job, if it is inline and has not ended.
    paused: Option<Pin<Box<dyn Future<Output = ()> + Send>>>,
}

/// The job's end of a [`Producer`].
pub struct Output<T>(SyncSender<T>);

impl<T> Output<T> {
    /// Hands over a result. It gives `None` once the Producer has been dropped.
    pub async fn send(&self, result: T) -> Option<()> {
        self.0.send(result).ok()?;
        let mut pauses = is_inline();
        poll_fn(|_| if mem::take(&mut pauses) { Poll::Pending } else { Poll::Ready(Some(())) })
            .await
    }
}

impl<T> Producer<T> {
    /// Starts a job, which may await nothing but its Output. On a thread, which gets this `name`,
    /// it works up to `ahead` results ahead. If no thread can be had, it ends with no results.
    pub fn start<F>(name: &str, ahead: usize, job: impl FnOnce(Output<T>) -> F) -> Producer<T>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let (sender, results) = sync_channel(ahead.max(1));
        let job = job(Output(sender));
        if is_inline() {
            return Producer { results, paused: Some(Box::pin(job)) };
        }
        let _ = threads::start(name, move || _ = threads::resolve(pin!(job)));
        Producer { results, paused: None }
    }

    /// The next result, without waiting for another thread.
    pub fn try_receive(&mut self) -> Result<T, TryRecvError> {
        self.resume();
        self.results.try_recv()
    }

    /// The next result, or `None` if the job has ended or panicked.
    pub fn receive(&mut self) -> Option<T> {
        self.resume();
        self.results.recv().ok()
    }

    fn resume(&mut self) {
        let Some(job) = &mut self.paused else { return };
        let poll = || job.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        if !matches!(catch_unwind(AssertUnwindSafe(poll)), Ok(Poll::Pending)) {
            self.paused = None;
        }
    }
}
