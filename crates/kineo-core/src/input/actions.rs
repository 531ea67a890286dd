//! A game's own actions, and the buttons that the player has them on.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::{Button, ButtonNames, Input, Pad, PadButton};

/// Maps a game's own enum to keys, mouse buttons, and pads' buttons, sticks and triggers.
///
/// Keep one in the Model for each player, and save it with the options. An action can have any
/// number of buttons, and a button any number of actions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actions<A> {
    bindings: Vec<(A, Button)>,
    #[serde(default)]
    pad: Option<usize>,
}

/// Nothing is bound, and every pad is heard.
impl<A> Default for Actions<A> {
    fn default() -> Self {
        Actions { bindings: Vec::new(), pad: None }
    }
}

fn is_on_pad(button: Button) -> bool {
    matches!(button, Button::Pad(_))
}

impl<A: Copy + PartialEq> Actions<A> {
    /// Adds a button to an action.
    pub fn with(mut self, action: A, button: impl Into<Button>) -> Self {
        self.bind(action, button);
        self
    }

    /// Adds a button to each of several actions.
    pub fn with_all(self, bindings: impl IntoIterator<Item = (A, impl Into<Button>)>) -> Self {
        bindings.into_iter().fold(self, |actions, (action, button)| actions.with(action, button))
    }

    /// Binds four actions to the arrows, to W, A, S and D, to the d-pad and to the left stick.
    pub fn with_directions(self, left: A, right: A, down: A, up: A) -> Self {
        use crate::{Key, PadButton as Pad};
        let keys = [Key::Left, Key::Right, Key::Down, Key::Up, Key::A, Key::D, Key::S, Key::W];
        let stick = [Pad::LeftStickLeft, Pad::LeftStickRight, Pad::LeftStickDown, Pad::LeftStickUp];
        let pad = [Pad::Left, Pad::Right, Pad::Down, Pad::Up].into_iter().chain(stick);
        let actions = [left, right, down, up].into_iter().cycle();
        self.with_all(actions.clone().zip(keys)).with_all(actions.zip(pad))
    }

    /// Hears only the pad in this slot, for one player of several. Default: every pad.
    pub fn with_pad(self, slot: impl Into<Option<usize>>) -> Self {
        Actions { pad: slot.into(), ..self }
    }

    /// Gives each action that has no button on a device those that it has there in `defaults`,
    /// unless the player has put them to another use. Bindings saved by an earlier version of a game
    /// so get its new actions.
    pub fn with_defaults(mut self, defaults: &Actions<A>) -> Self {
        let is_missing = |&&(action, button): &&(A, Button)| {
            let taken = |it: &(A, Button)| it.1 == button && !defaults.bindings.contains(it);
            !self.buttons(action).any(|it| is_on_pad(it) == is_on_pad(button))
                && !self.bindings.iter().any(taken)
        };
        let missing: Vec<_> = defaults.bindings.iter().filter(is_missing).copied().collect();
        self.bindings.extend(missing);
        self
    }

    /// The slot of the only pad that is heard, if one is chosen.
    pub fn pad(&self) -> Option<usize> {
        self.pad
    }

    /// Whether any of the action's buttons is down.
    pub fn held(&self, input: &Input, action: A) -> bool {
        self.buttons(action).any(|button| self.read(input, button, Input::held, Pad::held))
    }

    /// Whether the action began since the last step. A second button, pressed while the first is
    /// held, does not begin it again.
    pub fn pressed(&self, input: &Input, action: A) -> bool {
        self.buttons(action).any(|button| self.read(input, button, Input::pressed, Pad::pressed))
            && !self.lasted(input, action)
    }

    /// Whether the action ended since the last step, as the last of its buttons came up.
    pub fn released(&self, input: &Input, action: A) -> bool {
        self.buttons(action).any(|button| self.read(input, button, Input::released, Pad::released))
            && !self.lasted(input, action)
    }

    /// How far the furthest of the action's buttons is pushed, from 0 to 1. A key is 0 or 1.
    pub fn value(&self, input: &Input, action: A) -> f32 {
        let values = self.buttons(action).map(|it| self.read(input, it, Input::value, Pad::value));
        values.fold(0.0, f32::max)
    }

    /// The value of `more` less that of `less`, from −1 to 1.
    pub fn axis(&self, input: &Input, less: A, more: A) -> f32 {
        self.value(input, more) - self.value(input, less)
    }

