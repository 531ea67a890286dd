//! Makes up for what winit gets wrong on X11.

use std::sync::atomic::{AtomicBool, Ordering};

use winit::event::{DeviceEvent, ElementState};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

static IS_SERVER_LOST: AtomicBool = AtomicBool::new(false);

/// Whether the X server has gone away, as it does when the user logs out.
pub fn is_server_lost() -> bool {
    IS_SERVER_LOST.load(Ordering::Relaxed)
}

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
        #[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
        outlive_server(window);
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

/// Keeps Xlib from ending the process when the server goes away, so that the game can save. A libX11
/// older than 1.7 has no way to.
#[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
#[allow(unsafe_code, reason = "winit does not offer Xlib's handlers")]
fn outlive_server(window: &Window) -> Option<()> {
    use std::ffi::{c_int, c_void};

    use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

    type Pointer = *mut c_void;
    type SetHandler = unsafe extern "C" fn(extern "C" fn(Pointer) -> c_int) -> Pointer;
    type SetExit = unsafe extern "C" fn(Pointer, extern "C" fn(Pointer, Pointer), Pointer);
    extern "C" fn note(_: Pointer) -> c_int {
        IS_SERVER_LOST.store(true, Ordering::Relaxed);
        0
    }
    extern "C" fn go_on(_: Pointer, _: Pointer) {}

    let RawDisplayHandle::Xlib(handle) = window.display_handle().ok()?.as_raw() else {
        return None;
    };
    // SAFETY: winit has loaded the library and keeps it. The two types are those of Xlib.h, and the
    // display is open for as long as the window is.
    unsafe {
        let xlib = libloading::Library::new("libX11.so.6").ok()?;
        let set_exit = xlib.get::<SetExit>(b"XSetIOErrorExitHandler").ok()?;
        let set_handler = xlib.get::<SetHandler>(b"XSetIOErrorHandler").ok()?;
        set_exit(handle.display?.as_ptr(), go_on, std::ptr::null_mut());
        set_handler(note);
    }
    Some(())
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
