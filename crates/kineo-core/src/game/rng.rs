//! Random numbers that replay.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A seeded random generator to keep in the Model.
///
/// It is SplitMix64. What each method returns for a seed never changes between releases or
/// platforms. It is not fit for secrets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng {
    state: u64,
}

impl Rng {
    /// A generator that starts from `seed`, usually `config.seed()`.
    pub const fn new(seed: u64) -> Rng {
        Rng { state: seed }
    }

    /// 64 random bits.
    pub fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// A number from 0 up to, but not including, 1.
    pub fn next_f32(&mut self) -> f32 {
        (self.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number spread evenly over `range`.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        let value = range.start + (range.end - range.start) * self.next_f32();
        // Rounding can reach the end, which the range leaves out.
        if value == range.end { range.start } else { value }
    }

    /// A whole number from `range`, which leaves out its end; its start if it is empty.
    pub fn range_int(&mut self, range: Range<i32>) -> i32 {
        range.start.wrapping_add(self.below(range.len()) as i32)
    }

    /// A whole number from 0 up to, but not including, `count`; 0 if `count` is 0.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.next_u64()) * count as u128) >> 64) as usize
    }

    /// True with this probability, from 0 to 1.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.next_f32() < probability
    }

    /// One of `items`, if there are any.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sequence_is_splitmix64s_published_one() {
        let mut rng = Rng::new(1234567);
        let first = [6457827717110365317, 3203168211198807973, 9817491932198370423];
        assert_eq!(first.map(|_| rng.next_u64()), first);
    }

    #[test]
    fn every_method_is_pinned_to_that_sequence() {
        // The three numbers above are 0.35008, 0.17364 and 0.53221 of 2⁶⁴.
        let mut rng = Rng::new(1234567);
        assert!((rng.range(10.0..20.0) - 13.5008).abs() < 1e-3);
        assert_eq!(rng.below(1000), 173);
        assert_eq!(Rng::new(1234567).range_int(-10..90), 25);
        assert!(!rng.clone().chance(0.53) && rng.chance(0.54));
        let mut items = [0, 1, 2];
        Rng::new(1234567).shuffle(&mut items);
        assert_eq!(items, [2, 0, 1]);
        assert_eq!(rng.pick::<u8>(&[]), None);
    }

    #[test]
    fn a_saved_generator_goes_on_where_it_was() {
        let mut rng = Rng::new(3);
        rng.next_u64();
        let mut back: Rng = serde_json::from_str(&serde_json::to_string(&rng).unwrap()).unwrap();
        assert_eq!(back.next_u64(), rng.next_u64());
    }
}
