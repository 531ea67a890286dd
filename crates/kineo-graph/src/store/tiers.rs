//! A list whose busy items are gathered in one place.

use std::mem;
use std::ops::{Index, IndexMut};

use super::Pages;

/// A list in which some items are moved to a second, dense one. Ten thousand that are scattered
/// among a million each cost several cache misses, and a page's copy after a clone; side by side
/// they cost neither. Where an item is kept never shows.
#[derive(Clone, Default)]
pub struct Tiers<T> {
    cold: Pages<T, 16>,
    hot: Pages<T, 16>,
    /// For each item, one more than its place in `hot`, or 0.
    places: Pages<u32, 256>,
    /// The places in `hot` that are not in use.
    spare: Pages<u32, 256>,
}

impl<T: Clone + Default> Tiers<T> {
    pub fn len(&self) -> usize {
        self.cold.len()
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<&T> {
        (at < self.len()).then(|| &self[at])
    }

    /// Adds defaults until it has `len` items.
    pub fn grow(&mut self, len: usize) {
        self.cold.grow(len);
        self.places.grow(len);
    }

    /// Drops the last item, which must not be hot.
    pub fn pop(&mut self) {
        self.cold.pop();
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        (0..self.len()).map(|at| &self[at])
    }

    /// Moves an item to the dense list, unless it is there.
    #[inline]
    pub fn warm(&mut self, at: usize) {
        if self.places[at] == 0 {
            let place = self.spare.pop().map_or(self.hot.len(), |place| place as usize);
            self.hot.grow(place + 1);
            self.hot[place] = mem::take(&mut self.cold[at]);
            self.places[at] = place as u32 + 1;
        }
    }

    /// Moves an item back.
    pub fn cool(&mut self, at: usize) {
        if let Some(place) = self.places[at].checked_sub(1) {
            self.cold[at] = mem::take(&mut self.hot[place as usize]);
            self.places[at] = 0;
            self.spare.push(place);
        }
    }
}

impl<T> Index<usize> for Tiers<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: usize) -> &T {
        match self.places[at] {
            0 => &self.cold[at],
            place => &self.hot[place as usize - 1],
        }
    }
}

impl<T: Clone> IndexMut<usize> for Tiers<T> {
    #[inline]
    fn index_mut(&mut self, at: usize) -> &mut T {
        match self.places[at] {
            0 => &mut self.cold[at],
            place => &mut self.hot[place as usize - 1],
        }
    }
}
