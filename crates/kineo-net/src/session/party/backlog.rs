//! This machine's Controls, between the game's giving them and a step's taking them.
//!
//! The game gives one at each tick, but the Match may wait at a tick, or take two steps. Only what
//! the player holds is then shortened or lengthened, so that each press reaches exactly one step.

use std::collections::VecDeque;

use crate::clock::Clock;
use crate::exchange::Packed;

/// Controls that come this many times in a row are being held, not pressed.
const HELD: u64 = 4;

#[derive(Default)]
pub struct Backlog {
    /// Each with whether it is being held.
    waiting: VecDeque<(Packed, bool)>,
    /// The last two that were taken, the older first.
    taken: [Packed; 2],
    last_was_held: bool,
    given: Packed,
    times_given: u64,
    ticks_since_held: u64,
}

/// Whether some byte has a value for this one step only.
fn is_press(before: &Packed, controls: &Packed, after: &Packed) -> bool {
    let [before, controls, after] = [before, controls, after].map(Packed::bytes);
    before.len() != controls.len()
        || controls.len() != after.len()
        || (0..controls.len()).any(|at| before[at] == after[at] && before[at] != controls[at])
}

impl Backlog {
    pub fn push(&mut self, controls: Packed) {
        self.times_given = if controls == self.given { self.times_given + 1 } else { 1 };
        let is_held = self.times_given >= HELD;
        self.ticks_since_held = if is_held { 0 } else { self.ticks_since_held + 1 };
        self.given = controls.clone();
        self.waiting.push_back((controls, is_held));
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    pub fn take(&mut self) -> Option<Packed> {
        let (controls, is_held) = self.waiting.pop_front()?;
        self.taken = [std::mem::take(&mut self.taken[1]), controls.clone()];
        self.last_was_held = is_held;
        Some(controls)
    }

    /// Controls that follow a mouse or a stick may never be held.
    fn is_restless(&self, clock: Clock) -> bool {
        self.ticks_since_held > clock.ticks(0.5)
    }

    /// Controls for one more step than the game has given them for, before the next `take`.
    pub fn spare(&mut self, clock: Clock) -> Option<Packed> {
        if self.waiting.len() > 1 {
            return self.take();
        }
        let ([before, last], (next, _)) = (&self.taken, self.waiting.front()?);
        let may_repeat = self.is_restless(clock) && !is_press(before, last, next);
        (self.last_was_held || may_repeat).then(|| last.clone())
    }

    /// Drops what no step has taken, as far as that loses no press.
    pub fn thin(&mut self, clock: Clock) {
        self.waiting.retain(|(_, is_held)| !is_held);
        let mut at = 0;
        while self.is_restless(clock) && at + 1 < self.waiting.len() {
            let before = if at == 0 { &self.taken[1] } else { &self.waiting[at - 1].0 };
            match is_press(before, &self.waiting[at].0, &self.waiting[at + 1].0) {
                true => at += 1,
                false => drop(self.waiting.remove(at)),
            }
        }
        // One more would always be left over, having no successor to be judged by.
        if let (1, Some((last, _))) = (self.waiting.len(), self.waiting.front())
            && self.is_restless(clock)
            && self.taken[0] != self.taken[1]
            && only_moves_on(&self.taken, last)
        {
            self.waiting.clear();
        }
        self.waiting.drain(..self.waiting.len().saturating_sub(clock.ticks(15.0) as usize));
    }
}

/// Whether `next` changes only bytes that were changing already.
fn only_moves_on([before, last]: &[Packed; 2], next: &Packed) -> bool {
    let [before, last, next] = [before, last, next].map(Packed::bytes);
    let alike = before.len() == last.len() && last.len() == next.len();
    alike
        && (0..next.len())
            .all(|at| next[at] == last[at] || last[at] != before[at] && next[at] != before[at])
}
