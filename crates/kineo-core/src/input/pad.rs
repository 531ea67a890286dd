//! What one step sees of a gamepad.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

/// How far a stick's direction or a trigger goes, of 1, before it is held as a button.
pub const PRESS_POINT: f32 = 0.5;

/// It comes up again below this. The gap keeps a trembling thumb from pressing it again and again.
pub const RELEASE_POINT: f32 = 0.4;

/// A button of a gamepad, by its position. The triggers and the four directions of each stick are
/// buttons too: they are held past half way, and `Input::value` tells how far they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the sticks' directions say what they are")]
pub enum PadButton {
    /// The lowest of the four on the right: A on an Xbox pad, ✕ on a PlayStation's.
    South,
    /// B, or ○.
    East,
    /// X, or □.
    West,
    /// Y, or △.
    North,
    /// Up on the d-pad.
    Up,
    /// Down on the d-pad.
    Down,
    /// Left on the d-pad.
    Left,
    /// Right on the d-pad.
    Right,
    /// LB, or L1.
    LeftBumper,
    /// RB, or R1.
    RightBumper,
    /// LT, or L2.
    LeftTrigger,
    /// RT, or R2.
    RightTrigger,
    /// The left stick, pushed in.
    LeftStick,
    /// The right stick, pushed in.
    RightStick,
    /// Left of the middle: View, Back or Share.
    Select,
    /// Right of the middle: Menu or Options.
    Start,
    /// The maker's logo. Many systems keep it for themselves.
    Guide,
    LeftStickUp,
    LeftStickDown,
    LeftStickLeft,
    LeftStickRight,
    RightStickUp,
    RightStickDown,
    RightStickLeft,
    RightStickRight,
}

/// Every button, at the place of its bit. Recorded Inputs hold the bits, so new ones go last.
#[rustfmt::skip]
pub const BUTTONS: [PadButton; 25] = {
    use PadButton::*;
    [
        South, East, West, North, Up, Down, Left, Right, LeftBumper, RightBumper, LeftTrigger,
        RightTrigger, LeftStick, RightStick, Select, Start, Guide, LeftStickUp, LeftStickDown,
        LeftStickLeft, LeftStickRight, RightStickUp, RightStickDown, RightStickLeft,
        RightStickRight,
    ]
};

/// The left and the right trigger.
const TRIGGERS: [PadButton; 2] = [PadButton::LeftTrigger, PadButton::RightTrigger];

/// Up, down, left and right, of the left and the right stick.
pub(crate) const DIRECTIONS: [[PadButton; 4]; 2] = {
    use PadButton::*;
    [
        [LeftStickUp, LeftStickDown, LeftStickLeft, LeftStickRight],
        [RightStickUp, RightStickDown, RightStickLeft, RightStickRight],
    ]
};

/// Where the sticks and the triggers are, left then right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Axes {
    /// At most 1 long, with +y up.
    pub sticks: [Vec2; 2],
    /// From 0 to 1.
    pub triggers: [f32; 2],
}

impl Axes {
    const REST: Axes = Axes { sticks: [Vec2::ZERO; 2], triggers: [0.0; 2] };

    /// The buttons that a stick is, each with how far it is pushed. `side` is 0 for the left.
    pub fn directions(&self, side: usize) -> impl Iterator<Item = (PadButton, f32)> + use<> {
        let Vec2 { x, y } = self.sticks[side];
        DIRECTIONS[side]
            .into_iter()
            .zip([y, -y, -x, x].map(|far| if far > 0.0 { far } else { 0.0 }))
    }

    /// The button that a trigger is, and how far it is pulled.
    pub fn trigger(&self, side: usize) -> (PadButton, f32) {
        (TRIGGERS[side], self.triggers[side])
    }
}

/// One gamepad, as a step sees it. The default is an empty slot: nothing is held, and all is at
/// rest. Each `with_…` method that moves or presses something also plugs it in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pad {
    connected: bool,
    held: u32,
    pressed: u32,
    released: u32,
    axes: Axes,
}

/// An empty slot.
pub(crate) const UNPLUGGED: Pad =
    Pad { connected: false, held: 0, pressed: 0, released: 0, axes: Axes::REST };

fn bit(button: PadButton) -> u32 {
    1 << button as u32
}

impl Pad {
    /// How many pads can be plugged in at once. Their slots count from 0.
    pub const SLOTS: usize = 4;

    /// Whether a pad is in this slot.
    pub fn connected(&self) -> bool {
        self.connected
    }

    /// Whether the button is down now.
    pub fn held(&self, button: PadButton) -> bool {
        self.held & bit(button) != 0
    }

    /// Whether the button went down since the last step.
    pub fn pressed(&self, button: PadButton) -> bool {
        self.pressed & bit(button) != 0
    }

    /// Whether the button came up since the last step. Unplugging releases all.
    pub fn released(&self, button: PadButton) -> bool {
        self.released & bit(button) != 0
    }

    /// Every button that went down since the last step.
    pub fn presses(&self) -> impl Iterator<Item = PadButton> + use<> {
        let pressed = self.pressed;
        let candidates = if pressed == 0 { &[][..] } else { &BUTTONS[..] };
        candidates.iter().copied().filter(move |button| pressed & bit(*button) != 0)
    }

