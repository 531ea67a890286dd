//! Keys and mouse buttons.

use serde::{Deserialize, Serialize};

use crate::PadButton;

/// A key, by its position. Letters are named for a US keyboard: `Key::W` is the key above
/// `Key::S` on every layout. For what the player typed, read `Input::text`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each name is the key's label")]
#[rustfmt::skip]
pub enum Key {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z, Digit0, Digit1,
    Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Up, Down, Left, Right, Space,
    Enter, Escape, Tab, Backspace, Delete, Insert, Home, End, PageUp, PageDown, ShiftLeft,
    ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight, CapsLock,
    Backquote, Minus, Equal, BracketLeft, BracketRight, Backslash, Semicolon, Quote, Comma, Period,
    Slash, IntlBackslash, IntlRo, IntlYen, ContextMenu, PrintScreen, ScrollLock, Pause, NumLock, F1,
    F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, Numpad0, Numpad1, Numpad2, Numpad3, Numpad4,
    Numpad5, Numpad6, Numpad7, Numpad8, Numpad9, NumpadAdd, NumpadSubtract, NumpadMultiply,
    NumpadDivide, NumpadDecimal, NumpadEnter,
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MouseButton {
    /// The main button.
    Left,
    /// The second button.
    Right,
    /// The wheel, pressed.
    Middle,
    /// The nearer side button.
    Back,
    /// The further side button.
    Forward,
}

/// Anything that can be held, pressed and released. Keys, mouse buttons and pads' buttons convert
/// to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Button {
    /// A key.
    Key(Key),
    /// A mouse button.
    Mouse(MouseButton),
    /// A button, a trigger or a stick's direction, of any pad.
    Pad(PadButton),
}

impl From<Key> for Button {
    fn from(key: Key) -> Self {
        Button::Key(key)
    }
}

impl From<PadButton> for Button {
    fn from(button: PadButton) -> Self {
        Button::Pad(button)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Button::Mouse(button)
    }
}
