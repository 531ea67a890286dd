//! One thread's share of the search through the octrees of a Scene's Shareds.

use std::ops::Range;
use std::sync::Arc;

use kineo_core::Pose;
use kineo_core::memory::prefetch::fetch;
use kineo_core::scene::shared::hides;

use crate::batch::instance_writer::PackedPart;
use crate::cull::chunk::FrameContext;
use crate::cull::octree::{ItemRanges, SearchBuffers};
use crate::cull::view_test::ViewTest;
use crate::cull::visible_set::{CullOutput, Owners, PartSource, VisibleParts, slot};
use crate::extract::flat_scene::SharedUse;

/// A job takes cells until they hold about this many parts.
const SHARE: usize = 1 << 16;

/// Looking at a use costs about as much as this many parts, most of which are never touched.
const USE_COST: usize = 64;

/// This many parts of a cell are prefetched. The processor prefetches the rest by itself.
const PREFETCHED: usize = 48;

const UNNUMBERED: u32 = u32::MAX;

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
    pub fn of(parts: &[PackedPart]) -> Vec<PlainPart> {
        let batch_key =
            |part: &PackedPart| if part.is_plain() { part.batch_key } else { PlainPart::NOT };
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
    /// The job's number for each BatchKey of the StaticBatch in hand.
    numbers: Vec<u32>,
    buffers: SearchBuffers,
    runs: ItemRanges,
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
        self.output.reset(Owners::Uses, first..tests.len());
        let CullOutput { writer: own, sets, .. } = &mut self.output;
        let mut numbered = None;
        for &(owner, cell) in &self.cells {
            let SharedUse { list, order, static_batch, shared } =
                &context.pair.current.flat.uses[owner as usize];
            let (pose, writer) = (context.poses[*list as usize], &static_batch.writer);
            if numbered.replace(Arc::as_ptr(static_batch)) != Some(Arc::as_ptr(static_batch)) {
                self.numbers.clear();
                self.numbers.resize(writer.batch_keys.list.len(), UNNUMBERED);
            }
            let hides = hides(shared);
            let bounds = static_batch.octree.cells[cell as usize].bounds;
            let (center, radius) =
                (pose.pos + pose.rot * bounds.center(), bounds.size().length() * 0.5);
            for (test, set) in tests[first..]
                .iter()
                .zip(&mut sets[first..])
                .filter(|(test, _)| test.volume.meets_sphere(center, radius))
            {
                let test = &if pose == Pose::IDENTITY { *test } else { test.local_to(pose) };
                let source = PartSource { writer, test, owner, order: *order };
                let mut number = |batch_key: u32| {
                    let number = &mut self.numbers[batch_key as usize];
                    if *number == UNNUMBERED {
                        *number = own.batch_keys.adopt(&writer.batch_keys.list[batch_key as usize]);
                    }
                    *number
                };
                let sees_plain = test.casts() || test.layers & 1 != 0;
                let prefetch_cell = |parts: Range<usize>| {
                    let parts = parts.start..parts.end.min(parts.start + PREFETCHED);
                    fetch(&static_batch.plain[parts.clone()]);
                    fetch(&static_batch.records[parts.clone()]);
                    if hides {
                        fetch(&static_batch.places[parts]);
                    }
                };
                let (buffers, runs) = (&mut self.buffers, &mut self.runs);
                static_batch.octree.items_in(
                    cell,
                    &test.volume,
                    context.simd,
                    buffers,
                    runs,
                    prefetch_cell,
                );
                for (run, _) in runs.iter().filter(|(_, inside)| !inside) {
                    writer.fetch(run.start, static_batch.records[run.start as usize]);
                }
                let is_shown = |part: u32| {
                    !hides || !shared.is_hidden(static_batch.places[part as usize] as usize)
                };
                for (mut parts, inside) in self.runs.drain(..) {
                    while !parts.is_empty() {
                        let (first, mut end) = (parts.start, parts.start + 1);
                        if !is_shown(first) {
                            parts.start = end;
                            continue;
                        }
                        let plain =
                            (inside && sees_plain).then(|| static_batch.plain[first as usize]);
                        if let Some(plain) = plain.filter(|plain| plain.batch_key != PlainPart::NOT)
                        {
                            let most = plain.end.min(parts.end);
                            let hidden = hides.then(|| (end..most).find(|part| !is_shown(*part)));
                            end = hidden.flatten().unwrap_or(most);
                            let slot = slot(number(plain.batch_key), 0);
                            let records = &static_batch.records[first as usize..end as usize];
                            set.add(VisibleParts { slot, parts: first..end, owner }, records);
                        } else {
                            set.add_if_visible(&source, first, inside, &mut number);
                        }
                        parts.start = end;
                    }
                }
            }
        }
    }
}
