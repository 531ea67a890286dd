//! A top-down action RPG: a rabbit takes its warren back from the rats.
//!
//! [`Warren`] leads from screen to screen, and `play` has the rules. A [`Room`] is a level of the
//! LDtk project in play, and a [`Quest`] is what is saved.

mod art;
mod bag;
mod controls;
mod hero;
mod horde;
mod menu;
mod picture;
mod play;
mod room;
mod saves;
mod talk;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

pub use crate::art::Art;
pub use crate::bag::{Bag, Item};
use crate::controls::Action;
pub use crate::hero::Hero;
pub use crate::horde::Horde;
pub use crate::room::Room;
pub use crate::saves::{Options, Quest};
pub use crate::talk::Talk;

kineo::reloadable!(Warren);

/// What the player is looking at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Screen {
    /// The main menu.
    #[default]
    Title,
    /// A room.
    Playing,
    /// The bag.
    Bag,
    /// The pause menu.
    Paused,
    /// The last words.
    End,
}

/// The Model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Warren {
    /// Whether the Sun Carrot is home.
    pub won: bool,
    /// What the player is looking at.
    pub screen: Screen,
    /// How far the player has come.
    pub quest: Quest,
    /// The player's settings.
    pub options: Options,
    /// The player's rabbit.
    pub hero: Hero,
    /// The room that it is in.
    pub room: Room,
    /// What is being said. The world waits meanwhile.
    pub talk: Option<Talk>,
    /// What went wrong with an asset or a save, to tell the player.
    pub trouble: Option<String>,
    /// What was loaded.
    pub art: Art,
    camera: FollowCamera2d,
    actions: Actions<Action>,
    button_names: ButtonNames,
}

impl Game for Warren {
    const SAVE_FOLDER: Option<&str> = Some("warren");

    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("Warren").with_msaa(1)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let lens = Camera2d::default().with_view_size(vec2(320.0, 180.0)).with_pixel_art(true);
        let camera = FollowCamera2d::new(lens).with_dead_zone(vec2(24.0, 16.0));
        let mut game = Warren { camera, actions: controls::actions(), ..Warren::default() };
        game.restore(config.saves());
        (game, vec![art::load(config)])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.art = Art::new(manifest);
        self.trouble = manifest.errors().next().map(ToString::to_string).or(self.trouble.take());
        self.wake_at(manifest.is_reload().then_some(self.hero.body.pos));
    }

    fn step(&mut self, input: &Input, results: &QueryResults, dt: f32) -> Vec<Command> {
        self.button_names = input.button_names();
        self.art.words.set_language(self.options.language.as_deref().unwrap_or(input.language()));
        if let Some(Err(error)) = input.saved(saves::QUEST).or(input.saved(saves::OPTIONS)) {
            self.trouble = Some(error.to_string());
        }
        let before = (self.quest.clone(), self.options.clone());
        let mut commands = match self.screen {
            Screen::Playing => self.play(input, results.colliders(), dt),
            Screen::Bag => self.rummage(input),
            Screen::Title | Screen::Paused | Screen::End => self.choose(input),
        };
        commands.extend((self.quest != before.0).then(|| self.quest.save()));
        commands.extend((self.options != before.1).then(|| self.options.save()));
        self.room.flicker(dt);
        self.camera.set_bounds(self.room.map.bounds());
        self.camera.follow(self.hero.body.pos, input, dt);
        commands
    }

    fn audit(&self, audit: &mut Audit) {
        audit.goal("won", self.won);
    }

    fn view(&self) -> Scene {
        let is_playing = self.screen == Screen::Playing;
        let track =
            if self.room.horde.is_gone() { "sounds/home.flac" } else { "sounds/fight.flac" };
        let music = Speaker::new("music", Sound::named(track)).with_gain(self.options.music);
        let is_muffled = matches!(self.screen, Screen::Bag | Screen::Paused);
        let buses = Buses::default()
            .with_reverb(art::ECHO, Some(Reverb::new(1.2).with_amount(0.3)))
            .with_low_pass(Bus::MAIN, is_muffled.then_some(900.0));
        let screen = Ui::column().with_camera(0).with_fill(true).with_theme(&self.art.theme);
        let screen = match self.screen {
            Screen::Playing => screen.with_all(self.hud()),
            Screen::Bag => screen.with(self.bag()),
            Screen::Title | Screen::Paused | Screen::End => screen.with(self.menu()),
        };
        self.picture()
            .with(music.with_fade(1.5))
            .with_buses(buses)
            .with_ui(screen)
            .with_ui((is_playing && self.talk.is_none()).then(|| self.touch_controls()))
    }
}
