//! What text fields copy to and paste from.

use kineo_ui::ClipboardRequest;

use super::events::Events;

/// The system's clipboard.
pub trait SystemClipboard: Send {
    /// Replaces what it holds.
    fn copy(&mut self, text: &str);
    /// `None` if it cannot be reached. One that delivers what is pasted by itself gives an empty text.
    fn paste(&mut self) -> Option<String>;
}

/// It is the game's own, unless a window has given it the system's.
#[derive(Default)]
pub struct Clipboard {
    pub system: Option<Box<dyn SystemClipboard>>,
    own: String,
}

impl Clipboard {
    /// `room` is how many more characters the text field takes.
    pub fn serve(&mut self, request: ClipboardRequest, events: &mut Events, room: usize) {
        match request {
            ClipboardRequest::Copy(text) => {
                self.system.iter_mut().for_each(|system| system.copy(&text));
                self.own = text;
            }
            ClipboardRequest::Paste => {
                let text = self.system.as_mut().and_then(|system| system.paste());
                events.paste(text.as_ref().unwrap_or(&self.own), room);
            }
        }
    }
}
