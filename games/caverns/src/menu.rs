//! The title, the pause menu and the end.

use kineo::prelude::*;

use crate::controls::Action;
use crate::follow::VIEW;
use crate::hud::{GOLD, INK, PAPER};
use crate::record::clock;
use crate::{Caverns, Screen, art};

impl Caverns {
    /// Acts on the widgets of [`Caverns::menu`].
    pub(crate) fn choose(&mut self, input: &Input) -> Vec<Command> {
        let before = self.record;
        self.record.music = input.slid("music").unwrap_or(before.music);
        self.record.fullscreen = input.toggled("fullscreen").unwrap_or(before.fullscreen);
        let goes_back = input.ui_back() || self.actions.pressed(input, Action::Pause);
        if self.screen == Screen::Paused && (goes_back || input.clicked("resume")) {
            self.screen = Screen::Playing;
        }
        match () {
            _ if input.clicked("play") => self.restart(Screen::Playing),
            _ if input.clicked("title") => self.restart(Screen::Title),
            _ if input.clicked("quit") => vec![Command::Quit],
            _ if self.record != before => vec![self.record.save()],
            _ => Vec::new(),
        }
    }

    pub(crate) fn menu(&self) -> Option<Ui> {
        // As many pixels as a texel of the cave has.
        let texel = (self.window / VIEW).min_element().floor().max(1.0);
        let line = |text: String| Ui::text(text).with_text_align(Align::Center);
        let heading = |text: &str, size: f32| {
            line(text.into()).with_font_size(size * texel).with_text_color(Color::hex(GOLD))
        };
        let best = self.record.best.map(|best| line(format!("Best time {}", clock(best))));
        let options = [
            Ui::slider("music", "Music", self.record.music, 0.0..=1.0).with_step(0.1),
            Ui::toggle("fullscreen", "Fullscreen", self.record.fullscreen),
        ];
        let (lines, widgets): (Vec<Option<Ui>>, Vec<Ui>) = match self.screen {
            Screen::Playing => return None,
            Screen::Title => (
                vec![Some(heading("Caverns", 24.0)), best],
                [&[Ui::button("play", "Play")][..], &options, &[Ui::button("quit", "Quit")]]
                    .concat(),
            ),
            Screen::Paused => (
                vec![Some(heading("Paused", 16.0))],
                [
                    &[Ui::button("resume", "Resume")][..],
                    &options,
                    &[Ui::button("title", "Give up")],
                ]
                .concat(),
            ),
            Screen::End => {
                let is_best = self.record.best == Some(self.time);
                let lines = vec![
                    Some(heading("Daylight!", 16.0)),
                    Some(line(format!("Time {}", clock(self.time)))),
                    Some(line(format!("Gems {}/{}", self.gems.0, self.gems.1))),
                    if is_best { Some(heading("A new best time", 8.0)) } else { best },
                ];
                (lines, vec![Ui::button("play", "Play again"), Ui::button("title", "Title")])
            }
        };
        let square = |widget: Ui| widget.with_corner_radius(0.0).with_padding(4.0 * texel, texel);
        let trouble = self.trouble.clone().map(|it| line(it).with_text_color(Color::hex(0xff8080)));
        let panel = Ui::column()
            .with_anchor(if self.screen == Screen::Title { Anchor::Right } else { Anchor::Center })
            .with_margin((self.window.x - VIEW.x * texel).max(0.0) / 2.0 + 10.0 * texel, 0.0)
            .with_align(Align::Fill)
            .with_width(128.0 * texel)
            .with_padding(8.0 * texel, 7.0 * texel)
            .with_gap(2.0 * texel)
            .with_background(Color::hex(INK))
            .with_border(texel, Color::hex(0x6b5654))
            .with_font(art::FONT)
            .with_font_size(8.0 * texel)
            .with_text_color(Color::hex(PAPER))
            .with_accent_color(Color::hex(GOLD))
            .with_widget_color(Color::hex(0x352b3c))
            .with_all(lines.into_iter().flatten())
            .with_all(widgets.into_iter().map(square))
            .with_all(trouble);
        Some(panel)
    }
}
