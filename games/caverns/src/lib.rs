//! A pixel-art platformer in three torch-lit caves.
//!
//! [`Caverns`] leads from the title through the levels to the end. A [`Cave`] is one level in
//! play, built from a Tiled map; `picture` and `hud` show it.

mod art;
mod cave;
mod controls;
mod effects;
mod enemy;
mod follow;
mod hero;
mod hud;
mod menu;
mod picture;
mod props;
mod record;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

pub use crate::cave::Cave;
use crate::controls::{Action, Intent};
use crate::effects::Event;
pub use crate::enemy::{Enemy, Species};
pub use crate::hero::Hero;
pub use crate::record::Record;

kineo::reloadable!(Caverns);

/// The levels, in order.
pub const MAPS: [&str; 3] = ["maps/moss.tmx", "maps/crystal.tmx", "maps/ember.tmx"];

/// The Pack of the level in play.
const LEVEL: &str = "level";

/// What the player is looking at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Screen {
    /// The main menu, over the first cave.
    #[default]
    Title,
    /// A cave.
    Playing,
    /// The pause menu.
    Paused,
    /// The time of a finished run.
    End,
}

/// The Model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caverns {
    /// Whether this run has reached the last door.
    pub won: bool,
    /// What the player is looking at.
    pub screen: Screen,
    /// The place of the cave in [`MAPS`].
    pub level: usize,
    /// The seconds played in this run.
    pub time: f32,
    /// The gems found in the caves that are finished, and how many those had.
    pub gems: (u32, u32),
    /// What is saved.
    pub record: Record,
    /// What went wrong with a map or the save, to tell the player.
    pub trouble: Option<String>,
    /// The level in play.
    pub cave: Cave,
    actions: Actions<Action>,
    /// `view` needs it, to size the menus.
    window: Vec2,
}

impl Caverns {
    fn enter(&mut self, level: usize) -> Vec<Command> {
        self.level = level;
        vec![Command::unload(LEVEL), Command::load(LEVEL, [MAPS[level]])]
    }

    fn restart(&mut self, screen: Screen) -> Vec<Command> {
        (self.screen, self.won, self.time, self.gems) = (screen, false, 0.0, (0, 0));
        self.enter(0)
    }

    fn play(&mut self, input: &Input, colliders: &Colliders, dt: f32) -> Vec<Command> {
        if self.actions.pressed(input, Action::Pause) || !input.focused() {
            self.screen = Screen::Paused;
            return Vec::new();
        }
        self.time += dt;
        let events = self.cave.step(Intent::of(&self.actions, input), input, colliders, dt);
        let mut commands: Vec<Command> = events.iter().flat_map(Event::commands).collect();
        if self.cave.is_finished() {
            commands.extend(self.go_on());
        }
        commands
    }

    fn go_on(&mut self) -> Vec<Command> {
        let (found, all) = self.cave.gems();
        self.gems = (self.gems.0 + found, self.gems.1 + all);
        if self.level + 1 < MAPS.len() {
            return self.enter(self.level + 1);
        }
        (self.won, self.screen) = (true, Screen::End);
        self.record.best = Some(self.record.best.map_or(self.time, |best| best.min(self.time)));
        vec![Command::play(art::WIN), self.record.save()]
    }
}

impl Game for Caverns {
    const SAVE_FOLDER: Option<&str> = Some("caverns");

    fn launch(config: &Config) -> Launch {
        let fullscreen = Record::restore(config).0.fullscreen;
        Launch::default().with_title("Caverns").with_msaa(1).with_fullscreen(fullscreen)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (record, trouble) = Record::restore(config);
        let (actions, window) = (controls::actions(), Input::default().window_size());
        let shared = config.assets().iter().filter(|name| !name.starts_with("maps/"));
        // With every map decoded ahead, no frame has to wait for the next cave.
        let maps = Command::preload("maps", MAPS);
        let loads = vec![Command::load("shared", shared), Command::load(LEVEL, [MAPS[0]]), maps];
        (Caverns { record, trouble, actions, window, ..Caverns::default() }, loads)
    }

    fn loaded(&mut self, pack: &str, manifest: &Manifest) {
        if let Some(error) = manifest.errors().next() {
            self.trouble = Some(error.to_string());
        }
        if pack == LEVEL {
            match manifest.tiled_map(MAPS[self.level]) {
                Some(map) if manifest.is_reload() => self.cave.rebuild(map),
                Some(map) => self.cave = Cave::new(map),
                None => (self.cave, self.screen) = (Cave::default(), Screen::Title),
            }
        }
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.window = input.window_size();
        if let Some(Err(error)) = input.saved(record::SLOT) {
            self.trouble = Some(error.to_string());
        }
        match self.screen {
            Screen::Playing => self.play(input, results.colliders(), dt),
            Screen::Paused => self.choose(input),
            Screen::Title | Screen::End => {
                self.cave.idle(input, dt);
                self.choose(input)
            }
        }
    }

    fn audit(&self, audit: &mut Audit) {
        audit.goal("won", self.won);
    }

    fn view(&self) -> Scene {
        let playing = self.screen == Screen::Playing;
        let music = Speaker::new(Id::new("music", 0), art::MUSIC).with_gain(self.record.music);
        picture::scene(&self.cave)
            .with_all(self.cave.colliders())
            .with_all(playing.then(|| hud::group(self)))
            .with(music)
            .with_ui(self.menu())
            .with_ui(playing.then(controls::for_touch))
            .with_time_scale(if self.screen == Screen::Paused { 0.0 } else { 1.0 })
            .with_cursor(if playing { Cursor::Hidden } else { Cursor::Free })
            .with_window(WindowSettings::default().with_fullscreen(self.record.fullscreen))
    }
}
