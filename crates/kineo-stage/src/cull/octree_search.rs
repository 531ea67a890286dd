//! One thread's share of the search through the octrees of a Scene's Shareds.

use fearless_simd::{Simd, dispatch};
use kineo_core::Pose;
use kineo_core::memory::prefetch::fetch;
use kineo_core::scene::shared::hidden_words;

use crate::batch::instance_writer::{InstanceWriter, PackedPart};
use crate::cull::chunk::FrameContext;
use crate::cull::octree::Search;
use crate::cull::spheres::{Block, bits};
use crate::cull::static_batch::StaticBatch;
use crate::cull::view_test::ViewTest;
use crate::cull::visible_set::{CullOutput, Owners, PartSource, VisibleSet, slot};
use crate::extract::flat_scene::SharedUse;

/// A job takes cells until they hold about this many parts.
const SHARE: usize = 1 << 16;

/// Looking at a use costs about as much as this many parts, most of which are never touched.
const USE_COST: usize = 64;

/// How many Blocks before its turn a Block's parts are prefetched.
const LEAD: usize = 6;

/// All that a view needs of a part that is solid, casts, is on the first layer and has one level
/// of detail. Most are, and a search of a large Shared is as slow as the memory that it reads.
#[derive(Clone, Copy)]
pub struct PlainPart {
    batch_key: u32,
    /// The place of the next part whose `batch_key` differs.
    end: u32,
}

impl PlainPart {
    /// The `batch_key` of any other part.
    const NOT: u32 = u32::MAX;

    /// One for each part.
    pub fn of(writer: &InstanceWriter) -> Vec<PlainPart> {
        let parts = &writer.parts;
        let batch_key = |part: &PackedPart| writer.plain_key(part).unwrap_or(PlainPart::NOT);
        let mut all = Vec::with_capacity(parts.len());
        for run in parts.chunk_by(|a, b| batch_key(a) == batch_key(b)) {
            let end = all.len() + run.len();
            all.resize(end, PlainPart { batch_key: batch_key(&run[0]), end: end as u32 });
        }
        all
    }
}

#[derive(Default)]
pub struct OctreeSearch {
    /// Each is a use and a cell of its octree.
    cells: Vec<(u32, u32)>,
    search: Search,
    pub output: CullOutput,
}

/// Shares the uses out among as many jobs as they need.
pub fn partition(uses: &[SharedUse], jobs: &mut Vec<OctreeSearch>) {
    jobs.iter_mut().for_each(|job| job.cells.clear());
    let (mut count, mut load) = (0, SHARE);
    for (owner, used) in (0..).zip(uses) {
        let cells = &used.static_batch.octree.cells;
        let Some(root) = cells.first() else { continue };
        for cell in if root.items.len() > SHARE && !root.children.is_empty() {
            root.children.clone()
        } else {
            0..1
        } {
            if load >= SHARE {
                (count, load) = (count + 1, 0);
                jobs.resize_with(jobs.len().max(count), OctreeSearch::default);
            }
            jobs[count - 1].cells.push((owner, cell));
            load += USE_COST + cells[cell as usize].items.len();
        }
    }
    jobs.truncate(count);
}

impl OctreeSearch {
    /// Finds what each view from `first` on sees.
    pub fn find(&mut self, context: &FrameContext, tests: &[ViewTest], first: usize) {
        self.output.reset(Owners::Uses, first..tests.len(), context.library);
        dispatch!(context.simd, simd => self.find_with(simd, context, tests, first));
    }

    #[inline(always)]
    fn find_with<S: Simd>(
        &mut self,
        simd: S,
        context: &FrameContext,
        tests: &[ViewTest],
        first: usize,
    ) {
        for &(owner, cell) in &self.cells {
            let SharedUse { list, order, static_batch, shared } =
                &context.pair.current.flat.uses[owner as usize];
            let (pose, writer) = (context.poses[*list as usize], &static_batch.writer);
            let bounds = static_batch.octree.cells[cell as usize].bounds;
            let (center, radius) =
                (pose.pos + pose.rot * bounds.center(), bounds.size().length() * 0.5);
            for (test, set) in tests[first..].iter().zip(&mut self.output.sets[first..]) {
                if test.layers == 0 || !test.volume.meets_sphere(center, radius) {
                    continue;
                }
                let test = &if pose == Pose::IDENTITY { *test } else { test.local_to(pose) };
                static_batch.octree.search(simd, cell, &test.volume, &mut self.search);
                let source = PartSource { writer, test, owner, order: Some(*order) };
                add_blocks(&self.search.blocks, static_batch, hidden_words(shared), &source, set);
            }
        }
    }
}

/// Adds the parts of these Blocks that the view sees, in order. `hidden` has a bit for each place in
/// the Shared's list, or is empty.
#[inline(always)]
fn add_blocks(
    blocks: &[Block],
    batch: &StaticBatch,
    hidden: &[u64],
    source: &PartSource,
    set: &mut VisibleSet,
) {
    let PartSource { writer, test, owner, .. } = *source;
    let mut known = PlainPart { batch_key: 0, end: 0 };
    let sees_plain = (test.casts() || test.layers & 1 != 0) && !test.traces;
    for turn in 0..blocks.len() + LEAD {
        if let Some(&Block { first, meeting, across }) = blocks.get(turn) {
            let parts = (first + meeting.trailing_zeros()) as usize
                ..(first + 64 - meeting.leading_zeros()) as usize;
            fetch(&batch.records[parts.clone()]);
            if !hidden.is_empty() {
                fetch(&batch.places[parts]);
            }
            bits(across)
                .for_each(|bit| writer.fetch(first + bit, batch.records[(first + bit) as usize]));
        }
        let Some(&Block { first, mut meeting, across }) = blocks.get(turn.wrapping_sub(LEAD))
        else {
            continue;
        };
        if !hidden.is_empty() {
            for bit in bits(meeting) {
                let place = batch.places[(first + bit) as usize] as usize;
                meeting &= !((hidden.get(place / 64).unwrap_or(&0) >> (place % 64) & 1) << bit);
            }
        }
        for bit in bits(across & meeting) {
            meeting &=
                !(u64::from(!writer.meets(&writer.parts[(first + bit) as usize], &test.volume))
                    << bit);
        }
        while meeting != 0 {
            let part = first + meeting.trailing_zeros();
            if part >= known.end {
                known = batch.plain[part as usize];
            }
            let alike = meeting & u64::MAX >> 64_u32.saturating_sub(known.end - first);
            meeting &= !alike;
            if !sees_plain || known.batch_key == PlainPart::NOT {
                bits(alike).for_each(|bit| set.add_if_visible(source, first + bit, true));
                continue;
            }
            let (records, count) = (&batch.records[first as usize..], alike.count_ones());
            match alike & alike.wrapping_add(1) {
                0 => set.records.extend_from_slice(&records[..count as usize]),
                _ => set.records.extend(bits(alike).map(|bit| records[bit as usize])),
            }
            set.count(slot(known.batch_key, 0), owner, count);
        }
    }
}
