//! Answers a Scene's collision Queries, and moves Characters. There is no dynamics here: nothing
//! has a mass, and nothing moves but by the game's word.
//!
//! The `broad_phase` finds the Colliders near a place, `shapes` cuts each into convex pieces, and
//! the `narrow_phase` measures between two pieces. `queries` and `character` are built on these
//! alone, so both serve 2D, which is the plane z = 0. A `world` is one Scene's Colliders;
//! `survey` lists their geometry, and `obstacles` lists them for rigid bodies.
//!
//! parry gives the trees, the hulls of meshes, and the way out of a deep overlap. Distances are
//! our own, in 64 bits: parry's stop at a thousandth, which is too coarse to tell the join of two
//! large triangles from a step.

mod broad_phase;
mod character;
mod debug_lines;
mod joint;
mod narrow_phase;
mod obstacles;
mod queries;
mod shapes;
mod survey;
mod validation;
mod world;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use kineo_assets::Library;
use kineo_core::collision::results::{answer, colliders};
use kineo_core::{DebugView, Line, QueryResults, Scene, Warnings};

use crate::broad_phase::cache::Cache;
use crate::world::World;

/// Answers one Scene after another, and keeps the indexes of the Shareds and meshes that they have
/// in common.
#[derive(Default)]
pub struct Collisions {
    cache: Option<Arc<Cache>>,
}

impl Collisions {
    /// The answers to a Scene's Queries. Its Nodes are not looked at until something is asked.
    pub fn answer(&mut self, scene: Arc<Scene>, library: &Library) -> QueryResults {
        let cache = match self.cache.take() {
            Some(cache) if cache.revision == library.revision() => cache,
            older => Arc::new(Cache::new(library, older.as_deref())),
        };
        cache.sweep();
        self.cache = Some(cache.clone());
        answer(colliders(Arc::new(World::new(scene.clone(), cache))), &scene.queries)
    }

    /// Takes the indexes that another has made of the same meshes.
    pub fn adopt(&self, other: &Collisions) {
        self.cache.iter().zip(&other.cache).for_each(|(own, other)| own.adopt(other));
    }

    /// The lines of `DebugView::Colliders`, if the Scene that was last answered asks for them.
    pub fn outlines(&self, scene: Arc<Scene>) -> Vec<Line> {
        let cache = self.cache.clone().filter(|_| scene.debug.contains(&DebugView::Colliders));
        let camera = scene.camera;
        cache.map_or(Vec::new(), |cache| debug_lines::outlines(&World::new(scene, cache), &camera))
    }

    /// A measure of work: the Shareds searched by questions that had to search more than a few,
    /// since the Library last changed.
    pub fn shareds_searched(&self) -> usize {
        self.cache.as_ref().map_or(0, |cache| cache.searched.load(Ordering::Relaxed))
    }

    /// Warns of the faults that asking has brought to light since the last call.
    pub fn warn(&self, library: &Library, warnings: &mut Warnings) {
        self.cache.iter().for_each(|cache| cache.faults.tell(library, warnings));
    }
}
