//! Finds, for each id in a list, the first place where it stood in the list before.

use foldhash::HashMap;
use kineo_core::Id;
use kineo_core::memory::prefetch::fetch_ahead;

/// The partner of an entry that has none.
pub const UNPAIRED: u32 = u32::MAX;

/// How many entries may be inserted or removed in a row before the two lists lose step.
const LOOKAHEAD: usize = 8;

/// The partners of one list's entries, and the buffers that finding them takes.
#[derive(Default)]
pub struct Pairing {
    /// For each current entry, its place in the previous list, or [`UNPAIRED`].
    pub partners: Vec<u32>,
    /// The ids that could not be paired by position.
    rest: HashMap<Id, Claim>,
    /// A bit for each hash of `rest`, which spares most ids the lookup.
    filter: Vec<u64>,
}

struct Claim {
    partner: u32,
    taken: bool,
}

impl Pairing {
    /// Pairs `current` with `previous`, which must have no id twice. An id that `current` repeats
    /// is reported and replaced by [`Id::NONE`], which makes it fit to be the next `previous`.
    pub fn pair(
        &mut self,
        previous: &[Id],
        current: &mut [Id],
        mut repeated: impl FnMut(usize, Id),
    ) {
        self.partners.clear();
        self.pair_by_position(previous, current);
        if self.rest.is_empty() {
            return;
        }

        // Entries paired by position differ from each other, as their partners do. So every
        // repeat involves an id of `rest`, and only those need looking for in the two lists.
        let words = self.rest.len().next_power_of_two();
        let bit = |id: Id| {
            let hash = u64::from(id).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            ((hash >> 32) as usize & (words - 1), 1_u64 << (hash >> 58))
        };
        self.filter.clear();
        self.filter.resize(words, 0);
        for (word, mask) in self.rest.keys().map(|id| bit(*id)) {
            self.filter[word] |= mask;
        }
        let maybe = |id: Id| self.filter[bit(id).0] & bit(id).1 != 0;
        for (at, id) in previous.iter().enumerate().filter(|(_, id)| maybe(**id)) {
            if let Some(claim) = self.rest.get_mut(id) {
                claim.partner = at as u32;
            }
        }
        for (at, id) in current.iter_mut().enumerate().filter(|(_, id)| maybe(**id)) {
            let Some(claim) = self.rest.get_mut(id) else { continue };
            if std::mem::replace(&mut claim.taken, true) {
                self.partners[at] = UNPAIRED;
                repeated(at, std::mem::replace(id, Id::NONE));
            } else {
                self.partners[at] = claim.partner;
            }
        }
    }

    /// Walks both lists in step, and leaves in `rest` the ids that this does not pair.
    fn pair_by_position(&mut self, previous: &[Id], current: &[Id]) {
        self.rest.clear();
        let mut next = 0;
        while let Some(&id) = current.get(self.partners.len()) {
            let rest = &current[self.partners.len()..];
            let same = &rest[..common_start(&previous[next..], rest)];
            let partner = |(at, id): (usize, &Id)| match *id {
                Id::NONE => UNPAIRED,
                _ => (next + at) as u32,
            };
            self.partners.extend(same.iter().enumerate().map(partner));
            next += same.len();
            if !same.is_empty() {
                continue;
            }
            let mut ahead = previous[next..].iter().take(LOOKAHEAD);
            match (id != Id::NONE).then(|| ahead.position(|earlier| *earlier == id)) {
                Some(Some(skipped)) => next += skipped,
                Some(None) => {
                    self.rest.insert(id, Claim { partner: UNPAIRED, taken: false });
                    self.partners.push(UNPAIRED);
                }
                None => self.partners.push(UNPAIRED),
            }
        }
    }
}

/// How many ids two lists start with in common, up to as many as stay in the nearest cache.
fn common_start(one: &[Id], other: &[Id]) -> usize {
    let blocks = one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0).take(128);
    let differences = |(one, other): &(&[Id; 8], &[Id; 8])| {
        fetch_ahead(*one);
        fetch_ahead(*other);
        one.iter().zip(*other).fold(0, |bits, (a, b)| bits | (u64::from(*a) ^ u64::from(*b)))
    };
    let whole = blocks.take_while(|block| differences(block) == 0).count() * 8;
    whole + one[whole..].iter().zip(&other[whole..]).take(8).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(numbers: impl IntoIterator<Item = u64>) -> Vec<Id> {
        numbers.into_iter().map(Id::from).collect()
    }

    #[test]
    fn only_inserted_ids_are_hashed() {
        let previous = ids(0..1000);
        let mut current = ids((0..1000).filter(|id| id % 100 != 7));
        current.insert(500, Id::from(5000));
        let mut pairing = Pairing::default();
        pairing.pair(&previous, &mut current, |_, _| panic!("no id repeats"));
        assert_eq!(pairing.rest.len(), 1);
        for (id, partner) in current.iter().zip(&pairing.partners) {
            let expected = previous.iter().position(|earlier| earlier == id);
            assert_eq!(*partner, expected.map_or(UNPAIRED, |at| at as u32));
        }
    }
}
