//! Cuts the work of finding what the views see into jobs, and has threads do them.

use kineo_core::math::bounds::placed_box;
use kineo_core::{Bounds, Pose};
use kineo_platform::jobs::parallel::{self, Queue};

use crate::cull::chunk::{Chunk, FrameContext};
use crate::cull::custom_nodes::CustomNodes;
use crate::cull::octree_search::{OctreeSearch, partition};
use crate::cull::view_test::ViewTest;
use crate::cull::visible_set::{CullOutput, Owners};
use crate::cull::volume::pose_matrix;
use crate::extract::flat_scene::FlatScene;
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
        let length = chunk_length(flat);
        self.chunks.resize_with(flat.draws.len().div_ceil(length), Chunk::default);
        for (index, chunk) in self.chunks.iter_mut().enumerate() {
            chunk.take(index * length, length);
        }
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
            for seen in output.sets[view].all() {
                let (writer, pose) = if output.owners == Owners::Uses {
                    let used = &context.pair.current.flat.uses[seen.owner as usize];
                    (&used.static_batch.writer, context.poses[used.list as usize])
                } else {
                    (&output.writer, Pose::IDENTITY)
                };
                let outer = (pose != Pose::IDENTITY).then(|| pose_matrix(pose));
                for part in &writer.parts[seen.parts.start as usize..seen.parts.end as usize] {
                    let own = writer.matrix(part.record);
                    depths.add(&outer.map_or(own, |outer| outer * own), part.center, part.half);
                }
            }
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
fn chunk_length(flat: &FlatScene) -> usize {
    (flat.draws.len() * 32 / flat.animated.max(1)).clamp(32, CHUNK)
}
