//! Numbers the BatchKeys of all jobs and Shareds, from frame to frame.
//!
//! A key keeps its number for a generation, so neither the stage nor the renderer has to look it up
//! again. A generation ends when the assets change, or when most of its keys have gone out of use.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use foldhash::HashMap;

use crate::batch::batch_key::{BatchKey, BatchKeys, Binding, State};
use crate::frame::Frame;

/// This many keys may be kept, however few are used.
pub const FREELY_KEPT: usize = 4096;

/// A Shared and a renderer may each outlive a Stage, so no two tables share a generation.
static GENERATIONS: AtomicU32 = AtomicU32::new(1);

/// What the order of draws depends on in a key, as small numbers.
#[derive(Clone, Copy)]
struct Traits {
    state: u32,
    binding: u32,
    /// The last frame that used it.
    used_in: u64,
}

#[derive(Default)]
pub struct KeyTable {
    keys: BatchKeys,
    traits: Vec<Traits>,
    generation: u32,
    /// The Library's revision in this generation.
    revision: Option<u64>,
    frame: u64,
    /// The keys of this frame.
    used: Vec<u32>,
    states: BTreeMap<State, u32>,
    /// For each State, its place in their order.
    ranks: Vec<u32>,
    bindings: HashMap<Binding, u32>,
    /// For each Binding, the first turn at which the view in hand drew it.
    first_turns: Vec<u32>,
    order: Vec<u128>,
}

impl KeyTable {
    pub fn start_frame(&mut self, revision: u64) {
        if self.revision != Some(revision) || self.traits.len() > self.used.len() * 4 + FREELY_KEPT
        {
            let generation = GENERATIONS.fetch_add(1, Ordering::Relaxed);
            *self = KeyTable { generation, revision: Some(revision), ..KeyTable::default() };
        }
        self.frame += 1;
        self.used.clear();
    }

    /// The frame's number for one of `keys`, as a view that `casts` or not draws it.
    #[inline]
    pub fn number(&mut self, keys: &BatchKeys, key: u32, casts: bool) -> u32 {
        let note = &keys.notes[key as usize][usize::from(casts)];
        let noted = note.load(Ordering::Relaxed);
        if (noted >> 32) as u32 == self.generation {
            return self.mark_used(noted as u32);
        }
        let own = &keys.list[key as usize];
        let caster = casts.then(|| own.as_caster()).flatten();
        let number = self.add(caster.as_ref().unwrap_or(own));
        note.store(u64::from(self.generation) << 32 | u64::from(number), Ordering::Relaxed);
        number
    }

    /// The frame's number for any key.
    #[inline(never)]
    pub fn add(&mut self, key: &BatchKey) -> u32 {
        let number = self.keys.adopt(key);
        if number as usize == self.traits.len() {
            let (states, bindings) = (self.states.len() as u32, self.bindings.len() as u32);
            self.traits.push(Traits {
                state: *self.states.entry(key.state).or_insert(states),
                binding: *self.bindings.entry(key.binding()).or_insert(bindings),
                used_in: 0,
            });
        }
        self.mark_used(number)
    }

    #[inline]
    fn mark_used(&mut self, number: u32) -> u32 {
        if std::mem::replace(&mut self.traits[number as usize].used_in, self.frame) != self.frame {
            self.used.push(number);
        }
        number
    }

    /// Sorts one view's draws, whose keys `key_of` gives, so that those of one pipeline are side by
    /// side, and among them those of one Binding. The order depends on no earlier frame.
    pub fn sort(&mut self, draws: &mut [u32], key_of: impl Fn(u32) -> u32) {
        if self.ranks.len() != self.states.len() {
            self.ranks.resize(self.states.len(), 0);
            self.states
                .values()
                .zip(0..)
                .for_each(|(state, rank)| self.ranks[*state as usize] = rank);
        }
        self.first_turns.resize(self.bindings.len(), u32::MAX);
        self.order.clear();
        for (turn, &draw) in (0..).zip(&*draws) {
            let Traits { state, binding, .. } = self.traits[key_of(draw) as usize];
            let first = &mut self.first_turns[binding as usize];
            *first = turn.min(*first);
            let fields = [self.ranks[state as usize], *first, turn, draw];
            self.order.push(fields.into_iter().fold(0, |all, field| all << 32 | u128::from(field)));
        }
        self.order.sort_unstable();
        for (draw, sorted) in draws.iter_mut().zip(&self.order) {
            *draw = *sorted as u32;
            self.first_turns[self.traits[key_of(*draw) as usize].binding as usize] = u32::MAX;
        }
    }

    /// Brings a Frame's keys up to date.
    pub fn hand_over(&self, frame: &mut Frame) {
        if std::mem::replace(&mut frame.key_generation, self.generation) != self.generation {
            frame.batch_keys.clear();
        }
        frame.batch_keys.extend_from_slice(&self.keys.list[frame.batch_keys.len()..]);
        frame.used_keys.clone_from(&self.used);
    }
}
