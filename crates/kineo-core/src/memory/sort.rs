//! A stable sort that keeps a web build small.
//!
//! Each use of the standard sort adds about 2 KB to a download. In a browser these share one copy of
//! it, at the cost of a call for each comparison, so the long lists of each frame do without them.

use std::cmp::Ordering;

/// Gives the same order as the standard library's `sort_by` and `sort_by_key`.
pub trait CompactSort<T> {
    /// Sorts by a comparison.
    fn compact_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Sorts by a key.
    fn compact_sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.compact_sort_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> CompactSort<T> for [T] {
    fn compact_sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        if cfg!(not(target_family = "wasm")) {
            self.sort_by(compare);
        } else if self.len() > 1 {
            let partners = swaps(self.len(), &mut |a, b| compare(&self[a], &self[b]));
            partners.into_iter().enumerate().for_each(|(at, partner)| self.swap(at, partner));
        }
    }
}

/// For each place in turn, the one to swap it with.
#[inline(never)]
fn swaps(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    order.sort_by(|a, b| compare(*a, *b));
    for at in 0..count {
        // An item from an earlier place has been swapped away since.
        while order[at] < at {
            order[at] = order[order[at]];
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn the_swaps_give_the_standard_order() {
        let rng = &mut Rng::new(1);
        for count in 0..100 {
            let mut items = Vec::from_iter((0..count).map(|at| (rng.below(9), at)));
            let mut wanted = items.clone();
            wanted.sort_by_key(|it| it.0);
            let partners = swaps(count, &mut |a, b| items[a].0.cmp(&items[b].0));
            partners.into_iter().enumerate().for_each(|(at, partner)| items.swap(at, partner));
            assert_eq!(items, wanted);
        }
    }
}
