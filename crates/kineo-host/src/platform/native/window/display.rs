//! Connects to the display, or says why that cannot be done.

use winit::event_loop::EventLoop;

use crate::error::{Error, ErrorKind};

/// Opens the connection, once in a process.
pub fn connect() -> Result<EventLoop<()>, Error> {
    check_display()?;
    let mut builder = EventLoop::builder();
    // There the game runs on a thread with a larger stack.
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    builder.build().map_err(|error| {
        let advice = match cfg!(target_os = "linux") {
            true => {
                "; check that the display runs, and that its libraries are installed \
                 (libxcursor1, libxi6 and libx11-xcb1, or libwayland-client0, on Debian and Ubuntu)"
            }
            false => "",
        };
        no_display(&(cause_of(error) + advice))
    })
}

/// The error for a window that could not be made.
pub fn no_window(error: impl ToString) -> Error {
    no_display(&cause_of(error))
}

pub fn lost() -> Error {
    Error::new(ErrorKind::Display, "the connection to the display was lost")
}

fn no_display(cause: &str) -> Error {
    Error::new(
        ErrorKind::Display,
        format!(
            "no window can be opened: {cause}. To run without one, use --headless with --steps, --input or --replay"
        ),
    )
}

/// winit panics if it cannot load its keyboard library, and its other errors name its own source
/// files, so the usual causes are looked for first.
#[cfg(all(unix, not(target_vendor = "apple"), not(target_os = "android")))]
fn check_display() -> Result<(), Error> {
    let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let wayland = set("WAYLAND_DISPLAY") || set("WAYLAND_SOCKET");
    if !wayland && !set("DISPLAY") {
        return Err(no_display("there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)"));
    }
    let wayland = wayland && cfg!(feature = "wayland");
    if !wayland && !set("DISPLAY") {
        return Err(no_display("the game is built without Wayland, and DISPLAY is not set"));
    }
    if xkbcommon_dl::xkbcommon_option().is_none()
        || (!wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none())
    {
        return Err(no_display(
            "libxkbcommon is missing; install it (libxkbcommon-x11-0 on Debian and Ubuntu)",
        ));
    }
    Ok(())
}

#[cfg(not(all(unix, not(target_vendor = "apple"), not(target_os = "android"))))]
fn check_display() -> Result<(), Error> {
    Ok(())
}

/// Drops the place in winit's source that its errors start with.
fn cause_of(error: impl ToString) -> String {
    let text = error.to_string();
    let cause = text.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    cause.map_or(text.as_str(), |(_, cause)| cause).to_owned()
}
