//! Which screen is up, and what its widgets do. `view::menus` lays them out.

use kineo::UiEvent;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::assets::{MENU_BUS, sound};
use crate::controls::asks_to_pause;
use crate::feedback::Feedback;
use crate::{Action, Detail, Islands, Progress, World};

/// Seconds from taking the star to the results.
const CELEBRATION: f32 = 3.0;

/// What is in front of the player. Those with `paused` lead back to the pause menu if it is set,
/// and otherwise to the title.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are described above")]
pub enum Screen {
    Title,
    /// Asks before a new journey replaces a saved one.
    StartOver,
    Playing,
    Paused,
    Options {
        paused: bool,
    },
    /// With the action that is waiting for a button.
    Controls {
        paused: bool,
        binding: Option<Action>,
    },
    Results,
}

impl Islands {
    pub(crate) fn is_paused(&self) -> bool {
        use Screen::*;
        matches!(self.screen, Paused | Options { paused: true } | Controls { paused: true, .. })
    }

    pub(crate) fn is_on_title(&self) -> bool {
        !self.is_paused() && !matches!(self.screen, Screen::Playing | Screen::Results)
    }

    pub(crate) fn work_menus(&mut self, input: &Input) -> Vec<Command> {
        let (before, options) = (self.screen, self.options.clone());
        let lost_focus = std::mem::replace(&mut self.focused, input.focused()) && !input.focused();
        let mut commands: Vec<Command> = input.ui_events().iter().map(click).collect();
        let back = input.ui_back() || input.clicked("back");
        match self.screen {
            Screen::Title if input.clicked("continue") => {
                self.begin(self.saved.clone().unwrap_or_default())
            }
            Screen::Title if input.clicked("new") && self.saved.is_some() => {
                self.screen = Screen::StartOver
            }
            Screen::Title if input.clicked("quit") => commands.push(Command::Quit),
            Screen::Title | Screen::StartOver
                if input.clicked("new") || input.clicked("start over") =>
            {
                self.begin(Progress::default());
            }
            Screen::StartOver if back => self.screen = Screen::Title,
            Screen::Title | Screen::Paused if input.clicked("options") => {
                self.screen = Screen::Options { paused: self.is_paused() };
            }
            Screen::Playing => match self.world.won_at {
                Some(then) if self.world.time - then > CELEBRATION => self.screen = Screen::Results,
                None if asks_to_pause(input) || lost_focus => self.screen = Screen::Paused,
                _ => {}
            },
            Screen::Paused if back || asks_to_pause(input) => self.screen = Screen::Playing,
            Screen::Paused | Screen::Results if input.clicked("title") => {
                commands.push(self.save());
                self.enter(Screen::Title, World::for_title(&self.level));
            }
            Screen::Options { paused } if back => {
                self.screen = if paused { Screen::Paused } else { Screen::Title }
            }
            Screen::Options { paused } if input.clicked("controls") => {
                self.screen = Screen::Controls { paused, binding: None };
            }
            Screen::Options { .. } => self.set_options(input),
            Screen::Controls { paused, binding: None } if back => {
                self.screen = Screen::Options { paused }
            }
            Screen::Controls { paused, binding } => {
                self.screen = Screen::Controls { paused, binding: self.rebind(input, binding) };
            }
            _ => {}
        }

        // Not at each change, or dragging a slider would write a file in every step.
        self.options_changed |= self.options != options;
        if self.options_changed && (self.screen != before || input.closing()) {
            self.options_changed = false;
            commands.push(self.options.save());
        }
        commands
    }

    fn begin(&mut self, progress: Progress) {
        self.enter(Screen::Playing, World::new(&self.level, progress));
        self.trouble = None;
    }

    fn enter(&mut self, screen: Screen, world: World) {
        (self.screen, self.world, self.won) = (screen, world, false);
        self.feedback = Feedback::default();
    }

    fn set_options(&mut self, input: &Input) {
        let options = &mut self.options;
        options.music = input.slid("music").unwrap_or(options.music);
        options.effects = input.slid("effects").unwrap_or(options.effects);
        options.fullscreen = input.toggled("fullscreen").unwrap_or(options.fullscreen);
        options.detail = input.chosen("quality").map(|at| Detail::ALL[at]).or(options.detail);
        options.look_speed = input.slid("look speed").unwrap_or(options.look_speed);
        options.invert_look = input.toggled("invert look").unwrap_or(options.invert_look);
        options.rumble = input.toggled("rumble").unwrap_or(options.rumble);
    }

    /// Gives the action that is waiting for a button after this step.
    fn rebind(&mut self, input: &Input, waiting: Option<Action>) -> Option<Action> {
        let actions = &mut self.options.actions;
        let Some(action) = waiting else {
            if input.clicked("defaults") {
                *actions = Action::defaults();
            }
            return Action::ALL
                .into_iter()
                .find(|(_, name, ..)| input.clicked(*name))
                .map(|it| it.0);
        };
        match actions.listen(input) {
            None => return waiting,
            Some(_) if asks_to_pause(input) => {}
            Some(button) => actions.rebind(action, button),
        }
        None
    }
}

fn click(event: &UiEvent) -> Command {
    let (pitch, gain) = match event {
        UiEvent::Focused(_) | UiEvent::Slid(..) => (2.0 / 3.0, 0.5),
        UiEvent::Back => (0.5, 1.0),
        _ => (1.0, 1.0),
    };
    Play::new(sound("click")).with_pitch(pitch).with_gain(gain).with_bus(MENU_BUS).into()
}
