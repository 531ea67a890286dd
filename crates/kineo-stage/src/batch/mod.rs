//! Merges the visible sets of all the culling jobs into each view's instanced draws.
//!
//! Parts with the same `batch_key` share a draw, and the `key_table` numbers those keys.
//! `instance_writer` packs each part's record in the format of `instance_layout`: from one of its
//! `patterns` if it can, and with the joints of `skinning`. `ribbons` packs polylines and trails.
//! `pipeline_warmup` lists the keys that later frames may need.
//!
//! A new material setting goes in `batch_key` if it needs another pipeline or texture, and in
//! `instance_layout` if it is a number that may differ from one instance to the next.

pub(crate) mod batch_key;
pub(crate) mod instance_layout;
pub(crate) mod instance_writer;
mod key_table;
mod patterns;
pub(crate) mod pipeline_warmup;
pub(crate) mod ribbons;
mod skinning;

use std::mem;
use std::sync::Arc;

use kineo_core::Pose;

use crate::batch::instance_layout::{Row, matrix_rows};
use crate::batch::key_table::KeyTable;
use crate::cull::chunk::FrameContext;
use crate::cull::visible_set::{BlendedPart, CullOutput, Owners, slot, unslot};
use crate::cull::volume::pose_matrix;
use crate::extract::flat_scene::FlatScene;
use crate::frame::{Batch, Batches, Frame};
use crate::particles::billboards::Billboards;

/// The buffers that merging takes.
#[derive(Default)]
pub struct Batcher {
    pub keys: KeyTable,
    /// For each job, where its rows start.
    starts: Vec<u32>,
    /// For each use of a Shared, where its StaticBatch's rows start and the row of its matrix.
    uses: Vec<[u32; 2]>,
    use_rows: Vec<Row>,
    /// For each slot, its count and then its place in the entries. All are 0 between views.
    cursors: Vec<u32>,
    used_slots: Vec<u32>,
    /// The frame's slot for each run of the view in hand.
    run_slots: Vec<u32>,
    /// Those of the frame before last, which are written over without being cleared.
    entries: Arc<Vec<[u32; 2]>>,
    /// How many of them are this frame's so far.
    pub written: usize,
    /// Each with its slot in the frame, and its entry.
    blended: Vec<(BlendedPart, u32, [u32; 2])>,
}

fn batch(slot: u32, entries: std::ops::Range<u32>) -> Batch {
    let (batch_key, level) = unslot(slot);
    Batch { batch_key, level, entries, joined: None, particles: 0 }
}

