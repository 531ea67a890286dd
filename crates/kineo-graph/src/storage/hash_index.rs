//! A hash table from keys to slots.

use kineo_core::Rng;

use super::Pages;

/// A hash of 0 marks a free cell.
#[derive(Clone, Copy, Default, PartialEq)]
struct Cell {
    hash: u32,
    slot: u32,
}

/// Open addressing, at most half full. It keeps only the keys' hashes: the record in a slot has
/// the key itself.
#[derive(Clone, Default)]
pub struct HashIndex {
    cells: Pages<Cell, 128>,
    count: usize,
}

fn hash(key: u64) -> u32 {
    (Rng::new(key).next_u64() as u32).max(1)
}

impl HashIndex {
    /// The cells from the hash's own to the next free one.
    fn probe(&self, hash: u32) -> impl Iterator<Item = (usize, Cell)> {
        let size = self.cells.len();
        let places = (0..size).map(move |step| (hash as usize).wrapping_add(step) & (size - 1));
        places.map(|at| (at, self.cells[at])).take_while(|(_, cell)| cell.hash != 0)
    }

    /// The slot under `key` that `has_key` confirms.
    pub fn find(&self, key: u64, mut has_key: impl FnMut(u32) -> bool) -> Option<u32> {
        let hash = hash(key);
        let found = self.probe(hash).find(|(_, cell)| cell.hash == hash && has_key(cell.slot));
        found.map(|(_, cell)| cell.slot)
    }

    /// Makes room for so many more keys.
    pub fn reserve(&mut self, more: usize) {
        let wanted = (self.count + more) * 2;
        if wanted > self.cells.len() {
            let old = std::mem::take(&mut self.cells);
            self.cells.grow(wanted.next_power_of_two().max(16));
            old.iter().filter(|cell| cell.hash != 0).for_each(|cell| self.put(*cell));
        }
    }

    pub fn insert(&mut self, key: u64, slot: u32) {
        self.reserve(1);
        self.count += 1;
        self.put(Cell { hash: hash(key), slot });
    }

    fn put(&mut self, cell: Cell) {
        let at = (cell.hash as usize).wrapping_add(self.probe(cell.hash).count());
        let mask = self.cells.len() - 1;
        self.cells[at & mask] = cell;
    }

    pub fn remove(&mut self, key: u64, slot: u32) {
        let gone = Cell { hash: hash(key), slot };
        let Some((mut hole, _)) = self.probe(gone.hash).find(|(_, cell)| *cell == gone) else {
            return;
        };
        // Later cells move back into the hole, unless that would put them before their own place.
        let mask = self.cells.len() - 1;
        let mut at = (hole + 1) & mask;
        while self.cells[at].hash != 0 {
            let cell = self.cells[at];
            if at.wrapping_sub(cell.hash as usize) & mask >= at.wrapping_sub(hole) & mask {
                self.cells[hole] = cell;
                hole = at;
            }
            at = (at + 1) & mask;
        }
        self.cells[hole] = Cell::default();
        self.count -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_finds_what_a_plain_list_has() {
        let (mut rng, mut table, mut held) = (Rng::new(2), HashIndex::default(), [false; 300]);
        // Three slots share each key, as names with one hash would.
        let key = |slot: usize| slot as u64 / 3;
        for _ in 0..20_000 {
            let (slot, asked) = (rng.below(300), rng.below(300));
            match held[slot] {
                true => table.remove(key(slot), slot as u32),
                false => table.insert(key(slot), slot as u32),
            }
            held[slot] ^= true;
            assert_eq!(table.find(key(asked), |slot| slot == asked as u32).is_some(), held[asked]);
        }
    }
}
