//! Merges the visible sets of all the culling jobs into each view's instanced draws.
//!
//! Parts with the same `batch_key` share a draw. `instance_writer` packs each part's record in the
//! format of `instance_layout`, and `pipeline_warmup` lists the keys that later frames may need.
//! `ribbons` packs polylines and trails.
//!
//! A new material setting goes in `batch_key` if it needs another pipeline or texture, and in
//! `instance_layout` if it is a number that may differ from one instance to the next.

pub(crate) mod batch_key;
pub(crate) mod instance_layout;
pub(crate) mod instance_writer;
pub(crate) mod pipeline_warmup;
pub(crate) mod ribbons;

use std::mem;
use std::sync::Arc;

use kineo_core::Pose;

use crate::batch::batch_key::BatchKeys;
use crate::batch::instance_layout::{Row, matrix_rows};
use crate::cull::chunk::FrameContext;
use crate::cull::visible_set::{BlendedPart, CullOutput, Owners, VisibleParts, slot, unslot};
use crate::cull::volume::pose_matrix;
use crate::frame::{Batch, Batches, Frame};
use crate::particles::billboards::Billboards;

/// The buffers that merging takes.
#[derive(Default)]
pub struct Batcher {
    batch_keys: BatchKeys,
    /// The frame's number for each BatchKey of each job, end to end.
    numbers: Vec<u32>,
    /// For each job, where its part of `numbers` and its rows start.
    starts: Vec<(usize, u32)>,
    /// For each use of a Shared, where its StaticBatch's rows start and the row of its matrix.
    uses: Vec<[u32; 2]>,
    use_rows: Vec<Row>,
    /// For each slot, its count and then its place in the entries. All are 0 between views.
    cursors: Vec<u32>,
    used_slots: Vec<u32>,
    /// Those of the frame before last, which are written over without being cleared.
    entries: Arc<Vec<[u32; 2]>>,
    /// How many of them are this frame's so far.
    pub written: usize,
    /// Each with its slot in the frame, and its entry.
    blended: Vec<(BlendedPart, u32, [u32; 2])>,
}

