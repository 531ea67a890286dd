//! The desktop's clipboard.

use crate::input::clipboard::SystemClipboard;

/// It is opened when it is first used. On Linux, what was copied is there for as long as it is kept.
#[derive(Default)]
pub struct Desktop(Option<arboard::Clipboard>);

impl Desktop {
    fn open(&mut self) -> Option<&mut arboard::Clipboard> {
        self.0 = self.0.take().or_else(|| arboard::Clipboard::new().ok());
        self.0.as_mut()
    }
}

impl SystemClipboard for Desktop {
    fn copy(&mut self, text: &str) {
        // The game's own clipboard has it in any case.
        _ = self.open().map(|clipboard| clipboard.set_text(text));
    }

    fn paste(&mut self) -> Option<String> {
        Some(self.open()?.get_text().unwrap_or_default())
    }
}
