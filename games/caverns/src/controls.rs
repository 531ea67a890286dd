//! From keys and pads to what the player wants.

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
