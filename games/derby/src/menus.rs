//! The screens, the options and the saves.

use kineo::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::view::Chase;
use crate::{Derby, Meeting, Race};

pub const OPTIONS: &str = "options";
pub const RACE: &str = "race";

/// Each choice of rivals, with their top speed.
const RIVALS: [(&str, f32); 3] = [("Gentle", 10.0), ("Keen", 15.0), ("Fierce", 22.0)];

/// What is shown over the arena.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Screen {
    /// The first menu.
    Title,
    /// No menu.
    Racing,
    /// The race stands still, unless it is online.
    Paused,
    /// Somebody has won.
    Results,
    /// A room is being chosen.
    Lobby,
    /// The players of a room wait for their next race.
    Room,
}

/// What is kept from one race to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// From 0, the slowest, to 2.
    pub rivals: usize,
    /// From 0 to 1.
    pub music: f32,
    /// From 0 to 1.
    pub sounds: f32,
    /// The player's quickest win, in seconds.
    pub best: Option<f32>,
}

impl Default for Options {
    fn default() -> Self {
        Options { rivals: 0, music: 0.5, sounds: 0.8, best: None }
    }
}

impl Options {
    pub(crate) fn pace(&self) -> f32 {
        RIVALS[self.rivals.min(RIVALS.len() - 1)].1
    }
}

/// What a slot holds, or else the default and what is wrong with the slot.
pub fn read<T: DeserializeOwned + Default>(saves: &Saves, name: &str) -> (T, Option<String>) {
    let slot = saves.slot(name);
    match slot.read() {
        Ok(value) => (value, None),
        Err(error) => (T::default(), (!slot.is_empty()).then(|| error.to_string())),
    }
}

impl Derby {
    pub(crate) fn work_menus(&mut self, input: &Input) -> Vec<Command> {
        let (before, options) = (self.screen, &mut self.options);
        options.rivals = input.chosen("rivals").unwrap_or(options.rivals);
        options.music = input.slid("music").unwrap_or(options.music);
        options.sounds = input.slid("sounds").unwrap_or(options.sounds);
        let failed = [OPTIONS, RACE].into_iter().find_map(|slot| input.saved(slot)?.err());
        self.trouble = failed.map(ToString::to_string).or(self.trouble.take());

        let pauses = input.pressed(Key::Escape) || input.pressed(PadButton::Start);
        if input.clicked("new") {
            let race = Race::new(self.options.pace());
            self.play_alone(Meeting { race, ..self.meeting.state().clone() });
        }
        self.screen = match before {
            Screen::Racing if pauses || !input.focused() && !self.is_online() => Screen::Paused,
            Screen::Paused if pauses || input.ui_back() => Screen::Racing,
            Screen::Lobby if input.ui_back() => Screen::Title,
            _ if input.clicked("new") || input.clicked("continue") => Screen::Racing,
            _ if input.clicked("title") => Screen::Title,
            _ if input.clicked("online") => Screen::Lobby,
            screen => screen,
        };
        let leaves = input.closing() || input.clicked("quit");
        let mut commands = if leaves || self.screen != before { self.saves() } else { Vec::new() };
        commands.extend(self.work_lobby(input));
        commands.extend(input.clicked("quit").then_some(Command::Quit));
        commands
    }

    pub(crate) fn play_alone(&mut self, meeting: Meeting) {
        self.flags_heard = meeting.race.cars.each_ref().map(|car| car.flags);
        (self.camera, self.won) = (Chase::behind(meeting.race.body(0)), false);
        self.meeting = Online::new(meeting);
    }

    pub(crate) fn finish(&mut self) -> Vec<Command> {
        if self.is_online() {
            return Vec::new();
        }
        let time = self.race().time;
        self.screen = Screen::Results;
        if self.won && self.options.best.is_none_or(|best| time < best) {
            self.options.best = Some(time);
        }
        self.saves()
    }

    fn saves(&self) -> Vec<Command> {
        let race = Some(self.lobby.kept.as_ref().unwrap_or(self.race())).filter(|it| it.is_on());
        vec![Command::save(OPTIONS, 1, &self.options), Command::save(RACE, 1, &race.cloned())]
    }

    fn items(&self) -> Vec<Ui> {
        let Options { rivals, music, sounds, best } = self.options;
        let (resume, is_title) =
            (self.race().is_on() || self.screen == Screen::Paused, self.screen == Screen::Title);
        let items = [
            best.map(|best| note(format!("Best time: {best:.1} s"))),
            resume.then(|| Ui::button("continue", "Continue").with_first_focus(true)),
            Some(Ui::button("new", "New race")),
            is_title.then(|| Ui::button("online", "Play online")),
            Some(Ui::choice("rivals", "Rivals", rivals, RIVALS.map(|it| it.0))),
            Some(Ui::slider("music", "Music", music, 0.0..=1.0).with_step(0.1)),
            Some(Ui::slider("sounds", "Sounds", sounds, 0.0..=1.0).with_step(0.1)),
            Some(if is_title { Ui::button("quit", "Quit") } else { Ui::button("title", "Title") }),
        ];
        items.into_iter().flatten().collect()
    }

    pub(crate) fn menu(&self) -> Option<Ui> {
        let heading = match self.screen {
            Screen::Racing => return None,
            Screen::Title => "Derby",
            Screen::Paused if !self.is_online() => "Paused",
            Screen::Room if *self.meeting.status() == RoomStatus::Connecting => "Connecting",
            Screen::Results | Screen::Room if self.won => "You win!",
            Screen::Results | Screen::Room if self.race().winner.is_some() => "Beaten",
            _ => "Online",
        };
        let items = match self.screen {
            _ if self.is_online() => self.room_items(),
            Screen::Lobby => self.lobby_items(),
            _ => self.items(),
        };
        let menu = Ui::column()
            .with_anchor(Anchor::Center)
            .with_align(Align::Fill)
            .with_padding(24.0, 16.0)
            .with_gap(6.0)
            .with_corner_radius(10.0)
            .with_background(Color::hex(0x181c28).with_alpha(0.9))
            .with(note(heading).with_font_size(36.0))
            .with_all(items)
            .with_all(self.trouble.clone().map(note));
        Some(menu)
    }
}

pub fn note(text: impl Into<String>) -> Ui {
    Ui::text(text).with_text_align(Align::Center).with_max_width(320.0)
}
