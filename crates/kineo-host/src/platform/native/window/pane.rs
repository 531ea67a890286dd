//! The open window: what the Scene has asked of it, and what the system has said of it.

use std::env::consts::OS;
use std::sync::Arc;

use glam::{Vec2, vec2};
use kineo_core::Cursor;
use winit::dpi::{LogicalPosition, LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{
    CursorGrabMode, CursorIcon, CustomCursor, Fullscreen, Icon, Window, WindowAttributes,
};

use super::cursor::{Look, Request, request};
use super::display;
use super::screen_reader::ScreenReader;
use crate::error::Error;
use crate::input::events::Event;
use crate::present::frames::Settings;

pub struct Pane {
    pub screen_reader: ScreenReader,
    pub window: Arc<Window>,
    /// Kept from the window's events: winit panics if it is asked after the window is gone.
    pub pixels: PhysicalSize<u32>,
    cursor: Option<Cursor>,
    /// The image for [`Look::Blank`], on a system that needs it.
    blank: Option<CustomCursor>,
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

/// A fullscreen game hides the menu bar and the Dock.
#[cfg(target_os = "macos")]
fn for_this_system(attributes: WindowAttributes, _: &ActiveEventLoop) -> WindowAttributes {
    winit::platform::macos::WindowAttributesExtMacOS::with_borderless_game(attributes, true)
}

/// A Wayland desktop finds a window's name and icon by its app id. That is the program's file name,
/// as winit has it on X11. The two systems' `with_name` set the same field.
#[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
fn for_this_system(attributes: WindowAttributes, event_loop: &ActiveEventLoop) -> WindowAttributes {
    use winit::platform::x11::{ActiveEventLoopExtX11, WindowAttributesExtX11};
    let program = std::env::current_exe().unwrap_or_default();
    match program.file_name().filter(|_| !event_loop.is_x11()) {
        Some(name) => attributes.with_name(name.to_string_lossy(), ""),
        None => attributes,
    }
}

/// The taskbar has an icon of its own.
#[cfg(windows)]
fn for_this_system(attributes: WindowAttributes, _: &ActiveEventLoop) -> WindowAttributes {
    let icon = attributes.window_icon.clone();
    winit::platform::windows::WindowAttributesExtWindows::with_taskbar_icon(attributes, icon)
}

fn blank_cursor(event_loop: &ActiveEventLoop) -> Option<CustomCursor> {
    let is_needed = request(Cursor::ConfinedHidden, OS).look == Look::Blank;
    let image = is_needed.then(|| CustomCursor::from_rgba(vec![0; 32 * 32 * 4], 32, 32, 0, 0))?;
    Some(event_loop.create_custom_cursor(image.ok()?))
}

impl Pane {
    pub fn open(
        event_loop: &ActiveEventLoop,
        title: &str,
        icon: Option<Icon>,
        settings: Settings,
    ) -> Result<Pane, Error> {
        let title = title.replace('\0', " ");
        let attributes = Window::default_attributes()
            .with_visible(false)
            .with_title(&title)
            .with_window_icon(icon)
            .with_inner_size(logical(settings.size))
            .with_fullscreen(fullscreen(settings.fullscreen));
        let attributes = for_this_system(attributes, event_loop);
        let window = event_loop.create_window(attributes).map_err(display::no_window)?;
        let screen_reader = ScreenReader::new(event_loop, &window, title);
        window.set_visible(true);
        Ok(Pane {
            screen_reader,
            pixels: window.inner_size(),
            window: Arc::new(window),
            cursor: None,
            blank: blank_cursor(event_loop),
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
        self.screen_reader.hear(&self.window, event);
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
        let Request { look, grabs, fetches } = request(cursor, OS);
        if fetches && !self.has_pointer {
            let middle = PhysicalPosition::new(self.pixels.width / 2, self.pixels.height / 2);
            let _ = self.window.set_cursor_position(middle);
        }
        match &self.blank {
            Some(blank) if look == Look::Blank => self.window.set_cursor(blank.clone()),
            Some(_) => self.window.set_cursor(CursorIcon::Default),
            None => {}
        }
        self.window.set_cursor_visible(look != Look::Hidden);
        let grab = |mode: &CursorGrabMode| self.window.set_cursor_grab(*mode).is_ok();
        if grabs.is_empty() {
            grab(&CursorGrabMode::None);
        }
        // A window that is not on the screen yet cannot hold it, so that is tried again.
        self.cursor = (grabs.is_empty() || grabs.iter().any(grab)).then_some(cursor);
    }

    pub fn holds_pointer(&self) -> bool {
        self.cursor.is_some_and(|cursor| !request(cursor, OS).grabs.is_empty())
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
