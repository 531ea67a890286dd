//! The title, the pause menu and the end.

use kineo::prelude::*;

use crate::art::{GOLD, INK};
use crate::controls::Action;
use crate::hero::HEROES;
use crate::{Quest, Screen, Warren};

impl Warren {
    /// Acts on the widgets of [`Warren::menu`].
    pub(crate) fn choose(&mut self, input: &Input) -> Vec<Command> {
        self.options.music = input.slid("music").unwrap_or(self.options.music);
        if let Some(index) = input.chosen("language") {
            self.options.language = self.art.words.languages().get(index).cloned();
        }
        let goes_back = input.ui_back() || self.actions.pressed(input, Action::Pause);
        if input.clicked("continue") || (self.screen == Screen::Paused && goes_back) {
            self.screen = Screen::Playing;
        } else if input.clicked("title") {
            self.screen = Screen::Title;
        } else if let Some(hero) = (0..2).find(|&it| input.clicked(Id::new("new", it as u32))) {
            (self.quest, self.won, self.talk) = (Quest { hero, ..Quest::default() }, false, None);
            self.wake_at(None);
            (self.quest.entrance, self.screen) = (Some(self.hero.body.pos), Screen::Playing);
        }
        Vec::from_iter(input.clicked("quit").then_some(Command::Quit))
    }

    pub(crate) fn menu(&self) -> Ui {
        let words = &self.art.words;
        let button = |id: &str| Ui::button(id, words.get(id));
        let heading = |id: &str| {
            let text = Ui::text(words.get(id)).with_font_size(18.0).with_text_color(GOLD);
            text.with_text_outline(1.0, INK).with_text_align(Align::Center)
        };
        let new = (0..).zip(HEROES).map(|(index, (name, ..))| {
            let hint = Ui::text(words.get(&format!("new.{}", name.to_lowercase())));
            Ui::button(Id::new("new", index), words.get("new").with("hero", name))
                .with_tooltip(hint)
        });
        let languages = words.languages();
        let chosen = languages.iter().position(|it| *it == words.language()).unwrap_or(0);
        let names =
            languages.iter().map(|it| words.in_language(it).get("language.name").to_string());
        let options = [
            Ui::dropdown("language", words.get("language"), chosen, names),
            Ui::slider("music", words.get("music"), self.options.music, 0.0..=1.0).with_step(0.1),
        ];
        let panel = Ui::panel().with_anchor(Anchor::Center).with_width(170.0).with_gap(2.0);
        let panel = panel.with_align(Align::Fill);
        let panel = match self.screen {
            Screen::Title => panel
                .with(heading("warren"))
                .with_all(self.quest.entrance.map(|_| button("continue")))
                .with_all(new)
                .with_all(options)
                .with(button("quit")),
            Screen::End => {
                panel.with_all([heading("won"), Ui::text(words.get("won.tale")), button("title")])
            }
            _ => panel
                .with_all([heading("paused"), button("continue")])
                .with_all(options)
                .with(button("title")),
        };
        panel.with_all(
            self.trouble.as_ref().map(|it| Ui::text(it).with_text_color(Color::hex(0xff8080))),
        )
    }
}
