//! A number for some of the slots.

use std::sync::Arc;

use super::Pages;

const WORDS: usize = 32;

/// The slots of one leaf.
const SLOTS: usize = WORDS * 64;

#[derive(Clone, Default)]
struct Leaf {
    /// A bit for each slot that has a number.
    words: [u64; WORDS],
    /// For each word, how many bits are set in those before it.
    before: [u16; WORDS],
    /// In the order of their slots.
    numbers: Vec<u32>,
}

impl Leaf {
    /// Where a slot's number is, or else where it would go.
    #[inline]
    fn find(&self, slot: usize) -> Result<usize, usize> {
        let (word, bit) = (slot % SLOTS / 64, 1 << (slot % 64));
        let lower = (self.words[word] & (bit - 1)).count_ones();
        let at = usize::from(self.before[word]) + lower as usize;
        if self.words[word] & bit != 0 { Ok(at) } else { Err(at) }
    }

    /// Turns a slot's bit over, which changes the count by `change`.
    fn flip(&mut self, slot: usize, change: i16) {
        let word = slot % SLOTS / 64;
        self.words[word] ^= 1 << (slot % 64);
        self.before[word + 1..].iter_mut().for_each(|it| *it = it.wrapping_add_signed(change));
    }
}

/// A map from slots to numbers that takes under two bits for a slot without one, so that it stays
/// in the cache when a few are scattered among millions.
#[derive(Clone, Default)]
pub struct SparseMap(Pages<Option<Arc<Leaf>>, 16>);

impl SparseMap {
    #[inline]
    pub fn get(&self, slot: usize) -> Option<u32> {
        let leaf = self.0.get(slot / SLOTS)?.as_ref()?;
        leaf.find(slot).ok().map(|at| leaf.numbers[at])
    }

    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        let leaf = self.0.get(slot / SLOTS).and_then(Option::as_ref);
        leaf.is_some_and(|leaf| leaf.words[slot % SLOTS / 64] >> (slot % 64) & 1 == 1)
    }

    fn leaf_mut(&mut self, slot: usize) -> &mut Leaf {
        self.0.grow(slot / SLOTS + 1);
        Arc::make_mut(self.0[slot / SLOTS].get_or_insert_default())
    }

    pub fn insert(&mut self, slot: usize, number: u32) {
        let leaf = self.leaf_mut(slot);
        match leaf.find(slot) {
            Ok(at) => leaf.numbers[at] = number,
            Err(at) => {
                leaf.numbers.insert(at, number);
                leaf.flip(slot, 1);
            }
        }
    }

    pub fn remove(&mut self, slot: usize) -> Option<u32> {
        self.get(slot)?;
        let leaf = self.leaf_mut(slot);
        let at = leaf.find(slot).ok()?;
        leaf.flip(slot, -1);
        Some(leaf.numbers.remove(at))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use kineo_core::Rng;

    use super::*;

    #[test]
    fn it_and_its_clones_act_as_maps_do() {
        let (mut rng, slots) = (Rng::new(1), SLOTS * 3);
        let (mut sparse, mut plain, mut clones) = (SparseMap::default(), BTreeMap::new(), vec![]);
        for number in 0..10_000 {
            let slot = rng.below(slots);
            if rng.chance(0.3) {
                assert_eq!(sparse.remove(slot), plain.remove(&slot));
            } else {
                sparse.insert(slot, number);
                plain.insert(slot, number);
            }
            clones.extend((number % 2000 == 0).then(|| (sparse.clone(), plain.clone())));
        }
        for (sparse, plain) in clones {
            assert!((0..slots + 9).all(|slot| sparse.get(slot) == plain.get(&slot).copied()));
        }
    }
}
