//! Keys, pads and fingers.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Warren;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Left,
    Right,
    Down,
    Up,
    Strike,
    Use,
    Bag,
    Pause,
}

pub fn actions() -> Actions<Action> {
    use Action::*;
    Actions::default()
        .with_directions(Left, Right, Down, Up)
        .with_all([(Strike, Key::Space), (Use, Key::E), (Bag, Key::I), (Pause, Key::Escape)])
        .with_all([(Strike, PadButton::West), (Use, PadButton::South)])
        .with_all([(Bag, PadButton::North), (Pause, PadButton::Start)])
}

impl Warren {
    /// They act as a pad, so the same actions hear them.
    pub(crate) fn touch_controls(&self) -> Ui {
        let button =
            |id: &str, button| Ui::touch_button(self.art.words.get(id), button).with_id(id);
        let buttons = Ui::grid(2).with_gap(20.0).with_all([
            button("touch-bag", PadButton::North),
            button("touch-pause", PadButton::Start),
            button("touch-use", PadButton::South),
            button("touch-strike", PadButton::West),
        ]);
        let stick = Ui::left_touch_stick().with_id("stick");
        Ui::column()
            .with_fill(true)
            .with_font(crate::art::FONT)
            .with_font_size(18.0)
            .with_smooth(false)
            .with(stick.with_anchor(Anchor::BottomLeft).with_margin(24.0, 24.0))
            .with(buttons.with_anchor(Anchor::BottomRight).with_margin(24.0, 24.0))
    }
}
