//! Keys, the mouse, pads and fingers.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Outpost;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Left,
    Right,
    Back,
    Ahead,
    Jump,
    Fire,
    Throw,
    Use,
    Pause,
}

pub fn actions() -> Actions<Action> {
    use Action::*;
    Actions::default()
        .with_directions(Left, Right, Back, Ahead)
        .with_all([(Jump, Key::Space), (Throw, Key::G), (Use, Key::E), (Pause, Key::Escape)])
        .with_all([(Fire, MouseButton::Left), (Throw, MouseButton::Right)])
        .with_all([(Fire, PadButton::RightTrigger), (Throw, PadButton::LeftTrigger)])
        .with_all([(Jump, PadButton::South), (Use, PadButton::West), (Pause, PadButton::Start)])
}

/// What the player asks for in one step.
pub struct Wish {
    /// +y is ahead.
    pub walk: Vec2,
    /// Radians to the left, and up.
    pub turn: Vec2,
    pub jumps: bool,
    pub fires: bool,
    pub throws: bool,
    pub uses: bool,
}

impl Outpost {
    pub(crate) fn wish(&self, input: &Input, dt: f32) -> Wish {
        use Action::*;
        let (actions, stick) = (&self.actions, input.right_stick());
        let turn = stick * stick.length() * vec2(-3.0, 2.0) * dt - input.mouse_motion() * 0.002;
        Wish {
            walk: actions.direction(input, Left, Right, Back, Ahead),
            turn: turn * self.options.look_speed,
            jumps: actions.pressed(input, Jump),
            fires: actions.held(input, Fire),
            throws: actions.pressed(input, Throw),
            uses: actions.pressed(input, Use),
        }
    }
}

/// They act as a pad, so the same actions hear them.
pub fn touch_controls() -> Ui {
    let buttons = |pair: [(&str, PadButton); 2]| {
        Ui::row().with_gap(16.0).with_all(pair.map(|(label, it)| Ui::touch_button(label, it)))
    };
    let side = |anchor| Ui::column().with_gap(20.0).with_anchor(anchor).with_margin(24.0, 24.0);
    let left = buttons([("Fire", PadButton::RightTrigger), ("Throw", PadButton::LeftTrigger)]);
    let right = buttons([("Use", PadButton::West), ("Jump", PadButton::South)]);
    let pause = Ui::touch_button("Pause", PadButton::Start);
    Ui::column().with_fill(true).with_all([
        side(Anchor::BottomLeft).with_all([left, Ui::left_touch_stick()]),
        side(Anchor::BottomRight).with_all([right, Ui::right_touch_stick()]),
        side(Anchor::TopRight).with(pause),
    ])
}
