//! A set of slots.

use serde::{Serialize, Serializer};

use super::Pages;

/// A bit for each slot. It is iterated in order, so that its history never shows.
#[derive(Clone, Default)]
pub struct BitSet {
    words: Pages<u64, 64>,
    count: usize,
}

impl BitSet {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        self.words.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    #[inline]
    pub fn insert(&mut self, slot: u32) {
        if !self.contains(slot) {
            self.words.grow(slot as usize / 64 + 1);
            self.words[slot as usize / 64] |= 1 << (slot % 64);
            self.count += 1;
        }
    }

    pub fn remove(&mut self, slot: u32) {
        if self.contains(slot) {
            self.words[slot as usize / 64] &= !(1 << (slot % 64));
            self.count -= 1;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let words = (0_u32..).zip(self.words.iter()).filter(|(_, word)| **word != 0);
        let slots = words.flat_map(|(at, &word)| {
            std::iter::successors(Some(word), |rest| Some(rest & (rest - 1)).filter(|n| *n != 0))
                .map(move |rest| at * 64 + rest.trailing_zeros())
        });
        slots.take(self.count)
    }
}

impl PartialEq for BitSet {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Serialize for BitSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<Vec<_>>().serialize(serializer)
    }
}
