//! Cuts the work of finding what the views see into jobs, and has threads do them.

use kineo_core::Bounds;
use kineo_core::bounds::placed_box;

use crate::chunk::{Chunk, Moment};
use crate::crew::{self, Queue};
use crate::customs::Customs;
use crate::flat::Flat;
use crate::search::{Search, share_out};
use crate::set::Found;
use crate::view::Test;
use crate::volume::pose_matrix;

/// The most Draws in a chunk. Its arrays then fit a core's own cache.
const CHUNK: usize = 4096;

/// The jobs that find what the views see.
#[derive(Default)]
pub struct Jobs {
    chunks: Vec<Chunk>,
    searches: Vec<Search>,
    pub customs: Customs,
}

impl Jobs {
    /// Gives each its share of a new Scene.
    pub fn share_out(&mut self, flat: &Flat) {
        let length = chunk_length(flat);
        self.chunks.resize_with(flat.draws.len().div_ceil(length), Chunk::default);
        for (index, chunk) in self.chunks.iter_mut().enumerate() {
            chunk.take(index * length, length);
        }
        share_out(&flat.uses, &mut self.searches);
    }

    pub fn found(&self) -> impl Iterator<Item = &Found> + Clone {
        let searches = self.searches.iter().map(|search| &search.found);
        searches.chain(self.chunks.iter().map(|chunk| &chunk.found)).chain([&self.customs.found])
    }

    pub fn found_mut(&mut self) -> impl Iterator<Item = &mut Found> {
        let searches = self.searches.iter_mut().map(|search| &mut search.found);
        searches
            .chain(self.chunks.iter_mut().map(|chunk| &mut chunk.found))
            .chain([&mut self.customs.found])
    }

    pub fn find(&mut self, moment: &Moment, tests: &[Test]) {
        let count = self.searches.len() + self.chunks.len();
        let chunks = Queue::new(self.chunks.iter_mut());
        let searches = Queue::new(self.searches.iter_mut());
        let work = || {
            chunks.drain(|chunk| chunk.find(moment, tests));
            searches.drain(|search| search.find(moment, tests));
        };
        crew::together(count, work, work);
    }

    /// A box around all that is drawn.
    pub fn bounds(&mut self, moment: &Moment) -> Option<Bounds> {
        crew::each(self.chunks.iter_mut(), |chunk| chunk.bound(moment));
        let uses = moment.pair.current.flat.uses.iter().filter_map(|used| {
            Some(placed_box(
                &pose_matrix(moment.poses[used.list as usize]),
                used.index.octree.cells.first()?.bounds,
            ))
        });
        let chunks = self.chunks.iter().filter_map(|chunk| chunk.bounds(moment));
        let all = chunks.chain(uses).chain(self.customs.bounds()).reduce(Bounds::union)?;
        let most = glam::Vec3::splat(1e15);
        Some(Bounds { min: all.min.max(-most).min(most), max: all.max.min(most).max(-most) })
    }
}

/// Posing a character costs as much as hundreds of plain Draws, so a crowd gets short chunks.
fn chunk_length(flat: &Flat) -> usize {
    (flat.draws.len() * 32 / flat.animated.max(1)).clamp(32, CHUNK)
}
