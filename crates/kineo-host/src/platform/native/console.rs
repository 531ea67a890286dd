//! A shipped game on Windows has no console of its own. Its messages go to the one that it was
//! started from, and without any a fatal error is shown in a dialog.

use std::fmt::Display;

/// Has stdout and stderr go to the parent's console, unless they go somewhere already.
pub fn attach() {
    #[cfg(windows)]
    windows::attach();
}

/// Shows what has been printed in a dialog too, if it was printed to nowhere.
pub fn show_if_unheard(fault: &impl Display) {
    #[cfg(windows)]
    windows::show_if_unheard(&fault.to_string());
    #[cfg(not(windows))]
    let _ = fault;
}

#[cfg(windows)]
#[allow(unsafe_code, reason = "these calls of the system have no safe form")]
mod windows {
    use std::ptr::null_mut;

    use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_UNKNOWN, GetFileType};
    use windows_sys::Win32::System::Console::{
        ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_HANDLE,
        STD_OUTPUT_HANDLE, SetStdHandle,
    };
    use windows_sys::Win32::UI::WindowsAndMessaging::{
        MB_ICONERROR, MB_OK, MB_SETFOREGROUND, MessageBoxW,
    };

    use crate::platform::native::process::program_name;
    use crate::platform::native::signals;

    fn leads_somewhere(stream: STD_HANDLE) -> bool {
        // SAFETY: both take any value, and fail on one that is no handle.
        unsafe { GetFileType(GetStdHandle(stream)) != FILE_TYPE_UNKNOWN }
    }

    pub fn attach() {
        // SAFETY: the handles are the process's own, and are only put back where they were.
        unsafe {
            // Attaching may replace a stream that has been sent to a file or a pipe.
            let redirected = [STD_OUTPUT_HANDLE, STD_ERROR_HANDLE]
                .map(|stream| leads_somewhere(stream).then(|| (stream, GetStdHandle(stream))));
            if redirected.contains(&None) && AttachConsole(ATTACH_PARENT_PROCESS) != 0 {
                for (stream, handle) in redirected.into_iter().flatten() {
                    SetStdHandle(stream, handle);
                }
            }
        }
    }

    pub fn show_if_unheard(text: &str) {
        // A dialog would hold up logging off.
        if leads_somewhere(STD_ERROR_HANDLE) || signals::is_asked_to_end() {
            return;
        }
        let wide = |text: &str| Vec::from_iter(text.replace('\0', " ").encode_utf16().chain([0]));
        let title = wide(&program_name().unwrap_or_default().to_string_lossy());
        let style = MB_OK | MB_ICONERROR | MB_SETFOREGROUND;
        // SAFETY: both strings end in a zero, and outlive the call.
        unsafe { MessageBoxW(null_mut(), wide(text).as_ptr(), title.as_ptr(), style) };
    }
}
