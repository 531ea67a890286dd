//! What each system has to be asked for, to give the cursor that a Scene wants.

use kineo_core::Cursor;
use winit::window::CursorGrabMode::{self, Confined, Locked};

#[derive(Debug, PartialEq)]
pub enum Look {
    Arrow,
    Hidden,
    /// Shown, with an image that is all transparent.
    Blank,
}

#[derive(Debug, PartialEq)]
pub struct Request {
    pub look: Look,
    /// The ways to hold the pointer, to be tried in turn. With none it is free.
    pub grabs: &'static [CursorGrabMode],
    /// Whether a pointer that is outside the window has to be brought in first. It would be locked
    /// over another window, which the next click would go to.
    pub fetches: bool,
}

/// `os` is as in [`std::env::consts::OS`].
pub fn request(cursor: Cursor, os: &str) -> Request {
    let (look, grabs): (_, &[_]) = match (cursor, os) {
        // winit pins a hidden, confined pointer to the middle of the window there, and keeps it so
        // as the window moves. Its lock would hold it wherever it happens to be.
        (Cursor::Locked, "windows") => (Look::Hidden, &[Confined]),
        (Cursor::ConfinedHidden, "windows") => (Look::Blank, &[Confined]),
        // X11 has only the second way, and macOS only the first.
        (Cursor::Locked, _) => (Look::Hidden, &[Locked, Confined]),
        (Cursor::Confined, "macos") => (Look::Arrow, &[]),
        (Cursor::ConfinedHidden, "macos") | (Cursor::Hidden, _) => (Look::Hidden, &[]),
        (Cursor::Confined, _) => (Look::Arrow, &[Confined]),
        (Cursor::ConfinedHidden, _) => (Look::Hidden, &[Confined]),
        _ => (Look::Arrow, &[]),
    };
    Request { look, grabs, fetches: (cursor, os) == (Cursor::Locked, "macos") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_only_a_locked_pointer_is_pinned_and_always_inside_the_window() {
        use Cursor as C;
        for cursor in [C::Free, C::Hidden, C::Confined, C::ConfinedHidden, C::Locked] {
            let Request { look, grabs, .. } = request(cursor, "windows");
            assert!(!grabs.contains(&Locked), "{cursor:?}");
            assert_eq!(look == Look::Hidden && !grabs.is_empty(), cursor == C::Locked);
            assert_eq!(look == Look::Arrow, [C::Free, C::Confined].contains(&cursor));
            assert_eq!(grabs.is_empty(), [C::Free, C::Hidden].contains(&cursor));
        }
    }

    #[test]
    fn macos_locks_a_pointer_after_fetching_it_and_confines_none() {
        let locked = request(Cursor::Locked, "macos");
        assert!(locked.fetches && locked.grabs[0] == Locked);
        assert_eq!(request(Cursor::ConfinedHidden, "macos"), request(Cursor::Hidden, "macos"));
        assert_eq!(request(Cursor::Confined, "macos"), request(Cursor::Free, "macos"));
    }
}
