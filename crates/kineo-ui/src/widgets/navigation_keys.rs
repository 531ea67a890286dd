//! What keys and pads mean to widgets, and how they repeat.

use kineo_core::input::names::shortcut_letter;
use kineo_core::{Button, Input, Key, MouseButton, PadButton};

/// How long a button is held before it repeats, and the time between repeats, in seconds.
const REPEAT_DELAY: f32 = 0.4;
const REPEAT_INTERVAL: f32 = 0.08;

/// Ctrl, and a Mac's Command.
const CONTROLS: [Key; 4] = [Key::ControlLeft, Key::ControlRight, Key::SuperLeft, Key::SuperRight];

const SHIFTS: [Key; 2] = [Key::ShiftLeft, Key::ShiftRight];

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Up,
    Down,
    Left,
    Right,
    Tab,
    PageUp,
    PageDown,
    Backspace,
    Delete,
    Home,
    End,
    SelectAll,
    Copy,
    Cut,
    Paste,
    Undo,
    Redo,
    Accept,
    Back,
}

/// One press, or one repeat of it.
#[derive(Clone, Copy)]
pub struct KeyPress {
    pub action: Action,
    pub is_from_pad: bool,
    pub is_repeat: bool,
    /// Whether it picks up and drops what can be dragged, in place of its action.
    pub grabs: bool,
    pub shift: bool,
    pub control: bool,
}

/// The button that was pressed last, and the time until it repeats. Only a press starts it, so a
/// button that is still down from play does nothing to a menu that opens.
#[derive(Clone, Default)]
pub struct KeyRepeat(Option<(Button, f32)>);

impl KeyRepeat {
    pub fn read(&mut self, input: &Input, is_typing: bool, dt: f32) -> Vec<KeyPress> {
        let key_press = |button, is_repeat| {
            Some(KeyPress {
                action: action(button, input, is_typing)?,
                is_from_pad: matches!(button, Button::Pad(_)),
                is_repeat,
                grabs: !is_typing
                    && matches!(button, Button::Key(Key::Space) | Button::Pad(PadButton::West)),
                shift: is_down(input, SHIFTS),
                control: is_down(input, CONTROLS),
            })
        };
        let mut key_presses = Vec::new();
        for button in input.presses() {
            let Some(key_press) = key_press(button, false) else { continue };
            let repeats = !matches!(key_press.action, Action::Accept | Action::Back);
            self.0 = repeats.then_some((button, REPEAT_DELAY));
            key_presses.push(key_press);
        }
        self.0.take_if(|(button, _)| !input.held(*button));
        if let Some((button, wait)) = self.0.as_mut().filter(|_| key_presses.is_empty()) {
            *wait -= dt;
            if *wait < dt / 2.0 {
                *wait += REPEAT_INTERVAL;
                key_presses.extend(key_press(*button, true));
            }
        }
        key_presses
    }
}

fn is_down<const N: usize>(input: &Input, keys: [Key; N]) -> bool {
    keys.into_iter().any(|key| input.held(key) || input.pressed(key))
}

/// Whether this step's text was typed with Ctrl down. A step's text comes before its presses; and
/// Windows adds a Ctrl to AltGr, which is for typing.
pub fn is_shortcut(input: &Input) -> bool {
    CONTROLS.into_iter().any(|key| input.held(key) && !input.pressed(key))
        && !is_down(input, [Key::AltRight])
}

fn action(button: Button, input: &Input, is_typing: bool) -> Option<Action> {
    // A stick that is pushed down and a little aside must not move the slider that it passes.
    let lean = || input.left_stick().abs();
    Some(match button {
        // Alt with Tab is the system's, and with Enter it is many games' way to fill the screen.
        Button::Key(_) if is_down(input, [Key::AltLeft]) => return None,
        Button::Key(key) => match key {
            Key::Up => Action::Up,
            Key::Down => Action::Down,
            Key::Left => Action::Left,
            Key::Right => Action::Right,
            Key::Tab => Action::Tab,
            Key::PageUp => Action::PageUp,
            Key::PageDown => Action::PageDown,
            Key::Backspace => Action::Backspace,
            Key::Delete => Action::Delete,
            Key::Home => Action::Home,
            Key::End => Action::End,
            Key::Enter | Key::NumpadEnter => Action::Accept,
            Key::Space if !is_typing => Action::Accept,
            Key::Escape => Action::Back,
            Key::Insert if is_down(input, SHIFTS) => Action::Paste,
            _ if is_down(input, CONTROLS) && !is_down(input, [Key::AltRight]) => {
                match shortcut_letter(&input.button_names(), key)? {
                    'A' => Action::SelectAll,
                    'C' => Action::Copy,
                    'X' => Action::Cut,
                    'V' => Action::Paste,
                    'Z' if !is_down(input, SHIFTS) => Action::Undo,
                    'Y' | 'Z' => Action::Redo,
                    _ => return None,
                }
            }
            _ => return None,
        },
        Button::Pad(button) => match button {
            PadButton::Up => Action::Up,
            PadButton::Down => Action::Down,
            PadButton::Left => Action::Left,
            PadButton::Right => Action::Right,
            PadButton::LeftStickUp if lean().y >= lean().x => Action::Up,
            PadButton::LeftStickDown if lean().y >= lean().x => Action::Down,
            PadButton::LeftStickLeft if lean().y < lean().x || lean().y == 0.0 => Action::Left,
            PadButton::LeftStickRight if lean().y < lean().x || lean().y == 0.0 => Action::Right,
            PadButton::West => Action::Backspace,
            PadButton::South => Action::Accept,
            PadButton::East => Action::Back,
            _ => return None,
        },
        Button::Mouse(MouseButton::Back) => Action::Back,
        _ => return None,
    })
}