    /// How far a trigger is pulled or a stick is pushed that way, from 0 to 1. Any other button
    /// is 0 or 1.
    pub fn value(&self, button: PadButton) -> f32 {
        let axes = Axes { sticks: [self.stick(0), self.stick(1)], ..self.axes };
        let analogue = (0..2).flat_map(|side| axes.directions(side).chain([axes.trigger(side)]));
        let mut moved = analogue.filter(|(it, far)| *it == button && *far > 0.0);
        moved.next().map_or(f32::from(self.held(button)), |(_, far)| far)
    }

    /// The left stick: +x is right and +y up. It is zero in the dead zone, and its length grows
    /// from there to 1 at the rim.
    pub fn left_stick(&self) -> Vec2 {
        self.stick(0)
    }

    /// The right stick, as [`Pad::left_stick`].
    pub fn right_stick(&self) -> Vec2 {
        self.stick(1)
    }

    /// A test or a script that holds a direction as a button pushes the stick all the way.
    fn stick(&self, side: usize) -> Vec2 {
        if self.axes.sticks[side] != Vec2::ZERO {
            return self.axes.sticks[side];
        }
        let [up, down, left, right] = DIRECTIONS[side].map(|button| f32::from(self.held(button)));
        vec2(right - left, up - down).normalize_or_zero()
    }

    /// Sets whether a pad is in the slot.
    pub fn with_connected(self, connected: bool) -> Self {
        Pad { connected, ..self }
    }

    /// The button is down, and was before.
    pub fn with_held(self, button: PadButton) -> Self {
        Pad { connected: true, held: self.held | bit(button), ..self }
    }

    /// The button goes down: it is pressed and held.
    pub fn with_pressed(self, button: PadButton) -> Self {
        Pad { pressed: self.pressed | bit(button), ..self }.with_held(button)
    }

    /// The button comes up: it is released and no longer held.
    pub fn with_released(self, button: PadButton) -> Self {
        let (held, released) = (self.held & !bit(button), self.released | bit(button));
        Pad { connected: true, held, released, ..self }
    }

    /// Sets what [`Pad::left_stick`] gives, cut to a length of 1. Its directions are held if they
    /// are past half way.
    pub fn with_left_stick(self, stick: Vec2) -> Self {
        self.with_stick(0, stick)
    }

    /// As [`Pad::with_left_stick`], for the right one.
    pub fn with_right_stick(self, stick: Vec2) -> Self {
        self.with_stick(1, stick)
    }

    /// Pulls the left trigger, from 0 to 1. It is held if that is past half way.
    pub fn with_left_trigger(self, pull: f32) -> Self {
        self.with_trigger(0, pull)
    }

    /// As [`Pad::with_left_trigger`], for the right one.
    pub fn with_right_trigger(self, pull: f32) -> Self {
        self.with_trigger(1, pull)
    }

    fn with_stick(mut self, side: usize, stick: Vec2) -> Self {
        self.axes.sticks[side] = stick.clamp_length_max(1.0);
        self.axes.directions(side).fold(self, Pad::held_if_far)
    }

    fn with_trigger(mut self, side: usize, pull: f32) -> Self {
        self.axes.triggers[side] = pull.clamp(0.0, 1.0);
        self.held_if_far(self.axes.trigger(side))
    }

    fn held_if_far(self, (button, far): (PadButton, f32)) -> Self {
        let held = self.held & !bit(button) | if far >= PRESS_POINT { bit(button) } else { 0 };
        Pad { connected: true, held, ..self }
    }
}

/// Moves the sticks and triggers, and leaves the buttons that they are as they were.
pub fn with_axes(pad: Pad, axes: Axes) -> Pad {
    Pad { axes, ..pad }
}

/// The pad one step later, if nothing happens.
pub fn unchanged(pad: Pad) -> Pad {
    Pad { pressed: 0, released: 0, ..pad }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_button_is_listed_at_its_own_bit() {
        assert!(BUTTONS.iter().enumerate().all(|(at, button)| *button as usize == at));
    }

    #[test]
    fn a_stick_is_four_buttons_that_are_held_past_half_way() {
        let pad = Pad::default().with_left_stick(vec2(-0.25, 0.75));
        assert_eq!(DIRECTIONS[0].map(|button| pad.value(button)), [0.75, 0.0, 0.25, 0.0]);
        assert_eq!(DIRECTIONS[0].map(|button| pad.held(button)), [true, false, false, false]);
        assert!(pad.connected() && pad.right_stick() == Vec2::ZERO);
        assert!(!pad.with_left_stick(Vec2::ZERO).held(PadButton::LeftStickUp));
    }

    #[test]
    fn holding_an_axis_as_a_button_moves_it_all_the_way() {
        let pad = Pad::default().with_held(PadButton::RightStickLeft).with_held(TRIGGERS[1]);
        assert_eq!((pad.right_stick(), pad.value(TRIGGERS[1])), (Vec2::NEG_X, 1.0));
    }
}
