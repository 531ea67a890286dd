//! The last two Scenes, extracted and paired only when a frame needs them.

use std::mem;
use std::sync::Arc;

use kineo_assets::Library;
use kineo_core::memory::vec_pool::VecPool;
use kineo_core::{Id, Launch, Scene, Warnings};

use crate::cull::static_batch::StaticBatches;
use crate::extract::flat_scene::{FlatScene, SharedUseKey};
use crate::extract::release::release;
use crate::extract::validation::Checker;
use crate::extract::{ExtractOptions, extract};
use crate::interpolate::partners::Partners;
use crate::interpolate::{ScenePairRef, SceneRef};

/// A Scene, and its arrays once they have been made.
#[derive(Default)]
pub struct StoredScene {
    pub scene: Arc<Scene>,
    /// The seconds that shaders see at this Scene.
    pub time: f64,
    flat: FlatScene,
    pub extracted: bool,
}

#[derive(Default)]
pub struct ScenePair {
    previous: StoredScene,
    pub current: StoredScene,
    /// Whether `previous` holds a Scene. The first Scene has no partners, which shows it as
    /// pairing it with itself would.
    has_previous: bool,
    partners: Partners,
}

impl ScenePair {
    pub fn new(first: Arc<Scene>) -> ScenePair {
        ScenePair {
            current: StoredScene { scene: first, ..StoredScene::default() },
            ..ScenePair::default()
        }
    }

    pub fn recycle(&mut self, pool: &mut VecPool) {
        let oldest = &mut self.previous;
        if let Some(scene) = Arc::get_mut(&mut oldest.scene) {
            let (length, nodes) = (scene.nodes.len(), mem::take(&mut scene.nodes));
            match oldest.extracted {
                true => release(nodes, &oldest.flat, pool),
                false => pool.keep_root(nodes, length),
            }
        }
        (oldest.scene, oldest.extracted) = (Arc::default(), false);
    }

    pub fn advance(&mut self, dt: f64, scene: Arc<Scene>) {
        let next = &mut self.previous;
        next.scene = scene;
        let rate = if next.scene.time_scale.is_finite() { next.scene.time_scale } else { 1.0 };
        (next.time, next.extracted) = (self.current.time + dt * f64::from(rate), false);
        mem::swap(&mut self.previous, &mut self.current);
        self.has_previous = true;
    }

    pub fn previous(&self) -> &StoredScene {
        if self.has_previous { &self.previous } else { &self.current }
    }

    /// The seconds that shaders and particles see, a fraction `alpha` through the step. It is exact
    /// at the step's end.
    pub fn time(&self, alpha: f32) -> f64 {
        self.current.time - (self.current.time - self.previous().time) * f64::from(1.0 - alpha)
    }

    pub fn pair(&self) -> ScenePairRef<'_> {
        fn side(stored: &StoredScene) -> SceneRef<'_> {
            SceneRef { tree: &stored.scene.nodes, flat: &stored.flat }
        }
        ScenePairRef::new(side(self.previous()), side(&self.current), &self.partners)
    }

    /// Extracts the current Scene, and the previous one as far as it is needed, and pairs them.
    ///
    /// A use of a Shared is left whole if both Scenes have it. Any other is extracted Node by
    /// Node, on whichever side it is, since its Nodes may have partners anywhere.
    pub fn extract(
        &mut self,
        launch: &Launch,
        static_batches: &mut StaticBatches,
        library: &Library,
        warnings: &mut Warnings,
    ) {
        let ScenePair { previous, current, has_previous, partners, .. } = self;
        let (group_capacity, light_capacity) = (launch.group_capacity(), launch.light_capacity());
        let options = ExtractOptions {
            root: "nodes",
            scope: Id::NONE,
            group_capacity,
            light_capacity,
            keeps: &|_| true,
        };
        // What is wrong in a Scene that is only interpolated from may have been fixed since, as
        // when it showed an asset that has now been unloaded.
        let mut extract_previous = |previous: &mut StoredScene,
                                    keeps: &dyn Fn(&SharedUseKey) -> bool,
                                    older: &FlatScene| {
            let discarded = &mut Warnings::default();
            let checker = Checker { library, warnings: discarded };
            extract(
                &mut previous.flat,
                &previous.scene.nodes,
                ExtractOptions { keeps, ..options },
                None,
                checker,
            );
            partners.find(older, &mut previous.flat, discarded);
            previous.extracted = true;
        };

        if *has_previous && !previous.extracted {
            // The arrays of an older Scene are still at hand, and mostly have the same ids.
            extract_previous(
                previous,
                &|key| current.flat.shared_uses.contains_key(key),
                &current.flat,
            );
        }
        let keeps =
            &|key: &SharedUseKey| !*has_previous || previous.flat.shared_uses.contains_key(key);
        let checker = Checker { library, warnings };
        extract(
            &mut current.flat,
            &current.scene.nodes,
            ExtractOptions { keeps, ..options },
            Some(static_batches),
            checker,
        );
        let still_whole = |key: &SharedUseKey| current.flat.shared_uses.get(key) == Some(&true);
        if previous.flat.shared_uses.iter().any(|(key, whole)| *whole && !still_whole(key)) {
            extract_previous(previous, &still_whole, &FlatScene::default());
        }
        partners.find(&previous.flat, &mut current.flat, warnings);
        current.extracted = true;
    }
}
