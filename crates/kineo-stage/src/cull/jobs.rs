//! Cuts the work of finding what the views see into jobs, and has threads do them.

use kineo_core::Bounds;
use kineo_core::math::bounds::placed_box;
use kineo_platform::jobs::parallel::{self, Queue};

use crate::cull::chunk::{Chunk, FrameContext};
use crate::cull::custom_nodes::CustomNodes;
use crate::cull::octree_search::{OctreeSearch, partition};
use crate::cull::view_test::ViewTest;
use crate::cull::visible_set::CullOutput;
use crate::cull::volume::pose_matrix;
use crate::extract::flat_scene::{FlatScene, Shown};
use crate::lights::depth_range::DepthRange;
use crate::views::lens::Lens;

/// The most Draws in a chunk. Its arrays then fit a core's own cache.
const CHUNK: usize = 4096;

/// The jobs that find what the views see.
#[derive(Default)]
pub struct Jobs {
    chunks: Vec<Chunk>,
    searches: Vec<OctreeSearch>,
    pub customs: CustomNodes,
    /// Those that are meshes or trails.
    pub particles: CullOutput,
}

impl Jobs {
    /// Gives each its share of a new Scene.
    pub fn partition(&mut self, flat: &FlatScene) {
        let own = (None, flat.draws.len(), chunk_length(flat.draws.len(), flat.animated));
        let copies = flat.instances.iter().enumerate().filter_map(|(index, it)| {
            let Shown::Draw { animated, .. } = it.shown else { return None };
            Some((Some(index), it.count, chunk_length(it.count, it.count * usize::from(animated))))
        });
        let mut taken = 0;
        for (instances, count, length) in [own].into_iter().chain(copies) {
            for first in (0..count).step_by(length) {
                self.chunks.resize_with(self.chunks.len().max(taken + 1), Chunk::default);
                self.chunks[taken].take(instances, first..count.min(first + length));
                taken += 1;
            }
        }
        self.chunks.truncate(taken);
        partition(&flat.uses, &mut self.searches);
    }

    pub fn outputs(&self) -> impl Iterator<Item = &CullOutput> + Clone {
        let searches = self.searches.iter().map(|search| &search.output);
        searches
            .chain(self.chunks.iter().map(|chunk| &chunk.output))
            .chain([&self.customs.output, &self.particles])
    }

    pub fn outputs_mut(&mut self) -> impl Iterator<Item = &mut CullOutput> {
        let searches = self.searches.iter_mut().map(|search| &mut search.output);
        searches
            .chain(self.chunks.iter_mut().map(|chunk| &mut chunk.output))
            .chain([&mut self.customs.output, &mut self.particles])
    }

    /// Finds the Draws that each view from `first` on sees. The earlier views have been done.
    pub fn find(&mut self, context: &FrameContext, tests: &[ViewTest], first: usize) {
        let count = self.searches.len() + self.chunks.len();
        let chunks = Queue::new(self.chunks.iter_mut());
        let searches = Queue::new(self.searches.iter_mut());
        let work = || {
            chunks.drain(|chunk| chunk.find(context, tests, first));
            searches.drain(|search| search.find(context, tests, first));
        };
        parallel::together(count, work, work);
    }

    /// The depths between which an orthographic view sees anything, once [`Jobs::find`] has done
    /// it. `None` if a Custom node has no bounds to tell by.
    pub fn depths(&self, context: &FrameContext, view: usize, lens: &Lens) -> Option<(f32, f32)> {
        let mut depths = DepthRange::new(lens);
        for placed in &self.customs.placed {
            let bounds = placed.bounds?;
            depths.add(&pose_matrix(placed.pose), bounds.center(), bounds.size() * 0.5);
        }
        let searches = self.searches.iter().map(|search| &search.output);
        for output in searches.chain(self.chunks.iter().map(|chunk| &chunk.output)) {
            output
                .boxes(view, context)
                .for_each(|(matrix, center, half)| depths.add(&matrix, center, half));
        }
        Some(depths.range())
    }

    /// A box around all that is drawn.
    pub fn bounds(&mut self, context: &FrameContext) -> Option<Bounds> {
        parallel::each(self.chunks.iter_mut(), |chunk| chunk.bound(context));
        let uses = context.pair.current.flat.uses.iter().filter_map(|used| {
            Some(placed_box(
                &pose_matrix(context.poses[used.list as usize]),
                used.static_batch.octree.cells.first()?.bounds,
            ))
        });
        let chunks = self.chunks.iter().filter_map(|chunk| chunk.bounds(context));
        let all = chunks.chain(uses).chain(self.customs.bounds()).reduce(Bounds::union)?;
        let most = glam::Vec3::splat(1e15);
        Some(Bounds { min: all.min.max(-most).min(most), max: all.max.min(most).max(-most) })
    }
}

/// Posing a character costs as much as hundreds of plain Draws, so a crowd gets short chunks.
fn chunk_length(draws: usize, animated: usize) -> usize {
    (draws * 32 / animated.max(1)).clamp(32, CHUNK)
}
