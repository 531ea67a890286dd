//! From buttons to what the player wants.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Options, RADIANS_PER_COUNT};

/// How fast a key, or a stick at its rim, turns the camera, in radians a second.
const LOOK_SPEED: Vec2 = vec2(2.6, 1.4);

/// What can be bound to a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "`ALL` says what each is")]
pub enum Action {
    Jump,
    Forward,
    Back,
    Left,
    Right,
    LookLeft,
    LookRight,
    LookUp,
    LookDown,
}

impl Action {
    /// Each with its name, its key and its button on a pad.
    pub const ALL: [(Action, &str, Key, PadButton); 9] = [
        (Action::Jump, "Jump", Key::Space, PadButton::South),
        (Action::Forward, "Forward", Key::W, PadButton::LeftStickUp),
        (Action::Back, "Back", Key::S, PadButton::LeftStickDown),
        (Action::Left, "Left", Key::A, PadButton::LeftStickLeft),
        (Action::Right, "Right", Key::D, PadButton::LeftStickRight),
        (Action::LookLeft, "Look left", Key::Left, PadButton::RightStickLeft),
        (Action::LookRight, "Look right", Key::Right, PadButton::RightStickRight),
        (Action::LookUp, "Look up", Key::Up, PadButton::RightStickUp),
        (Action::LookDown, "Look down", Key::Down, PadButton::RightStickDown),
    ];

    /// The bindings that the game comes with.
    pub fn defaults() -> Actions<Action> {
        let bind = |actions: Actions<_>, (action, _, key, button)| {
            actions.with(action, key).with(action, button)
        };
        Action::ALL.into_iter().fold(Actions::default(), bind)
    }
}

/// What the player wants in one step, whatever the device.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wish {
    /// To the right and ahead as the camera sees it, up to 1 long.
    pub walk: Vec2,
    /// Radians to turn the view to the right and up.
    pub look: Vec2,
    /// Whether the jump button went down.
    pub jump: bool,
    /// Whether it is down.
    pub jump_held: bool,
}

impl Wish {
    pub(crate) fn read(input: &Input, options: &Options, dt: f32) -> Wish {
        use Action::*;
        let actions = &options.actions;
        let by_buttons =
            actions.direction(input, LookLeft, LookRight, LookDown, LookUp) * LOOK_SPEED * dt;
        let by_mouse = input.mouse_motion() * vec2(1.0, -1.0) * RADIANS_PER_COUNT;
        let flip = vec2(1.0, if options.invert_look { -1.0 } else { 1.0 });
        Wish {
            walk: actions.direction(input, Left, Right, Back, Forward),
            look: (by_buttons + by_mouse) * flip * options.look_speed,
            jump: actions.pressed(input, Jump),
            jump_held: actions.held(input, Jump),
        }
    }
}

/// They act as a pad, with the player's own button for a jump.
pub fn for_touch(options: &Options) -> Ui {
    let jump = options.actions.buttons(Action::Jump).last().map(|it| Ui::touch_button("Jump", it));
    let pause = Ui::touch_button("II", PadButton::Start).with_scale(0.7);
    Ui::column()
        .with_fill(true)
        .with(Ui::left_touch_stick().with_anchor(Anchor::BottomLeft).with_margin(24.0, 24.0))
        .with(Ui::right_touch_stick().with_anchor(Anchor::BottomRight).with_margin(24.0, 24.0))
        .with_all(jump.map(|it| it.with_anchor(Anchor::BottomRight).with_margin(58.0, 184.0)))
        .with(pause.with_anchor(Anchor::Top).with_margin(0.0, 16.0))
}

/// These two cannot be rebound, so there is always a way to the menus.
pub fn asks_to_pause(input: &Input) -> bool {
    input.pressed(Key::Escape) || input.pressed(PadButton::Start)
}

/// The pad that was touched last, unless the keyboard or the mouse has been since.
pub fn pad_in_use(input: &Input, last: Option<usize>) -> Option<usize> {
    let touched = (0..4).find(|&slot| input.pad(slot).presses().next().is_some());
    touched.or(last.filter(|&slot| input.pad(slot).connected() && input.presses().next().is_none()))
}
