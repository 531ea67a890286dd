//! A village that is a scene file: find the orchard's key, and fill the chest for the supper.
//!
//! The Model is little more than a Graph, which `assets/village.scene` and its prefabs fill. All
//! the rules are in its behaviours, so saving the Graph saves the whole world.

mod door;
mod hero;
mod hud;
mod motion;
mod notice;
mod store;
mod villager;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

pub use crate::door::Door;
pub use crate::hero::Hero;
pub use crate::notice::Notice;
use crate::notice::say;
pub use crate::store::{Item, Store};
pub use crate::villager::Villager;

kineo::reloadable!(Village);

const SCENE: &str = "village.scene";
const SLOT: &str = "world";
const HAZE: Color = Color::rgb(0.72, 0.8, 0.86);

/// The Model.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Village {
    /// Everything.
    pub world: Graph,
}

impl Village {
    /// The chest that is to be filled.
    pub fn chest(&self) -> Option<&Store> {
        self.world.behaviour(self.world.node("chest")?)
    }

    fn save_and_restore(&mut self, input: &Input) -> Option<Command> {
        if let Some(saved) = input.saved(SLOT) {
            say(&mut self.world, saved.map_or_else(ToString::to_string, |()| "Saved.".into()));
        }
        match input.restored(SLOT).map(|slot| (slot.is_empty(), slot.read())) {
            Some((_, Ok(world))) => {
                self.world = world;
                say(&mut self.world, "Restored.");
            }
            Some((true, _)) => say(&mut self.world, "Nothing is saved yet."),
            Some((_, Err(error))) => say(&mut self.world, error),
            None => {}
        }
        let save = input.pressed(Key::F5).then(|| Command::save(SLOT, 1, &self.world));
        save.or_else(|| input.pressed(Key::F9).then(|| Command::restore(SLOT)))
    }
}

impl Game for Village {
    const SAVE_FOLDER: Option<&str> = Some("village");

    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("Village")
    }

    /// The scene file brings its prefabs, models and sounds with it.
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Village::default(), vec![Command::load("village", [SCENE])])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        // A model or a sound that is edited during play needs no new world.
        if manifest.is_reload() && !manifest.changed().any(|name| name.ends_with(".scene")) {
            return;
        }
        self.world = Graph::from_manifest(manifest, SCENE).unwrap_or_else(|error| {
            let notice = Notice { words: error.to_string(), seconds: f32::MAX };
            Graph::from_root(0, Entity::default().with(notice))
        });
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        let mut commands = self.world.step(input, results, dt);
        commands.extend(self.save_and_restore(input));
        commands.extend(input.pressed(Key::Escape).then_some(Command::Quit));
        commands
    }

    fn audit(&self, audit: &mut Audit) {
        let fits = self.world.all().all(|(_, it): (_, &Store)| it.used <= it.room);
        audit.invariant("no store holds more than fits", fits);
        audit.goal("the chest is full", self.chest().is_some_and(Store::is_full));
    }

    fn view(&self) -> Scene {
        let sky = Sky::gradient(Color::rgb(0.35, 0.55, 1.0), HAZE, Color::rgb(0.4, 0.45, 0.3));
        let mut scene = Scene::new(self.world.cameras().pop().unwrap_or_default())
            .with_sky(sky.with_light(0.55))
            .with_fog(Fog::linear(HAZE, 30.0, 120.0))
            .with_quality(Quality::default().with_shadow_distance(45.0))
            .with_all(self.world.nodes());
        scene.ui = hud::panels(self);
        scene
    }
}