    /// Four actions as one direction, with +x right and +y up. It is at most 1 long, so two keys
    /// are no faster than one; a stick keeps its angle and its length.
    pub fn direction(&self, input: &Input, left: A, right: A, down: A, up: A) -> Vec2 {
        vec2(self.axis(input, left, right), self.axis(input, down, up)).clamp_length_max(1.0)
    }

    /// The action's buttons, in the order that they were bound.
    pub fn buttons(&self, action: A) -> impl Iterator<Item = Button> + '_ {
        self.bindings.iter().filter(move |(it, _)| *it == action).map(|(_, button)| *button)
    }

    /// The names of the action's buttons on a US keyboard and an Xbox pad, such as "Space / Pad A". It
    /// is empty if there is none.
    pub fn label(&self, action: A) -> String {
        self.label_with(action, &ButtonNames::default())
    }

    /// The same, by the names that `Input::button_names` gives for the player's own devices.
    pub fn label_with(&self, action: A, names: &ButtonNames) -> String {
        let names = self.pad.map_or(names.clone(), |slot| names.for_pad(slot));
        self.buttons(action).map(|button| names.of(button)).collect::<Vec<_>>().join(" / ")
    }

    /// Adds a button to an action, unless it has it.
    pub fn bind(&mut self, action: A, button: impl Into<Button>) {
        let binding = (action, button.into());
        if !self.bindings.contains(&binding) {
            self.bindings.push(binding);
        }
    }

    /// Takes a button from an action.
    pub fn unbind(&mut self, action: A, button: impl Into<Button>) {
        let binding = (action, button.into());
        self.bindings.retain(|it| *it != binding);
    }

    /// Puts `button` in the place of the action's first one on the same device: the keyboard and
    /// the mouse, or the pad. Other actions that had `button` get the old one in exchange.
    pub fn rebind(&mut self, action: A, button: impl Into<Button>) {
        let new = button.into();
        if self.bindings.contains(&(action, new)) {
            return;
        }
        let old = self.buttons(action).find(|it| is_on_pad(*it) == is_on_pad(new));
        for (other, button) in std::mem::take(&mut self.bindings) {
            match old {
                Some(old) if button == new => self.bind(other, old),
                Some(old) if (other, button) == (action, old) => self.bind(action, new),
                None if button == new => {}
                _ => self.bind(other, button),
            }
        }
        self.bind(action, new);
    }

    /// The button that this player pressed since the last step, for "press something to rebind".
    /// Of a stick's two directions it is the one that is pushed further.
    pub fn listen(&self, input: &Input) -> Option<Button> {
        let ours = input.presses().filter(|it| self.read(input, *it, Input::pressed, Pad::pressed));
        let value = |button| self.read(input, button, Input::value, Pad::value);
        ours.reduce(|best, next| if value(next) > value(best) { next } else { best })
    }

    /// Whether one of the action's buttons has been down all through this step.
    fn lasted(&self, input: &Input, action: A) -> bool {
        self.buttons(action).any(|button| {
            self.read(input, button, Input::held, Pad::held)
                && !self.read(input, button, Input::pressed, Pad::pressed)
        })
    }

    fn read<T>(
        &self,
        input: &Input,
        button: Button,
        of_any: impl Fn(&Input, Button) -> T,
        of_pad: impl Fn(&Pad, PadButton) -> T,
    ) -> T {
        match (button, self.pad) {
            (Button::Pad(button), Some(slot)) => of_pad(input.pad(slot), button),
            _ => of_any(input, button),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Key, MouseButton};

    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    enum Act {
        Jump,
        Fire,
        Left,
        Right,
        Down,
        Up,
    }
    use Act::*;

    fn actions() -> Actions<Act> {
        Actions::default()
            .with_all([(Jump, Key::Space), (Right, Key::D), (Up, Key::W)])
            .with(Fire, MouseButton::Left)
            .with_all([(Jump, PadButton::South), (Fire, PadButton::RightTrigger)])
            .with_all([(Left, PadButton::LeftStickLeft), (Right, PadButton::LeftStickRight)])
            .with_all([(Down, PadButton::LeftStickDown), (Up, PadButton::LeftStickUp)])
    }

    fn jump(actions: &Actions<Act>, input: Input) -> [bool; 3] {
        [actions.pressed(&input, Jump), actions.held(&input, Jump), actions.released(&input, Jump)]
    }

    #[test]
    fn directions_are_bound_to_both_sets_of_keys_and_to_the_pad() {
        let actions = Actions::default().with_directions(Left, Right, Down, Up);
        let way = |input: Input| actions.direction(&input, Left, Right, Down, Up).to_array();
        let none = Input::default;
        assert_eq!(way(none().with_held(Key::Left)), [-1.0, 0.0]);
        assert_eq!(way(none().with_held(Key::S)), [0.0, -1.0]);
        assert_eq!(way(none().with_held(PadButton::Right)), [1.0, 0.0]);
        assert_eq!(way(none().with_held(PadButton::Up)), [0.0, 1.0]);
    }

    #[test]
    fn an_action_lasts_from_its_first_button_down_to_its_last_up() {
        let (none, actions) = (Input::default, actions());
        let steps = [
            none().with_pressed(Key::Space),
            none().with_held(Key::Space).with_pressed(PadButton::South),
            none().with_released(Key::Space).with_held(PadButton::South),
            none().with_released(PadButton::South),
            none().with_pressed(Key::Space).with_released(Key::Space),
        ];
        let (t, f) = (true, false);
        assert_eq!(
            steps.map(|input| jump(&actions, input)),
            [[t, t, f], [f, t, f], [f, t, f], [f, f, t], [t, f, t]]
        );
    }

    #[test]
    fn sticks_and_triggers_give_analogue_values_and_two_keys_are_no_faster_than_one() {
        let pad = Pad::default().with_left_stick(vec2(-0.3, 0.4)).with_right_trigger(0.25);
        let input = Input::default().with_pad(2, pad);
        assert_eq!(actions().direction(&input, Left, Right, Down, Up), vec2(-0.3, 0.4));
        assert_eq!((actions().value(&input, Fire), actions().held(&input, Fire)), (0.25, false));
        let keys = Input::default().with_held(Key::W).with_held(Key::D);
        let diagonal = actions().direction(&keys, Left, Right, Down, Up);
        assert!(diagonal.abs_diff_eq(Vec2::splat(0.5_f32.sqrt()), 1e-6));
    }

    #[test]
    fn a_player_with_a_pad_of_their_own_hears_no_other() {
        let input = Input::default().with_pad(1, Pad::default().with_pressed(PadButton::South));
        let players = [None, Some(0), Some(1), Some(9)].map(|slot| actions().with_pad(slot));
        assert_eq!(players.clone().map(|it| it.pressed(&input, Jump)), [true, false, true, false]);
        assert_eq!(players.map(|it| it.listen(&input).is_some()), [true, false, true, false]);
    }

    #[test]
    fn rebinding_replaces_the_button_of_the_same_device_and_swaps_a_taken_one() {
        let mut actions = actions();
        actions.rebind(Jump, Key::ShiftLeft);
        assert_eq!(actions.label(Jump), "Left Shift / Pad A");
        actions.rebind(Jump, PadButton::RightTrigger);
        assert_eq!(actions.label(Jump), "Left Shift / Right trigger");
        assert_eq!(actions.label(Fire), "Left click / Pad A");
        actions.rebind(Left, Key::D);
        assert_eq!(actions.label(Left), "Left stick left / D");
        assert_eq!(actions.label(Right), "Left stick right");
        let before = actions.clone();
        actions.rebind(Left, Key::D);
        assert_eq!(actions, before);
    }

    #[test]
    fn listening_to_a_slanted_stick_gives_its_main_direction() {
        let pad = Pad::default().with_left_stick(vec2(0.8, 0.6));
        let pad = pad.with_pressed(PadButton::LeftStickUp).with_pressed(PadButton::LeftStickRight);
        let heard = actions().listen(&Input::default().with_pad(0, pad));
        assert_eq!(heard, Some(PadButton::LeftStickRight.into()));
    }

    #[test]
    fn defaults_fill_each_device_and_leave_a_button_that_the_player_took() {
        let filled = Actions::default().with(Jump, Key::W).with_defaults(&actions());
        assert_eq!([Jump, Up].map(|it| filled.label(it)), ["W / Pad A", "Left stick up"]);
    }

    #[test]
    fn saved_bindings_load_as_they_always_have_and_gain_new_actions() {
        let saved = r#"{"bindings":[["Jump",{"Key":"J"}],["Jump",{"Pad":"North"}]],"pad":1}"#;
        let loaded: Actions<Act> = serde_json::from_str(saved).unwrap();
        assert_eq!(serde_json::to_string(&loaded).unwrap(), saved);
        let mut loaded = loaded.with_defaults(&actions());
        assert_eq!([Jump, Up].map(|it| loaded.label(it)), ["J / Pad Y", "W / Left stick up"]);
        loaded.unbind(Jump, Key::J);
        assert_eq!((loaded.label(Jump).as_str(), loaded.pad()), ("Pad Y", Some(1)));
    }
}
