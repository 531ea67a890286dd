//! Answers a Scene's collision Queries, and moves Characters. There is no dynamics here: nothing
//! has a mass, and nothing moves but by the game's word.
//!
//! `index` finds the Colliders near a `probe`, `pieces` cuts each into `convex` pieces, and `gap`
//! measures between two of those. `queries` and `slide` are built on these alone, so both serve 2D,
//! which is the plane z = 0. `inlined` stands in for `index` where there are too many Shareds to
//! search, and `store` keeps what outlasts a Scene.
//!
//! parry gives the trees, the hulls of meshes, and the way out of a deep overlap. Distances are
//! worked out in `distance`, in 64 bits: parry's stop at a thousandth, which is too coarse to tell
//! the join of two large triangles from a step.

mod boxes;
mod convex;
mod distance;
mod faults;
mod gap;
mod index;
mod inlined;
mod joint;
mod outline;
mod pieces;
mod place;
mod probe;
mod queries;
mod slide;
mod store;
mod world;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use kineo_assets::Library;
use kineo_core::collision::results::{answer, colliders};
use kineo_core::{DebugView, Line, QueryResults, Scene, Warnings};

use crate::store::Store;
use crate::world::World;

/// Answers one Scene after another, and keeps the indexes of the Shareds and meshes that they have
/// in common.
#[derive(Default)]
pub struct Collisions {
    store: Option<Arc<Store>>,
}

impl Collisions {
    /// The answers to a Scene's Queries. Its Nodes are not looked at until something is asked.
    pub fn answer(&mut self, scene: Arc<Scene>, library: &Library) -> QueryResults {
        let store = match self.store.take() {
            Some(store) if store.revision == library.revision() => store,
            older => Arc::new(Store::new(library, older.as_deref())),
        };
        store.sweep();
        self.store = Some(store.clone());
        answer(colliders(Arc::new(World::new(scene.clone(), store))), &scene.queries)
    }

    /// The lines of `DebugView::Colliders`, if the Scene that was last answered asks for them.
    pub fn outlines(&self, scene: Arc<Scene>) -> Vec<Line> {
        let store = self.store.clone().filter(|_| scene.debug.contains(&DebugView::Colliders));
        let camera = scene.camera;
        store.map_or(Vec::new(), |store| outline::outlines(&World::new(scene, store), &camera))
    }

    /// A measure of work: the Shareds searched by questions that had to search more than a few,
    /// since the Library last changed.
    pub fn shareds_searched(&self) -> usize {
        self.store.as_ref().map_or(0, |store| store.searched.load(Ordering::Relaxed))
    }

    /// Warns of the faults that asking has brought to light since the last call.
    pub fn warn(&self, library: &Library, warnings: &mut Warnings) {
        self.store.iter().for_each(|store| store.faults.tell(library, warnings));
    }
}
