//! The menus, the settings, and what is shown over the mission.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::controls::Action;
use crate::{Mission, Outpost, Screen};

const ORANGE: Color = Color::rgb(0.9, 0.25, 0.03);

/// The player's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Multiplies how fast the player turns.
    pub look_speed: f32,
    /// Whether the picture has its full size and all its effects, once the player has chosen.
    pub detail: Option<bool>,
}

impl Options {
    pub(crate) const SLOT: &str = "options";
}

impl Default for Options {
    fn default() -> Self {
        Options { look_speed: 1.0, detail: None }
    }
}

impl Outpost {
    pub(crate) fn has_detail(&self) -> bool {
        self.options.detail.unwrap_or(!self.software_rendering)
    }

    /// Acts on the widgets of [`Outpost::menu`].
    pub(crate) fn choose(&mut self, input: &Input) -> Vec<Command> {
        let before = self.options.clone();
        self.options.look_speed = input.slid("look").unwrap_or(before.look_speed);
        self.options.detail = input.toggled("detail").or(before.detail);
        let goes_back = input.ui_back() || self.actions.pressed(input, Action::Pause);
        if input.clicked("start") {
            (self.mission, self.won) = (Mission::new(&self.level), false);
        }
        if input.clicked("start")
            || input.clicked("continue")
            || (self.screen == Screen::Paused && goes_back)
        {
            self.screen = Screen::Playing;
        }
        let save = (self.options != before).then(|| Command::save(Options::SLOT, 1, &self.options));
        save.into_iter().chain(input.clicked("quit").then_some(Command::Quit)).collect()
    }

    pub(crate) fn menu(&self) -> Ui {
        let (heading, start) = match self.screen {
            Screen::Title => ("OUTPOST".into(), "Start"),
            Screen::End if self.won => {
                (format!("Shut down in {:.0} s", self.mission.time), "Play again")
            }
            Screen::End => ("You have fallen".into(), "Try again"),
            _ => ("Paused".into(), "Start again"),
        };
        Ui::panel()
            .with_anchor(Anchor::Center)
            .with_width(460.0)
            .with_gap(8.0)
            .with_align(Align::Fill)
            .with_accent_color(ORANGE)
            .with(Ui::text(heading).with_font_size(36.0).with_text_align(Align::Center))
            .with_all((self.screen == Screen::Paused).then(|| Ui::button("continue", "Continue")))
            .with(Ui::button("start", start))
            .with(
                Ui::slider("look", "Look speed", self.options.look_speed, 0.25..=3.0)
                    .with_step(0.25),
            )
            .with(Ui::toggle("detail", "Full detail", self.has_detail()))
            .with(Ui::button("quit", "Quit"))
            .with_all(
                self.trouble.as_ref().map(|it| Ui::text(it).with_text_color(Color::hex(0xff8080))),
            )
    }

    pub(crate) fn hud(&self) -> Ui {
        let (mission, player) = (&self.mission, &self.mission.player);
        let label = |action| self.actions.label_with(action, &self.button_names);
        let goal = match mission.standing().count() {
            0 if mission.can_shut_down(&self.level) => {
                format!("{}: shut it down", label(Action::Use))
            }
            0 => "Shut down the reactor".into(),
            count => format!("Sentries: {count}"),
        };
        let state = Ui::column().with_gap(6.0).with_margin(24.0, 20.0).with_all([
            Ui::text(goal),
            Ui::bar(player.health).with_size(vec2(180.0, 6.0)).with_accent_color(ORANGE),
            Ui::text(format!("Grenades: {}", player.grenades)).with_font_size(14.0),
        ]);
        let dot = Ui::row()
            .with_size(Vec2::splat(5.0))
            .with_corner_radius(2.5)
            .with_anchor(Anchor::Center);
        Ui::column()
            .with_fill(true)
            .with_text_shadow(Vec2::ONE, Color::BLACK.with_alpha(0.6))
            .with_all([state, dot.with_background(Color::WHITE).with_border(1.0, Color::gray(0.1))])
    }
}
