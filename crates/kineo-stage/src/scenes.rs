//! The last two Scenes, taken in and paired only when a frame needs them.

use std::mem;
use std::sync::Arc;

use kineo_assets::Library;
use kineo_core::spare::{Spares, lend};
use kineo_core::{Id, Launch, Scene, Warnings};

use crate::faults::Checker;
use crate::flat::{Flat, UseKey};
use crate::index::Indexes;
use crate::intake::{Rules, take_in};
use crate::partners::Partners;
use crate::release::release;
use crate::world::{Pair, Side};

/// A Scene, and its arrays once they have been made.
#[derive(Default)]
pub struct Held {
    pub scene: Arc<Scene>,
    /// The seconds that shaders see at this Scene.
    pub time: f64,
    flat: Flat,
    pub taken_in: bool,
}

#[derive(Default)]
pub struct Scenes {
    previous: Held,
    pub current: Held,
    /// Whether `previous` holds a Scene. The first Scene has no partners, which shows it as
    /// pairing it with itself would.
    two: bool,
    partners: Partners,
    spares: Spares,
}

impl Scenes {
    pub fn new(first: Scene) -> Scenes {
        Scenes { current: Held { scene: Arc::new(first), ..Held::default() }, ..Scenes::default() }
    }

    /// The oldest Scene is dropped before `view` is called, so that the new one takes over its
    /// memory.
    pub fn advance(&mut self, dt: f64, view: impl FnOnce() -> Scene) {
        let next = &mut self.previous;
        if let Some(scene) = Arc::get_mut(&mut next.scene).filter(|_| next.taken_in) {
            release(mem::take(&mut scene.nodes), &next.flat, &mut self.spares);
        }
        next.scene = Arc::default();
        next.scene = Arc::new(lend(&mut self.spares, view));
        let rate = if next.scene.time_scale.is_finite() { next.scene.time_scale } else { 1.0 };
        (next.time, next.taken_in) = (self.current.time + dt * f64::from(rate), false);
        mem::swap(&mut self.previous, &mut self.current);
        self.two = true;
    }

    pub fn previous(&self) -> &Held {
        if self.two { &self.previous } else { &self.current }
    }

    /// The seconds that shaders and particles see, a fraction `alpha` through the step. It is exact
    /// at the step's end.
    pub fn time(&self, alpha: f32) -> f64 {
        self.current.time - (self.current.time - self.previous().time) * f64::from(1.0 - alpha)
    }

    pub fn pair(&self) -> Pair<'_> {
        fn side(held: &Held) -> Side<'_> {
            Side { tree: &held.scene.nodes, flat: &held.flat }
        }
        Pair::new(side(self.previous()), side(&self.current), &self.partners)
    }

    /// Takes in the current Scene, and the previous one as far as it is needed, and pairs them.
    ///
    /// A use of a Shared is left whole if both Scenes have it. Any other is taken in Node by
    /// Node, on whichever side it is, since its Nodes may have partners anywhere.
    pub fn take_in(
        &mut self,
        launch: &Launch,
        indexes: &mut Indexes,
        library: &Library,
        warnings: &mut Warnings,
    ) {
        let Scenes { previous, current, two, partners, .. } = self;
        let (group_capacity, light_capacity) = (launch.group_capacity(), launch.light_capacity());
        let rules = Rules {
            root: "nodes",
            scope: Id::NONE,
            group_capacity,
            light_capacity,
            keeps: &|_| true,
        };
        // What is wrong in a Scene that is only interpolated from may have been mended since, as
        // when it showed an asset that has now been unloaded.
        let mut take_in_previous =
            |previous: &mut Held, keeps: &dyn Fn(&UseKey) -> bool, older: &Flat| {
                let unheard = &mut Warnings::default();
                let checker = Checker { library, warnings: unheard };
                take_in(
                    &mut previous.flat,
                    &previous.scene.nodes,
                    Rules { keeps, ..rules },
                    None,
                    checker,
                );
                partners.find(older, &mut previous.flat, unheard);
                previous.taken_in = true;
            };

        if *two && !previous.taken_in {
            // The arrays of an older Scene are still at hand, and mostly have the same ids.
            take_in_previous(previous, &|key| current.flat.met.contains_key(key), &current.flat);
        }
        let keeps = &|key: &UseKey| !*two || previous.flat.met.contains_key(key);
        let checker = Checker { library, warnings };
        take_in(
            &mut current.flat,
            &current.scene.nodes,
            Rules { keeps, ..rules },
            Some(indexes),
            checker,
        );
        let still_whole = |key: &UseKey| current.flat.met.get(key) == Some(&true);
        if previous.flat.met.iter().any(|(key, whole)| *whole && !still_whole(key)) {
            take_in_previous(previous, &still_whole, &Flat::default());
        }
        partners.find(&previous.flat, &mut current.flat, warnings);
        current.taken_in = true;
    }
}
