//! Counts the memory of several copies of a value, with what they share counted once.
//!
//! A value is taken to need eight bytes for each word that hashing it mixes in. What it keeps in a
//! [`Hashed`](super::Hashed) is known by its address, and is not walked again.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem;

use serde::Serialize;

use super::{Digest, digest};

/// The memory that some values hold. Each must stay alive and unchanged until it is removed.
#[derive(Default)]
pub struct Ledger {
    bytes: u64,
    /// By address, each with the number of Holdings that have it.
    shared: BTreeMap<usize, (u32, Holding)>,
    /// The addresses that the value being walked has shown so far.
    found: Vec<usize>,
}

/// What one value has in a Ledger.
#[derive(Default)]
pub struct Holding {
    own_bytes: u64,
    shared: Vec<usize>,
}

// Serde passes nothing down to a value, so the thread holds the Ledger while one is added.
thread_local!(static OPEN: RefCell<Option<Ledger>> = const { RefCell::new(None) });

/// Takes a Ledger back from the thread, also after a panic.
struct Open<'a>(&'a mut Ledger);

impl Drop for Open<'_> {
    fn drop(&mut self) {
        *self.0 = OPEN.take().unwrap_or_default();
    }
}

impl Ledger {
    /// The memory of all that has been added and not removed.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Counts a value in.
    pub fn add<T: Serialize + ?Sized>(&mut self, value: &T) -> Holding {
        OPEN.set(Some(mem::take(self)));
        let _open = Open(self);
        walk(&|| digest(value))
    }

    /// Counts out a value, and what only it held.
    pub fn remove(&mut self, holding: Holding) {
        let mut freed = vec![holding];
        while let Some(holding) = freed.pop() {
            self.bytes -= holding.own_bytes;
            for address in holding.shared {
                match self.shared.get_mut(&address) {
                    Some((holders @ 2.., _)) => *holders -= 1,
                    _ => freed.extend(self.shared.remove(&address).map(|(_, holding)| holding)),
                }
            }
        }
    }
}

fn with_open<T>(work: impl FnOnce(&mut Ledger) -> T) -> Option<T> {
    OPEN.with_borrow_mut(|open| open.as_mut().map(work))
}

fn walk(hash: &dyn Fn() -> Result<Digest, String>) -> Holding {
    let outer = with_open(|ledger| mem::take(&mut ledger.found)).unwrap_or_default();
    let own_bytes = hash().map_or(0, |digest| digest.words * 8);
    let shared = with_open(|ledger| {
        ledger.bytes += own_bytes;
        mem::replace(&mut ledger.found, outer)
    });
    Holding { own_bytes, shared: shared.unwrap_or_default() }
}

/// If a value is being added to a Ledger, notes that it holds what is at `address`, and says so.
pub(super) fn hold(address: usize, hash: &dyn Fn() -> Result<Digest, String>) -> bool {
    let is_known = with_open(|ledger| {
        ledger.found.push(address);
        ledger.shared.get_mut(&address).map(|(holders, _)| *holders += 1).is_some()
    });
    if is_known == Some(false) {
        let holding = walk(hash);
        with_open(|ledger| ledger.shared.insert(address, (1, holding)));
    }
    is_known.is_some()
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, ivec2};

    use super::*;
    use crate::{TileMap, Tileset};

    #[test]
    fn copies_of_a_map_cost_the_chunks_that_differ_and_hash_as_before() {
        let cells = (0..100).map(|at| (ivec2(at % 10, at / 10) * 32, at as u32));
        let first = TileMap::new(Tileset::default(), Vec2::ONE).with_tiles(cells);
        let (mut ledger, mut second) = (Ledger::default(), first.clone());
        let held = ledger.add(&first);
        let whole = ledger.bytes();
        assert!((100 * 4096..100 * 9000).contains(&whole), "{whole}");

        (0..10).for_each(|x| second.set(ivec2(x * 32 + 1, 0), 7_u32));
        let also_held = ledger.add(&second);
        assert!((whole / 11..whole / 9).contains(&(ledger.bytes() - whole)));
        assert_ne!(digest(&first).unwrap().hash, digest(&second).unwrap().hash);
        ledger.remove(held);
        assert_eq!(ledger.bytes(), whole);
        ledger.remove(also_held);
        assert!(ledger.bytes() == 0 && ledger.shared.is_empty());
    }
}
