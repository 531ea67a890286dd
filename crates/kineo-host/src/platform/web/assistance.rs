//! The browser's clipboard, and what its screen reader is given to say.

use kineo_core::Id;
use kineo_ui::{Role, Spoken, Widgets};

use super::page;
use crate::input::clipboard::SystemClipboard;

pub struct Clipboard;

impl SystemClipboard for Clipboard {
    fn copy(&mut self, text: &str) {
        page::copy(text);
    }

    /// A page may not read the clipboard. It is told of a paste, and `devices` hears that.
    fn paste(&mut self) -> Option<String> {
        Some(String::new())
    }
}

/// AccessKit has no adapter for a page, so a live region gets the focus and each line of dialogue.
#[derive(Default)]
pub struct Announcer {
    edition: (u64, Option<Id>),
    said: [String; 2],
}

impl Announcer {
    /// Call it after each frame.
    pub fn follow(&mut self, widgets: &Widgets) {
        if std::mem::replace(&mut self.edition, widgets.edition()) == self.edition {
            return;
        }
        let live = widgets.live_texts().collect::<Vec<_>>().join(" ");
        let now = [live, widgets.spoken_focus().map_or(String::new(), phrase)];
        for (said, now) in self.said.iter_mut().zip(now).filter(|(said, now)| **said != *now) {
            *said = now;
            page::announce(said);
        }
    }
}

/// It has no words of ours, which would be in the wrong language.
fn phrase(Spoken { role, label, hint, .. }: Spoken) -> String {
    let value = match role {
        Role::Toggle(on) => if on { "☑" } else { "☐" }.into(),
        Role::Slider { value, .. } => ((value * 100.0).round() / 100.0).to_string(),
        Role::Choice(text) | Role::TextField { text, .. } => text,
        _ => String::new(),
    };
    Vec::from_iter([label, value, hint].into_iter().filter(|it| !it.is_empty())).join(", ")
}
