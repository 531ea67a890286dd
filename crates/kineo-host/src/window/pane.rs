//! The open window: what the Scene has asked of it, and what the system has said of it.

use std::sync::Arc;

use glam::{Vec2, vec2};
use kineo_core::Cursor;
use winit::dpi::{LogicalPosition, LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, Fullscreen, Window};

use super::display;
use crate::error::Error;
use crate::events::Event;
use crate::showing::Settings;

pub struct Pane {
    pub window: Arc<Window>,
    /// Kept from the window's events: winit panics if it is asked after the window is gone.
    pub pixels: PhysicalSize<u32>,
    cursor: Option<Cursor>,
    pub focused: bool,
    /// Whether the input method is on.
    pub composes: bool,
    /// The size and the fullscreen that it was last given.
    size: (u32, u32),
    fullscreen: bool,
    is_covered: bool,
    has_pointer: bool,
}

fn logical((width, height): (u32, u32)) -> LogicalSize<u32> {
    LogicalSize::new(width, height)
}

fn fullscreen(on: bool) -> Option<Fullscreen> {
    on.then_some(Fullscreen::Borderless(None))
}

impl Pane {
    pub fn open(
        event_loop: &ActiveEventLoop,
        title: &str,
        settings: Settings,
    ) -> Result<Pane, Error> {
        let attributes = Window::default_attributes()
            .with_title(title.replace('\0', " "))
            .with_inner_size(logical(settings.size))
            .with_fullscreen(fullscreen(settings.fullscreen));
        let window = event_loop.create_window(attributes).map_err(display::no_window)?;
        Ok(Pane {
            pixels: window.inner_size(),
            window: Arc::new(window),
            cursor: None,
            focused: true,
            composes: false,
            size: settings.size,
            fullscreen: settings.fullscreen,
            is_covered: false,
            has_pointer: false,
        })
    }

    /// Takes in what an event says of the window itself, and gives what the game is to hear of it.
    pub fn hear(&mut self, event: &WindowEvent) -> Option<Event> {
        match *event {
            WindowEvent::Resized(pixels) => {
                self.pixels = pixels;
                return Some(self.size());
            }
            WindowEvent::ScaleFactorChanged { .. } => return Some(self.size()),
            WindowEvent::Focused(focused) => {
                self.focused = focused;
                return Some(Event::Focus(focused));
            }
            WindowEvent::Occluded(is_covered) => self.is_covered = is_covered,
            WindowEvent::CursorEntered { .. } => self.has_pointer = true,
            WindowEvent::CursorLeft { .. } => self.has_pointer = false,
            _ => {}
        }
        None
    }

    /// Each system tells of a minimised window in its own way: macOS calls it covered, Windows
    /// gives it no size, and X11 has to be asked.
    pub fn is_in_sight(&self) -> bool {
        !self.is_covered
            && self.pixels.width.min(self.pixels.height) > 0
            && (self.focused || self.window.is_minimized() != Some(true))
    }

    /// Changes what the Scene has changed, and leaves the rest as the player has it.
    pub fn follow(&mut self, settings: Settings) {
        if std::mem::replace(&mut self.fullscreen, settings.fullscreen) != settings.fullscreen {
            self.window.set_fullscreen(fullscreen(settings.fullscreen));
        }
        // Windows would shrink a fullscreen window, and the others would forget the size.
        if settings.size != self.size && !self.fullscreen {
            self.size = settings.size;
            // Where the size changes at once, no event may follow.
            self.pixels = self.window.request_inner_size(logical(self.size)).unwrap_or(self.pixels);
        }
    }

    pub fn set_cursor(&mut self, cursor: Cursor) {
        let cursor = if self.focused { cursor } else { Cursor::Free };
        if self.cursor == Some(cursor) {
            return;
        }
        if cfg!(target_os = "macos") && cursor == Cursor::Locked && !self.has_pointer {
            // It would be locked over another window, which the next click would go to.
            let middle = PhysicalPosition::new(self.pixels.width / 2, self.pixels.height / 2);
            let _ = self.window.set_cursor_position(middle);
        }
        self.window.set_cursor_visible(matches!(cursor, Cursor::Free | Cursor::Confined));
        // X11 has only the second way to hold the pointer, and macOS only the first.
        let grab = |mode| self.window.set_cursor_grab(mode).is_ok();
        let done = match cursor {
            Cursor::Locked => grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined),
            _ if holds(cursor) => grab(CursorGrabMode::Confined),
            _ => grab(CursorGrabMode::None),
        };
        // A window that is not on the screen yet cannot hold it, so that is tried again.
        self.cursor = (done || !holds(cursor)).then_some(cursor);
    }

    pub fn holds_pointer(&self) -> bool {
        self.cursor.is_some_and(holds)
    }

    /// Turns the input method on beside a text field with these corners, or off. Without it macOS
    /// has no dead keys; with it, a game's own keys could be taken for the start of a word.
    pub fn set_field(&mut self, corners: Option<(Vec2, Vec2)>) {
        if std::mem::replace(&mut self.composes, corners.is_some()) != self.composes {
            self.window.set_ime_allowed(self.composes);
        }
        if let Some((min, max)) = corners {
            let size = LogicalSize::new(max.x - min.x, max.y - min.y);
            self.window.set_ime_cursor_area(LogicalPosition::new(min.x, min.y), size);
        }
    }

    pub fn size(&self) -> Event {
        let size = self.pixels.to_logical::<f32>(self.window.scale_factor());
        Event::Size(vec2(size.width, size.height))
    }
}

/// Whether this system keeps such a cursor in the window.
fn holds(cursor: Cursor) -> bool {
    match cursor {
        Cursor::Locked => true,
        Cursor::Confined | Cursor::ConfinedHidden => !cfg!(target_os = "macos"),
        _ => false,
    }
}
