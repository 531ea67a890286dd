//! A page has one thread, which must never wait.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

pub const EXIST: bool = false;

pub fn together(_: usize, _: impl Fn() + Sync, own: impl FnOnce()) {
    own();
}

pub fn yield_now() {}

pub fn resolve<F: Future + ?Sized>(future: Pin<&mut F>) -> Poll<F::Output> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}

pub fn join<A, B>(a: impl FnOnce() -> A, b: impl FnOnce() -> B) -> (A, B) {
    (a(), b())
}

pub fn map<T, U>(items: &[T], work: impl Fn(&T) -> U) -> Vec<U> {
    items.iter().map(work).collect()
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    items.sort_by_key(key);
}

pub enum Pool {}

impl Pool {
    pub fn start(_: &'static str) -> Option<Pool> {
        None
    }

    pub fn queue(&self, _: impl FnOnce()) {
        match *self {}
    }
}

pub fn start(_: &str, _: impl FnOnce()) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn on_new_thread<T>(_: usize, _: impl FnOnce() -> T) -> io::Result<Option<T>> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The browser keeps the stack, and a panic cannot be caught.
pub fn on_new_stack<T>(_: usize, job: impl FnOnce() -> T) -> Option<T> {
    Some(job())
}