impl Batcher {
    /// Numbers the jobs' BatchKeys, and lays their rows out from the Frame's `rows_start`.
    pub fn begin<'a>(
        &mut self,
        jobs: impl Iterator<Item = &'a CullOutput>,
        context: &FrameContext,
        frame: &mut Frame,
    ) {
        self.use_rows.clear();
        self.uses.clear();
        for used in &context.pair.current.flat.uses {
            let (pose, mut row) = (context.poses[used.list as usize], 0);
            if pose != Pose::IDENTITY {
                row = frame.rows_start + self.use_rows.len() as u32;
                self.use_rows.extend(matrix_rows(&pose_matrix(pose)));
            }
            self.uses.push([used.static_batch.start(), row]);
        }

        self.batch_keys.clear();
        self.numbers.clear();
        self.starts.clear();
        let mut rows = frame.rows_start + self.use_rows.len() as u32;
        for output in jobs {
            self.starts.push((self.numbers.len(), rows));
            self.numbers.extend(
                output
                    .writer
                    .batch_keys
                    .list
                    .iter()
                    .map(|batch_key| self.batch_keys.adopt(batch_key)),
            );
            rows += output.writer.rows.len() as u32;
        }
        self.written = 0;
        frame.batch_keys.clone_from(&self.batch_keys.list);
        self.cursors.resize(slot(frame.batch_keys.len() as u32, 0) as usize, 0);
    }

    /// Sorts one view's parts into Batches, and adds their instances to the entries.
    pub fn merge<'a>(
        &mut self,
        view: usize,
        jobs: impl Iterator<Item = &'a CullOutput> + Clone,
        particles: Option<&Billboards>,
        batches: &mut Batches,
    ) {
        let Batcher { batch_keys, numbers, starts, uses, cursors, used_slots, blended, .. } = self;
        let entries = Arc::make_mut(&mut self.entries);
        let sets = jobs.zip(&*starts).map(|(output, &(first, rows))| {
            let (numbers, uses) = (&numbers[first..], &uses[..]);
            let frame_slot = move |seen: &VisibleParts| {
                slot(numbers[unslot(seen.slot).0 as usize], unslot(seen.slot).1)
            };
            // Where its InstanceWriter's rows start, and the row of the matrix that places them.
            let base = move |seen: &VisibleParts| {
                if output.owners == Owners::Uses { uses[seen.owner as usize] } else { [rows, 0] }
            };
            (&output.sets[view], frame_slot, base)
        });
        let batch = |slot: u32, entries| {
            let (batch_key, level) = unslot(slot);
            Batch { batch_key, level, entries, joined: None, particles: 0 }
        };

        // A counting sort, with the BatchKeys that share a pipeline side by side.
        for (set, frame_slot, _) in sets.clone() {
            for run in set.opaque.chunk_by(|a, b| a.slot == b.slot) {
                let slot = frame_slot(&run[0]);
                used_slots.extend((cursors[slot as usize] == 0).then_some(slot));
                cursors[slot as usize] += parts_in(run) as u32;
            }
        }
        used_slots
            .sort_unstable_by_key(|slot| (batch_keys.list[unslot(*slot).0 as usize].state, *slot));
        batches.opaque.clear();
        let mut end = self.written as u32;
        for &slot in used_slots.iter() {
            let count = mem::replace(&mut cursors[slot as usize], end);
            batches.opaque.push(batch(slot, end..end + count));
            end += count;
        }
        let blended_count: usize = sets.clone().map(|(set, ..)| set.blended.len()).sum();
        self.written = end as usize + blended_count;
        entries.resize(entries.len().max(self.written), [0; 2]);
        blended.clear();
        for (set, frame_slot, base) in sets {
            let mut records = &set.records[..];
            for run in set.opaque.chunk_by(|a, b| (a.slot, a.owner) == (b.slot, b.owner)) {
                let cursor = &mut cursors[frame_slot(&run[0]) as usize];
                let ([start, matrix], (own, rest)) =
                    (base(&run[0]), records.split_at(parts_in(run)));
                let places = entries[*cursor as usize..].iter_mut();
                places.zip(own).for_each(|(place, record)| *place = [start + record, matrix]);
                (*cursor, records) = (*cursor + own.len() as u32, rest);
            }
            blended.extend(set.blended.iter().map(|part| {
                let [start, matrix] = base(&part.seen);
                (part.clone(), frame_slot(&part.seen), [start + part.record, matrix])
            }));
        }
        used_slots.drain(..).for_each(|slot| cursors[slot as usize] = 0);

        blended.sort_unstable_by(|a, b| a.0.compare(&b.0));
        batches.blended.clear();
        let joined_to = |part: &BlendedPart| part.joined.then_some(part.draw);
        // Particles are on layer 0.
        let behind = |part: &BlendedPart| {
            let depth =
                [f32::INFINITY, part.depth, f32::NEG_INFINITY][(part.layer.signum() + 1) as usize];
            particles.map_or(0, |particles| particles.behind(depth))
        };
        let groups = blended.chunk_by(|a, b| joined_to(&a.0) == joined_to(&b.0)).zip(0..);
        let runs = groups.flat_map(|(parts, number)| {
            let runs = parts.chunk_by(move |a, b| a.1 == b.1 && behind(&a.0) == behind(&b.0));
            runs.map(move |run| (run, number))
        });
        for (run, number) in runs {
            entries[end as usize..].iter_mut().zip(run).for_each(|(place, it)| *place = it.2);
            let joined = run[0].0.joined.then_some(number);
            batches.blended.push(Batch {
                joined,
                particles: behind(&run[0].0),
                ..batch(run[0].1, end..end + run.len() as u32)
            });
            end += run.len() as u32;
        }
    }

    /// Hands the rows and the entries over to the Frame, and takes its old buffers for the next
    /// one.
    pub fn finish<'a>(
        &'a mut self,
        jobs: impl Iterator<Item = &'a mut CullOutput>,
        frame: &mut Frame,
    ) {
        Arc::make_mut(&mut self.entries).truncate(self.written);
        mem::swap(&mut self.entries, &mut frame.entries);
        frame.rows.resize_with(self.starts.len() + 1, Vec::new);
        let blocks =
            [&mut self.use_rows].into_iter().chain(jobs.map(|output| &mut output.writer.rows));
        frame.rows.iter_mut().zip(blocks).for_each(|(taken, block)| mem::swap(taken, block));
    }
}

fn parts_in(run: &[VisibleParts]) -> usize {
    run.iter().map(|seen| seen.parts.len()).sum()
}
