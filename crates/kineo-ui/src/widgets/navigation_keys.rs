//! What keys and pads mean to widgets, and how they repeat.

use kineo_core::{Button, Input, Key, MouseButton, PadButton};

/// How long a button is held before it repeats, and the time between repeats, in seconds.
const REPEAT_DELAY: f32 = 0.4;
const REPEAT_INTERVAL: f32 = 0.08;

/// Ctrl, and a Mac's Command.
const CONTROLS: [Key; 4] = [Key::ControlLeft, Key::ControlRight, Key::SuperLeft, Key::SuperRight];

#[derive(Clone, Copy, PartialEq)]
pub enum Act {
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
    Accept,
    Back,
}

/// One press, or one repeat of it.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub act: Act,
    pub is_from_pad: bool,
    pub is_repeat: bool,
    pub shift: bool,
    pub control: bool,
}

/// The button that was pressed last, and the time until it repeats. Only a press starts it, so a
/// button that is still down from play does nothing to a menu that opens.
#[derive(Default)]
pub struct Strokes(Option<(Button, f32)>);

impl Strokes {
    pub fn read(&mut self, input: &Input, is_typing: bool, dt: f32) -> Vec<Stroke> {
        let stroke = |button, is_repeat| {
            Some(Stroke {
                act: act(button, input, is_typing)?,
                is_from_pad: matches!(button, Button::Pad(_)),
                is_repeat,
                shift: is_down(input, [Key::ShiftLeft, Key::ShiftRight]),
                control: is_down(input, CONTROLS),
            })
        };
        let mut strokes = Vec::new();
        for button in input.presses() {
            let Some(stroke) = stroke(button, false) else { continue };
            let repeats = !matches!(stroke.act, Act::Accept | Act::Back);
            self.0 = repeats.then_some((button, REPEAT_DELAY));
            strokes.push(stroke);
        }
        self.0.take_if(|(button, _)| !input.held(*button));
        if let Some((button, wait)) = self.0.as_mut().filter(|_| strokes.is_empty()) {
            *wait -= dt;
            if *wait < dt / 2.0 {
                *wait += REPEAT_INTERVAL;
                strokes.extend(stroke(*button, true));
            }
        }
        strokes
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

fn act(button: Button, input: &Input, is_typing: bool) -> Option<Act> {
    // A stick that is pushed down and a little aside must not move the slider that it passes.
    let lean = || input.left_stick().abs();
    Some(match button {
        // Alt with Tab is the system's, and with Enter it is many games' way to fill the screen.
        Button::Key(_) if is_down(input, [Key::AltLeft]) => return None,
        Button::Key(key) => match key {
            Key::Up => Act::Up,
            Key::Down => Act::Down,
            Key::Left => Act::Left,
            Key::Right => Act::Right,
            Key::Tab => Act::Tab,
            Key::PageUp => Act::PageUp,
            Key::PageDown => Act::PageDown,
            Key::Backspace => Act::Backspace,
            Key::Delete => Act::Delete,
            Key::Home => Act::Home,
            Key::End => Act::End,
            Key::A if is_down(input, CONTROLS) && !is_down(input, [Key::AltRight]) => {
                Act::SelectAll
            }
            Key::Enter | Key::NumpadEnter => Act::Accept,
            Key::Space if !is_typing => Act::Accept,
            Key::Escape => Act::Back,
            _ => return None,
        },
        Button::Pad(button) => match button {
            PadButton::Up => Act::Up,
            PadButton::Down => Act::Down,
            PadButton::Left => Act::Left,
            PadButton::Right => Act::Right,
            PadButton::LeftStickUp if lean().y >= lean().x => Act::Up,
            PadButton::LeftStickDown if lean().y >= lean().x => Act::Down,
            PadButton::LeftStickLeft if lean().y < lean().x || lean().y == 0.0 => Act::Left,
            PadButton::LeftStickRight if lean().y < lean().x || lean().y == 0.0 => Act::Right,
            PadButton::West => Act::Backspace,
            PadButton::South => Act::Accept,
            PadButton::East => Act::Back,
            _ => return None,
        },
        Button::Mouse(MouseButton::Back) => Act::Back,
        _ => return None,
    })
}
