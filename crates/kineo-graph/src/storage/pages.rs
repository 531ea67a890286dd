//! A list whose clones share their pages.

use std::array;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
// It has no weak count, so a write learns that a page is its own by a plain load.
use triomphe::Arc;

const BOOK: usize = 64;

type Book<T, const PAGE: usize> = [Arc<[T; PAGE]>; BOOK];

/// A list in pages of `PAGE` items, 64 to a book. A clone copies a pointer for each book, and the
/// first write after it copies one book's pointers and one page.
#[derive(Clone, Default)]
pub struct Pages<T, const PAGE: usize> {
    books: Vec<Arc<Book<T, PAGE>>>,
    len: usize,
}

impl<T: Clone + Default, const PAGE: usize> Pages<T, PAGE> {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<&T> {
        (at < self.len).then(|| &self[at])
    }

    /// Adds defaults until it has `len` items. They take no memory until they are written.
    #[inline]
    pub fn grow(&mut self, len: usize) {
        if len > self.books.len() * BOOK * PAGE {
            let page = Arc::new(array::from_fn(|_| T::default()));
            let book = Arc::new(array::from_fn(|_| Arc::clone(&page)));
            self.books.resize(len.div_ceil(BOOK * PAGE), book);
        }
        self.len = self.len.max(len);
    }

    pub fn push(&mut self, item: T) {
        let at = self.len;
        self.grow(at + 1);
        self[at] = item;
    }

    pub fn pop(&mut self) -> Option<T> {
        let last = self.len.checked_sub(1)?;
        self.len = last;
        Some(std::mem::take(&mut self[last]))
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.books.iter().flat_map(|book| book.iter()).flat_map(|page| page.iter()).take(self.len)
    }
}

impl<T, const PAGE: usize> Index<usize> for Pages<T, PAGE> {
    type Output = T;

    #[inline]
    fn index(&self, at: usize) -> &T {
        &self.books[at / (BOOK * PAGE)][at / PAGE % BOOK][at % PAGE]
    }
}

impl<T: Clone, const PAGE: usize> IndexMut<usize> for Pages<T, PAGE> {
    #[inline]
    fn index_mut(&mut self, at: usize) -> &mut T {
        let book = Arc::make_mut(&mut self.books[at / (BOOK * PAGE)]);
        &mut Arc::make_mut(&mut book[at / PAGE % BOOK])[at % PAGE]
    }
}

impl<T: Clone + Default + PartialEq, const PAGE: usize> PartialEq for Pages<T, PAGE> {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.iter().eq(other.iter())
    }
}

impl<T: Clone + Default + Serialize, const PAGE: usize> Serialize for Pages<T, PAGE> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.len).map(|at| &self[at]))
    }
}

impl<'de, T: Clone + Default + Deserialize<'de>, const PAGE: usize> Deserialize<'de>
    for Pages<T, PAGE>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut pages = Pages::default();
        Vec::deserialize(deserializer)?.into_iter().for_each(|item| pages.push(item));
        Ok(pages)
    }
}

#[cfg(test)]
mod tests {
    use kineo_core::Rng;

    use super::*;

    #[test]
    fn pages_and_their_clones_act_as_vecs_do() {
        let mut rng = Rng::new(1);
        let (mut pages, mut plain, mut clones) = (Pages::<u64, 2>::default(), vec![], vec![]);
        for value in 1..5000 {
            match rng.below(10) {
                0 => assert_eq!(pages.pop(), plain.pop()),
                1 => clones.push((pages.clone(), plain.clone())),
                2 => {
                    pages.grow(plain.len() + 2);
                    plain.extend([0, 0]);
                }
                3..7 if !plain.is_empty() => {
                    let at = rng.below(plain.len());
                    (pages[at], plain[at]) = (value, value);
                }
                _ => {
                    pages.push(value);
                    plain.push(value);
                }
            }
        }
        assert!(clones.iter().all(|(pages, plain)| pages.iter().eq(plain)));
    }
}
