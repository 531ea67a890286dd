//! What buttons are called on an options screen.

use std::fmt::{self, Display, Formatter};

use crate::{Button, Key, MouseButton, PadButton};

/// `"PageUp"` as `["Page", "Up"]`, and `"Numpad4"` as `["Numpad", "4"]`.
fn words(name: &str) -> Vec<&str> {
    let starts = name.match_indices(|it: char| !it.is_ascii_lowercase()).map(|(at, _)| at);
    let ends = starts.clone().skip(1).chain([name.len()]);
    starts.zip(ends).map(|(start, end)| &name[start..end]).collect()
}

/// What a US keyboard has printed on it, such as `W`, `1`, `[` or `Left Shift`.
impl Display for Key {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = format!("{self:?}");
        f.pad(&match words(&name)[..] {
            ["F", ..] => name.clone(),
            ["Digit", digit] => digit.into(),
            ["Escape"] => "Esc".into(),
            ["Backquote"] => "`".into(),
            ["Minus"] => "-".into(),
            ["Equal"] => "=".into(),
            ["Bracket", "Left"] => "[".into(),
            ["Bracket", "Right"] => "]".into(),
            ["Backslash"] => "\\".into(),
            ["Semicolon"] => ";".into(),
            ["Quote"] => "'".into(),
            ["Comma"] => ",".into(),
            ["Period"] => ".".into(),
            ["Slash"] => "/".into(),
            [arrow @ ("Up" | "Down" | "Left" | "Right")] => format!("{arrow} Arrow"),
            ["Control", side] => format!("{side} Ctrl"),
            [key, side @ ("Left" | "Right")] => format!("{side} {key}"),
            ref words => words.join(" "),
        })
    }
}

/// Such as `Left click`.
impl Display for MouseButton {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            MouseButton::Left => "Left click",
            MouseButton::Right => "Right click",
            MouseButton::Middle => "Middle click",
            MouseButton::Back => "Mouse back",
            MouseButton::Forward => "Mouse forward",
        })
    }
}

/// With the letters of an Xbox pad: such as `Pad A`, `D-pad up` or `Left trigger`.
impl Display for PadButton {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = format!("{self:?}");
        f.pad(&match words(&name)[..] {
            ["South"] => "Pad A".into(),
            ["East"] => "Pad B".into(),
            ["West"] => "Pad X".into(),
            ["North"] => "Pad Y".into(),
            [way @ ("Up" | "Down" | "Left" | "Right")] => format!("D-pad {}", way.to_lowercase()),
            [side, "Stick"] => format!("{side} stick click"),
            [side, ref rest @ ..] if !rest.is_empty() => {
                format!("{side} {}", rest.join(" ").to_lowercase())
            }
            _ => name.clone(),
        })
    }
}

/// Its name for a player, in English.
impl Display for Button {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Button::Key(key) => key.fmt(f),
            Button::Mouse(button) => button.fmt(f),
            Button::Pad(button) => button.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buttons_have_names_that_a_player_knows() {
        use Key::*;
        let keys = [F, F11, Digit7, Left, PageUp, ControlRight, BracketLeft, Numpad4, Space];
        assert_eq!(
            keys.map(|key| key.to_string()).join(", "),
            "F, F11, 7, Left Arrow, Page Up, Right Ctrl, [, Numpad 4, Space"
        );
        let pad = [PadButton::Up, PadButton::LeftStick, PadButton::RightStickUp, PadButton::Start];
        assert_eq!(
            pad.map(|button| Button::from(button).to_string()).join(", "),
            "D-pad up, Left stick click, Right stick up, Start"
        );
    }
}
