//! A list whose busy items are gathered in one place.

use std::mem;
use std::ops::{Index, IndexMut};

use super::Pages;
use super::sparse_map::SparseMap;

/// A list in which some items are moved to a second, dense one. Ten thousand that are scattered
/// among a million each cost several cache misses, and a page's copy after a clone; side by side
/// they cost neither. Where an item is kept never shows.
#[derive(Clone, Default)]
pub struct HotColdList<T> {
    cold: Pages<T, 16>,
    hot: Pages<T, 16>,
    /// For each item that is in `hot`, its place there.
    places: SparseMap,
    /// The places in `hot` that are not in use.
    spare: Pages<u32, 256>,
}

impl<T: Clone + Default> HotColdList<T> {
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
        if self.places.get(at).is_none() {
            let place = self.spare.pop().map_or(self.hot.len(), |place| place as usize);
            self.hot.grow(place + 1);
            self.hot[place] = mem::take(&mut self.cold[at]);
            self.places.insert(at, place as u32);
        }
    }

    #[inline]
    pub fn is_hot(&self, at: usize) -> bool {
        self.places.contains(at)
    }

    /// Moves an item back.
    pub fn cool(&mut self, at: usize) {
        if let Some(place) = self.places.remove(at) {
            self.cold[at] = mem::take(&mut self.hot[place as usize]);
            self.spare.push(place);
        }
    }
}

impl<T> Index<usize> for HotColdList<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: usize) -> &T {
        match self.places.get(at) {
            None => &self.cold[at],
            Some(place) => &self.hot[place as usize],
        }
    }
}

impl<T: Clone> IndexMut<usize> for HotColdList<T> {
    #[inline]
    fn index_mut(&mut self, at: usize) -> &mut T {
        match self.places.get(at) {
            None => &mut self.cold[at],
            Some(place) => &mut self.hot[place as usize],
        }
    }
}
