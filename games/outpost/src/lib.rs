//! A first-person game: get past the sentries, and shut down the reactor.
//!
//! [`Outpost`] leads from screen to screen. A [`Mission`] is one try at the [`Level`], and `picture`
//! shows it.

mod controls;
mod level;
mod menu;
mod mission;
mod picture;
mod player;
mod sentry;
mod traces;
mod weapons;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::controls::Action;
pub use crate::level::Level;
pub use crate::menu::Options;
pub use crate::mission::Mission;
pub use crate::player::Player;
pub use crate::sentry::Sentry;

kineo::reloadable!(Outpost);

/// What the player is looking at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Screen {
    /// The main menu.
    #[default]
    Title,
    /// The mission.
    Playing,
    /// The pause menu.
    Paused,
    /// How the mission ended.
    End,
}

/// The Model.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outpost {
    /// Whether the reactor has been shut down.
    pub won: bool,
    /// What the player is looking at.
    pub screen: Screen,
    /// What stands still, and where the rest starts.
    pub level: Level,
    /// What moves.
    pub mission: Mission,
    /// The player's settings.
    pub options: Options,
    /// What went wrong with an asset or a save, to tell the player.
    pub trouble: Option<String>,
    actions: Actions<Action>,
    button_names: ButtonNames,
    software_rendering: bool,
}

impl Game for Outpost {
    const SAVE_FOLDER: Option<&str> = Some("outpost");

    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("Outpost")
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (options, error) = config.saves().slot(Options::SLOT).recover();
        let game = Outpost {
            options: options.unwrap_or_default(),
            trouble: error.map(|error| error.to_string()),
            actions: controls::actions(),
            ..Outpost::default()
        };
        (game, vec![Command::load("all", config.assets().iter().filter(|it| *it != "icon.png"))])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.trouble = manifest.errors().next().map(ToString::to_string).or(self.trouble.take());
        self.level = Level::new(manifest);
        if !manifest.is_reload() {
            self.mission = Mission::new(&self.level);
        }
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.button_names = input.button_names();
        self.software_rendering = input.software_rendering();
        if let Some(Err(error)) = input.saved(Options::SLOT) {
            self.trouble = Some(error.to_string());
        }
        if self.screen != Screen::Playing {
            return self.choose(input);
        }
        let wish = self.wish(input, dt);
        let sounds = self.mission.step(&self.level, &wish, results, dt);
        self.won = self.mission.is_shut_down;
        if self.won || self.mission.player.health <= 0.0 {
            self.screen = Screen::End;
        } else if self.actions.pressed(input, Action::Pause) || !input.focused() {
            self.screen = Screen::Paused;
        }
        sounds.into_iter().map(Command::from).collect()
    }

    fn audit(&self, audit: &mut Audit) {
        audit.goal("won", self.won);
    }

    fn view(&self) -> Scene {
        match self.screen {
            Screen::Playing => self
                .picture()
                .with_cursor(Cursor::Locked)
                .with_ui(self.hud())
                .with_ui(controls::touch_controls()),
            _ => self.picture().with_ui(self.menu()),
        }
    }
}

fn sound(name: &str) -> Sound {
    Sound::named(&format!("sounds/{name}.flac"))
}