impl Batcher {
    /// Exchanges the rows of the jobs with the Frame's. Before a frame that gives each job its own
    /// back, which may still be in its cache.
    pub fn exchange_rows<'a>(
        &'a mut self,
        jobs: impl Iterator<Item = &'a mut CullOutput>,
        frame: &mut Frame,
    ) {
        frame.rows.resize_with(self.starts.len() + 1, Vec::new);
        let blocks =
            [&mut self.use_rows].into_iter().chain(jobs.map(|output| &mut output.writer.rows));
        frame.rows.iter_mut().zip(blocks).for_each(|(taken, block)| mem::swap(taken, block));
    }

    /// Lays the jobs' rows out from the Frame's `rows_start`.
    pub fn begin<'a>(
        &mut self,
        jobs: impl Iterator<Item = &'a CullOutput>,
        context: &FrameContext,
        frame: &Frame,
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

        self.starts.clear();
        let mut rows = frame.rows_start + self.use_rows.len() as u32;
        for output in jobs {
            self.starts.push(rows);
            rows += output.writer.rows.len() as u32;
        }
        self.keys.start_frame(context.library.revision());
        self.written = 0;
    }

    /// Sorts one view's parts into Batches, and adds their instances to the entries. A view that has
    /// no `particles` is a shadow's.
    pub fn merge<'a>(
        &mut self,
        view: usize,
        jobs: impl Iterator<Item = &'a CullOutput> + Clone,
        flat: &FlatScene,
        particles: Option<&Billboards>,
        batches: &mut Batches,
    ) {
        let Batcher { keys, starts, uses, cursors, used_slots, run_slots, blended, .. } = self;
        let mut frame_slot = |output: &CullOutput, owner: u32, own: u32| {
            let ((key, level), writer) = (unslot(own), output.writer_of(owner, flat));
            slot(keys.number(&writer.batch_keys, key, particles.is_none()), level)
        };
        // Where an InstanceWriter's rows start, and the row of the matrix that places them.
        let base = |output: &CullOutput, rows: u32, owner: u32| match output.owners {
            Owners::Uses => uses[owner as usize],
            _ => [rows, 0],
        };

        // A counting sort.
        run_slots.clear();
        blended.clear();
        for (output, &rows) in jobs.clone().zip(&*starts) {
            for run in &output.sets[view].opaque {
                let slot = frame_slot(output, run.owner, run.slot);
                if cursors.len() <= slot as usize {
                    cursors.resize(slot as usize + 1, 0);
                }
                used_slots.extend((cursors[slot as usize] == 0).then_some(slot));
                cursors[slot as usize] += run.count;
                run_slots.push(slot);
            }
            blended.extend(output.sets[view].blended.iter().map(|part| {
                let (owner, [start, matrix]) =
                    (part.seen.owner, base(output, rows, part.seen.owner));
                (part.clone(), frame_slot(output, owner, part.slot), [start + part.record, matrix])
            }));
        }
        keys.sort(used_slots, |slot| unslot(slot).0);
        batches.opaque.clear();
        let mut end = self.written as u32;
        for &slot in used_slots.iter() {
            let count = mem::replace(&mut cursors[slot as usize], end);
            batches.opaque.push(batch(slot, end..end + count));
            end += count;
        }
        self.written = end as usize + blended.len();
        let (entries, mut slots) = (Arc::make_mut(&mut self.entries), run_slots.iter());
        entries.resize(entries.len().max(self.written), [0; 2]);
        for (output, &rows) in jobs.zip(&*starts) {
            let mut records = &output.sets[view].records[..];
            for (run, slot) in output.sets[view].opaque.iter().zip(&mut slots) {
                let cursor = &mut cursors[*slot as usize];
                let ([start, matrix], (own, rest)) =
                    (base(output, rows, run.owner), records.split_at(run.count as usize));
                let places = entries[*cursor as usize..].iter_mut();
                places.zip(own).for_each(|(place, record)| *place = [start + record, matrix]);
                (*cursor, records) = (*cursor + run.count, rest);
            }
        }
        used_slots.drain(..).for_each(|slot| cursors[slot as usize] = 0);
        self.merge_blended(end, particles, &mut batches.blended);
    }

    /// Sorts the blended parts into Batches, whose entries start at `end`.
    fn merge_blended(
        &mut self,
        mut end: u32,
        particles: Option<&Billboards>,
        batches: &mut Vec<Batch>,
    ) {
        let (entries, blended) = (Arc::make_mut(&mut self.entries), &mut self.blended);
        blended.sort_unstable_by(|a, b| a.0.compare(&b.0));
        batches.clear();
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
            batches.push(Batch {
                joined,
                particles: behind(&run[0].0),
                ..batch(run[0].1, end..end + run.len() as u32)
            });
            end += run.len() as u32;
        }
    }

    /// Hands the keys, the rows and the entries over to the Frame.
    pub fn finish<'a>(
        &'a mut self,
        jobs: impl Iterator<Item = &'a mut CullOutput>,
        frame: &mut Frame,
    ) {
        self.keys.hand_over(frame);
        Arc::make_mut(&mut self.entries).truncate(self.written);
        mem::swap(&mut self.entries, &mut frame.entries);
        self.exchange_rows(jobs, frame);
    }
}
