//! From keys, pads and fingers to what the player wants.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Left,
    Right,
    Down,
    Jump,
    Swing,
    Pause,
}

pub fn actions() -> Actions<Action> {
    use Action::*;
    Actions::default()
        .with_all([(Left, Key::Left), (Right, Key::Right), (Down, Key::Down), (Jump, Key::Up)])
        .with_all([(Left, Key::A), (Right, Key::D), (Down, Key::S), (Jump, Key::W)])
        .with_all([(Jump, Key::Space), (Jump, Key::Z), (Swing, Key::X), (Swing, Key::J)])
        .with(Pause, Key::Escape)
        .with_all([(Left, PadButton::Left), (Right, PadButton::Right), (Down, PadButton::Down)])
        .with_all([(Left, PadButton::LeftStickLeft), (Right, PadButton::LeftStickRight)])
        .with_all([(Down, PadButton::LeftStickDown), (Jump, PadButton::South)])
        .with_all([(Swing, PadButton::West), (Pause, PadButton::Start)])
}

/// They act as a pad, so the same actions hear them.
pub fn for_touch() -> Ui {
    let buttons = Ui::row()
        .with_gap(20.0)
        .with(Ui::touch_button("Swing", PadButton::West))
        .with(Ui::touch_button("Jump", PadButton::South));
    let pause = Ui::touch_button("II", PadButton::Start).with_scale(0.7);
    Ui::column()
        .with_fill(true)
        .with_font(crate::art::FONT)
        .with_font_size(16.0)
        .with(Ui::left_touch_stick().with_anchor(Anchor::BottomLeft).with_margin(24.0, 24.0))
        .with(buttons.with_anchor(Anchor::BottomRight).with_margin(32.0, 48.0))
        .with(pause.with_anchor(Anchor::Right).with_margin(16.0, 0.0))
}

/// What the player wants in one step.
#[derive(Clone, Copy, Default)]
pub struct Intent {
    /// From −1 for left to 1 for right.
    pub run: f32,
    pub down: bool,
    pub jumps: bool,
    pub holds_jump: bool,
    pub swings: bool,
}

impl Intent {
    pub fn of(actions: &Actions<Action>, input: &Input) -> Intent {
        Intent {
            run: actions.axis(input, Action::Left, Action::Right),
            down: actions.held(input, Action::Down),
            jumps: actions.pressed(input, Action::Jump),
            holds_jump: actions.held(input, Action::Jump),
            swings: actions.pressed(input, Action::Swing),
        }
    }
}
