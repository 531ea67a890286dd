//! A value on its way to another.

use serde::{Deserialize, Serialize};

use super::ticks;
use crate::{Ease, Tweenable};

/// A value that moves to a target over time. Keep it in the Model, [`advance`](Tween::advance) it
/// in `step`, and read its [`value`](Tween::value) in `view`.
///
/// The default has finished, at the default value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tween<T> {
    from: T,
    to: T,
    ease: Ease,
    /// The ticks of one way.
    duration: u64,
    delay: u64,
    repeat: u32,
    looping: bool,
    ping_pong: bool,
    /// The ticks since it began, the delay included. `None` once it has finished.
    elapsed: Option<u64>,
}

impl<T: Tweenable + Default> Default for Tween<T> {
    fn default() -> Self {
        Tween::at(T::default())
    }
}

impl<T: Tweenable> Tween<T> {
    /// Goes from `from` to `to` once, in this many seconds.
    pub fn new(from: T, to: T, seconds: f32) -> Tween<T> {
        Tween {
            from,
            to,
            ease: Ease::Linear,
            duration: ticks::of_duration(seconds),
            delay: 0,
            repeat: 1,
            looping: false,
            ping_pong: false,
            elapsed: Some(0),
        }
    }

    /// Rests at `value`, finished, until it is [retargeted](Tween::retarget).
    pub fn at(value: T) -> Tween<T> {
        Tween { elapsed: None, ..Tween::new(value.clone(), value, 0.0) }
    }

    /// How it speeds up and slows down. Default: [`Ease::Linear`].
    pub fn with_ease(self, ease: Ease) -> Self {
        Tween { ease, ..self }
    }

    /// Waits at its first value for this many seconds, once. Default: 0.
    pub fn with_delay(self, seconds: f32) -> Self {
        Tween { delay: ticks::of_duration(seconds), ..self }
    }

    /// Plays this many times in all, and at least once. Default: 1.
    pub fn with_repeat(self, times: u32) -> Self {
        Tween { repeat: times.max(1), ..self }
    }

    /// Repeats for ever. Default: off.
    pub fn with_looping(self, looping: bool) -> Self {
        Tween { looping, ..self }
    }

    /// Each time goes there and back the same way, which takes twice as long and ends at the first
    /// value. Default: off.
    pub fn with_ping_pong(self, ping_pong: bool) -> Self {
        Tween { ping_pong, ..self }
    }

    /// Moves on by `dt` seconds. It gives true once: in the call in which it finishes.
    pub fn advance(&mut self, dt: f32) -> bool {
        let Some(elapsed) = self.elapsed else { return false };
        let elapsed = elapsed.saturating_add(ticks::of_step(dt));
        self.elapsed = match elapsed.checked_sub(self.delay) {
            Some(played) if self.looping => Some(self.delay + played % self.round().max(1)),
            Some(played) if played >= self.round().saturating_mul(self.repeat.into()) => None,
            _ => Some(elapsed),
        };
        self.finished()
    }

    /// Heads for `to` from the value that it has now, and takes this many seconds. It keeps its
    /// ease, and goes once, with no delay. If `to` is its target already nothing changes, so it may
    /// be called at every step.
    pub fn retarget(&mut self, to: T, seconds: f32) {
        let goes_there = !(self.ping_pong || self.looping) && self.repeat == 1;
        if to != self.to || !goes_there {
            *self = Tween::new(self.value(), to, seconds).with_ease(self.ease);
        }
    }

    /// Goes back to its beginning, before the delay.
    pub fn restart(&mut self) {
        self.elapsed = Some(0);
    }

    /// The value now. At either end it is exactly the value that was given.
    pub fn value(&self) -> T {
        match self.progress() {
            0.0 => self.from.clone(),
            1.0 => self.to.clone(),
            t => self.from.interpolate(&self.to, self.ease.apply(t)),
        }
    }

    /// The value that it goes to.
    pub fn target(&self) -> T {
        self.to.clone()
    }

    /// Where it is before easing, from 0 at the first value to 1 at the target.
    pub fn progress(&self) -> f32 {
        let Some(elapsed) = self.elapsed else { return f32::from(!self.ping_pong) };
        let time = elapsed.saturating_sub(self.delay) % self.round().max(1);
        match time {
            0 => 0.0,
            _ if time <= self.duration => ticks::share(time, self.duration),
            _ => ticks::share(self.round() - time, self.duration),
        }
    }

    /// Whether it has come to its end. One that loops never does.
    pub fn finished(&self) -> bool {
        self.elapsed.is_none()
    }

    /// The ticks of one repeat.
    fn round(&self) -> u64 {
        self.duration.saturating_mul(1 + u64::from(self.ping_pong))
    }
}
