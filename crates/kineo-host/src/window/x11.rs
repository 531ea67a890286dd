//! Makes up for what winit gets wrong on X11.

use winit::event::{DeviceEvent, ElementState};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

/// What has to be remembered about a window on X11.
pub struct X11 {
    window: u32,
    wheel_released: bool,
    /// A motion whose copy has yet to come.
    echo: Option<(f64, f64)>,
}

impl X11 {
    /// `None` on every other system.
    pub fn of(window: &Window) -> Option<X11> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else {
            return None;
        };
        Some(X11 { window: handle.window as u32, wheel_released: false, echo: None })
    }

    /// winit hears keys only once its window has been given the focus, which is a window manager's
    /// job. Where there is none, as in a kiosk or under Xvfb, the window takes the focus itself.
    pub fn take_focus_if_unmanaged(&self) {
        let _ = take_focus(self.window);
    }

    /// Whether a device's event is news. While the pointer is grabbed, the server sends each motion
    /// twice: to the grab, and to the root window.
    pub fn admits(&mut self, event: &DeviceEvent, grabbed: bool) -> bool {
        self.wheel_released =
            matches!(event, DeviceEvent::Button { button: 4..=7, state: ElementState::Released });
        let DeviceEvent::MouseMotion { delta } = *event else { return true };
        let is_echo = self.echo.take() == Some(delta);
        self.echo = (grabbed && !is_echo).then_some(delta);
        !is_echo
    }

    /// Whether the wheel event that comes now is news. VNC and xdotool send a notch as a click of a
    /// button from 4 to 7, and winit counts both its press and its release.
    pub fn admits_wheel(&self) -> bool {
        !self.wheel_released
    }
}

#[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
fn take_focus(window: u32) -> Result<(), Box<dyn std::error::Error>> {
    use x11rb::protocol::xproto::{ConnectionExt, EventMask, InputFocus};

    let (x, _) = x11rb::connect(None)?;
    let root = x.get_geometry(window)?.reply()?.root;
    // To be a window manager is to ask for this event.
    let asked = x.get_window_attributes(root)?.reply()?.all_event_masks;
    if !asked.contains(EventMask::SUBSTRUCTURE_REDIRECT) {
        x.set_input_focus(InputFocus::PARENT, window, x11rb::CURRENT_TIME)?.check()?;
    }
    Ok(())
}

#[cfg(not(all(unix, not(target_vendor = "apple"), not(target_os = "android"))))]
fn take_focus(_: u32) -> Result<(), Box<dyn std::error::Error>> {
    Ok(())
}
