//! Merges what the jobs found into each view's instanced draws.

use crate::frame::{Batch, Batches, Frame};
use crate::kind::Kinds;
use crate::set::{Found, Seen};

/// The buffers that merging takes.
#[derive(Default)]
pub struct Batcher {
    kinds: Kinds,
    /// The frame's number for each Kind of each job, end to end.
    numbers: Vec<u32>,
    /// For each job, where its part of `numbers` and its rows start.
    starts: Vec<(usize, u32)>,
    /// The frame's Kinds, sorted so that those which share a pipeline are neighbours.
    order: Vec<u32>,
    cursors: Vec<u32>,
    blended: Vec<(f32, Seen)>,
}

impl Batcher {
    /// Moves the jobs' rows into the Frame, and numbers their Kinds.
    pub fn begin<'a>(&mut self, jobs: impl Iterator<Item = &'a mut Found>, frame: &mut Frame) {
        self.kinds.clear();
        self.numbers.clear();
        self.starts.clear();
        let mut rows = 0;
        for (index, found) in jobs.enumerate() {
            self.starts.push((self.numbers.len(), rows));
            self.numbers.extend(found.packer.kinds.list.iter().map(|kind| self.kinds.adopt(kind)));
            rows += found.packer.rows.len() as u32;
            if index == frame.rows.len() {
                frame.rows.push(Vec::new());
            }
            std::mem::swap(&mut frame.rows[index], &mut found.packer.rows);
        }
        frame.rows.truncate(self.starts.len());
        frame.entries.clear();
        frame.kinds.clone_from(&self.kinds.list);
        self.order.clear();
        self.order.extend(0..frame.kinds.len() as u32);
        self.order.sort_unstable_by_key(|kind| (frame.kinds[*kind as usize].state, *kind));
    }

    /// Sorts one view's parts into Batches, and appends their instances to `entries`.
    pub fn merge<'a>(
        &mut self,
        view: usize,
        jobs: impl Iterator<Item = &'a Found> + Clone,
        entries: &mut Vec<u32>,
        batches: &mut Batches,
    ) {
        let sets = jobs.zip(&self.starts).map(|(found, &(numbers, rows))| {
            let numbers = &self.numbers[numbers..];
            let global = move |seen: &Seen| Seen {
                kind: numbers[seen.kind as usize],
                record: seen.record + rows,
                ..*seen
            };
            (&found.sets[view], global)
        });

        // A counting sort, which keeps the Scene's order within each Kind.
        self.cursors.clear();
        self.cursors.resize(self.order.len(), 0);
        for (set, global) in sets.clone() {
            for run in set.opaque.chunk_by(|a, b| a.kind == b.kind) {
                self.cursors[global(&run[0]).kind as usize] += run.len() as u32;
            }
        }
        batches.opaque.clear();
        let mut end = entries.len() as u32;
        for &kind in &self.order {
            let count = std::mem::replace(&mut self.cursors[kind as usize], end);
            batches.opaque.extend((count > 0).then_some(Batch { kind, entries: end..end + count }));
            end += count;
        }
        entries.resize(end as usize, 0);
        self.blended.clear();
        for (set, global) in sets {
            for run in set.opaque.chunk_by(|a, b| a.kind == b.kind) {
                let cursor = &mut self.cursors[global(&run[0]).kind as usize];
                for (entry, seen) in entries[*cursor as usize..].iter_mut().zip(run) {
                    *entry = global(seen).record;
                }
                *cursor += run.len() as u32;
            }
            self.blended.extend(set.blended.iter().map(|(depth, seen)| (*depth, global(seen))));
        }

        back_to_front(&mut self.blended);
        batches.blended.clear();
        for run in self.blended.chunk_by(|a, b| a.1.kind == b.1.kind) {
            let start = entries.len() as u32;
            entries.extend(run.iter().map(|(_, seen)| seen.record));
            batches
                .blended
                .push(Batch { kind: run[0].1.kind, entries: start..entries.len() as u32 });
        }
    }
}

/// Sorts parts by falling depth, and by their place in the Scene where depths are equal.
pub fn back_to_front(parts: &mut [(f32, Seen)]) {
    parts.sort_unstable_by(|(a_depth, a), (b_depth, b)| {
        b_depth.total_cmp(a_depth).then((a.draw, a.record).cmp(&(b.draw, b.record)))
    });
}
