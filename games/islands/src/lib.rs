//! A platformer in which a fox crosses floating islands to light a lighthouse.
//!
//! [`World`] has the rules, and tells what happened in each step as [`Event`]s, which `feedback`
//! turns into sound, rumble and particles. `menus` decides whether the World runs.

mod assets;
mod camera;
mod controls;
mod enemy;
mod feedback;
mod hero;
mod level;
mod menus;
mod options;
mod progress;
mod shuttle;
mod view;
mod world;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

pub use crate::camera::{Follow, RADIANS_PER_COUNT};
pub use crate::controls::{Action, Wish};
pub use crate::enemy::{Enemy, Species};
use crate::feedback::Feedback;
pub use crate::hero::Hero;
pub use crate::level::{Checkpoint, Level};
pub use crate::menus::Screen;
pub use crate::options::{Detail, Options};
pub use crate::progress::Progress;
pub use crate::shuttle::Shuttle;
pub use crate::world::{Event, World};

kineo::reloadable!(Islands);

/// Steps a second.
pub const STEP_HZ: u32 = 120;

/// The Model.
#[derive(Clone, Serialize, Deserialize)]
pub struct Islands {
    /// Whether the fox has reached the star.
    pub won: bool,
    /// Which menu is up, if any.
    pub screen: Screen,
    /// What the player has chosen.
    pub options: Options,
    /// What Continue goes back to.
    pub saved: Option<Progress>,
    /// A fault to tell the player of, such as a failed save.
    pub trouble: Option<String>,
    /// All that changes in play.
    pub world: World,
    /// All that does not.
    pub level: Level,

    /// Whether the options have changed since they were saved.
    options_changed: bool,
    feedback: Feedback,
    /// The slot of the pad in use, or none if the keyboard was touched last.
    pad: Option<usize>,
    /// `view` needs it, to fit the menus.
    window: Vec2,
    #[serde(skip)]
    button_names: ButtonNames,
    focused: bool,
    software_rendering: bool,
}

impl Game for Islands {
    const SAVE_FOLDER: Option<&str> = Some("islands");

    fn launch(config: &Config) -> Launch {
        let fullscreen = Options::read(config.saves()).0.fullscreen;
        Launch::default().with_title("Islands").with_step_hz(STEP_HZ).with_fullscreen(fullscreen)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (options, options_trouble) = Options::read(config.saves());
        let (saved, trouble) = Progress::read(config.saves());
        let islands = Islands {
            won: false,
            screen: Screen::Title,
            options,
            saved,
            trouble: trouble.or(options_trouble),
            world: World::default(),
            level: Level::default(),

            options_changed: false,
            feedback: Feedback::default(),
            pad: None,
            window: Input::default().window_size(),
            button_names: ButtonNames::default(),
            focused: true,
            // The first frame may come before the first Input, and at High it takes a CPU seconds.
            software_rendering: true,
        };
        (islands, vec![assets::load()])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.level = Level::read(manifest);
        if self.is_on_title() {
            self.world = World::for_title(&self.level);
        } else if manifest.changed().any(|name| name.ends_with(".glb")) {
            // The fox stays where it is in the edited level.
            let World { hero, camera, progress, .. } = std::mem::take(&mut self.world);
            self.world = World { hero, camera, ..World::new(&self.level, progress) };
        }
        if let Some(error) = manifest.errors().next() {
            self.trouble = Some(error.to_string());
        }
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.button_names = input.button_names();
        (self.window, self.software_rendering) = (input.window_size(), input.software_rendering());
        self.pad = controls::pad_in_use(input, self.pad);
        self.note_failed_saves(input);
        // A button that closes a menu must not also make the fox jump.
        let wish = match self.screen {
            Screen::Playing => Wish::read(input, &self.options, dt),
            _ => Wish::default(),
        };
        let mut commands = self.work_menus(input);
        if self.is_on_title() {
            self.world.pose_for_title(results.colliders(), dt);
        } else if !self.is_paused() {
            self.feedback.age(dt);
            for event in self.world.step(&self.level, wish, results.colliders(), dt) {
                commands
                    .extend(self.feedback.react(event, self.pad.filter(|_| self.options.rumble)));
                self.won |= matches!(event, Event::Won(_));
                if matches!(event, Event::Checkpoint(_) | Event::Won(_)) {
                    commands.push(self.save());
                }
            }
        }
        if input.closing() && !self.is_on_title() {
            commands.push(self.save());
        }
        commands
    }

    fn audit(&self, audit: &mut Audit) {
        audit.goal("won", self.won);
    }

    fn view(&self) -> Scene {
        view::scene(self)
    }
}
