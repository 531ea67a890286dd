//! A stick and buttons on the screen, which stand in for a pad or for keys.

use crate::scene::id::hash_name;
use crate::ui::widget::{Kind, Widget};
use crate::{Align, Button, Color, Id, Text, Ui};

fn disc(id: Id, kind: Kind, size: f32) -> Ui {
    Ui::row()
        .marked(Widget { id, kind })
        .with_width(size)
        .with_height(size)
        .with_corner_radius(size)
        .with_align(Align::Center)
        .with_justify(Align::Center)
        .with_background(Color::BLACK.with_alpha(0.4))
        .with_border(2.0, Color::WHITE.with_alpha(0.35))
}

fn stick(side: usize) -> Ui {
    disc(Id::new("kineo:touch-stick", side as u32), Kind::TouchStick(side), 140.0)
}

/// Touch controls. They show only while `Input::uses_touch`, and only fingers work them, so a game
/// can have them in its Scene on every device. What they do reaches `step`, and so `Actions`, as
/// if pad 0 or the keyboard had done it. They are placed and styled like any other panel.
impl Ui {
    /// A round button, 72 pixels wide, that holds `button` down while a finger is on it. Children,
    /// such as an image, follow its label. No two in a Scene may have the same label and button.
    pub fn touch_button(text: impl Into<Text>, button: impl Into<Button>) -> Ui {
        let (text, button) = (text.into(), button.into());
        let id = Id::from(hash_name(&format!("kineo:touch-button {button:?} {}", text.as_str())));
        let label = (!text.as_str().is_empty()).then(|| Ui::text(text));
        disc(id, Kind::TouchButton(button), 72.0).with_all(label)
    }

    /// A stick, 140 pixels wide, that is pad 0's left stick.
    pub fn left_touch_stick() -> Ui {
        stick(0)
    }

    /// A stick, 140 pixels wide, that is pad 0's right stick.
    pub fn right_touch_stick() -> Ui {
        stick(1)
    }
}
