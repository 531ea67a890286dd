//! Hears the system ask the process to end, so that the game can have its closing step first.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

static IS_ASKED: AtomicBool = AtomicBool::new(false);

/// A game that has not ended this long after is taken to hang.
const GRACE: Duration = Duration::from_secs(10);

/// Whether a signal has come since [`listen`].
pub fn is_asked_to_end() -> bool {
    IS_ASKED.load(Ordering::Relaxed)
}

/// From here on a polite signal does not end the process, unless it cannot be listened for.
pub fn listen() {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| drop(system::listen()));
}

#[cfg(unix)]
mod system {
    use std::sync::atomic::Ordering;
    use std::time::Duration;
    use std::{io, thread};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    /// Signals this close to the first are the same request: `timeout` and a closing terminal each
    /// send two.
    const ECHO: Duration = Duration::from_secs(1);
    const GLANCE: Duration = Duration::from_millis(50);

    pub fn listen() -> io::Result<()> {
        let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
        let mut signals = Signals::new([SIGTERM, SIGINT].into_iter().chain(hangup))?;
        let watch = move || {
            let Some(first) = signals.forever().next() else { return };
            super::IS_ASKED.store(true, Ordering::Relaxed);
            let mut waited = Duration::ZERO;
            while waited < super::GRACE && (signals.pending().count() == 0 || waited < ECHO) {
                thread::sleep(GLANCE);
                waited += GLANCE;
            }
            let _ = emulate_default_handler(first);
        };
        thread::Builder::new().name("kineo-signals".into()).spawn(watch).map(drop)
    }

    /// Whether whoever started the process, such as `nohup`, wants it to outlive this signal.
    #[allow(unsafe_code, reason = "no safe call reads a signal's disposition")]
    fn is_ignored(signal: i32) -> bool {
        // SAFETY: a zeroed `sigaction` is valid, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(windows)]
#[allow(unsafe_code, reason = "these calls of the system have no safe form")]
mod system {
    use std::ptr::{null, null_mut};
    use std::sync::atomic::Ordering;
    use std::{io, thread};

    use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
    use windows_sys::Win32::System::Console::{
        CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler,
    };
    use windows_sys::Win32::UI::WindowsAndMessaging::{
        CreateWindowExW, DefWindowProcW, DispatchMessageW, GetMessageW, MSG, RegisterClassW,
        WM_ENDSESSION, WNDCLASSW,
    };
    use windows_sys::core::{BOOL, w};

    pub fn listen() -> io::Result<()> {
        // SAFETY: the handler is a function, and so outlives the process's threads.
        unsafe { SetConsoleCtrlHandler(Some(on_console_event), 1) };
        thread::Builder::new().name("kineo-signals".into()).spawn(watch_session).map(drop)
    }

    /// Windows ends the process as soon as it has been told, so this keeps it waiting. The process
    /// ends sooner, when the game has saved.
    fn ask_and_wait() {
        super::IS_ASKED.store(true, Ordering::Relaxed);
        thread::sleep(super::GRACE);
    }

    /// It runs on a thread of its own. A second Ctrl+C is not handled, and so ends the process.
    extern "system" fn on_console_event(event: u32) -> BOOL {
        if [CTRL_C_EVENT, CTRL_BREAK_EVENT].contains(&event) {
            return (!super::IS_ASKED.swap(true, Ordering::Relaxed)).into();
        }
        ask_and_wait();
        0
    }

    /// Logging off is told only to windows, and winit does not pass it on. So this thread has a
    /// window that is never shown.
    fn watch_session() {
        let name = w!("kineo-session");
        let class =
            WNDCLASSW { lpfnWndProc: Some(on_message), lpszClassName: name, ..Default::default() };
        let mut message = MSG::default();
        // SAFETY: the name is static, and the other pointers are null or to the values above.
        unsafe {
            RegisterClassW(&class);
            CreateWindowExW(
                0,
                name,
                name,
                0,
                0,
                0,
                0,
                0,
                null_mut(),
                null_mut(),
                null_mut(),
                null(),
            );
            while GetMessageW(&mut message, null_mut(), 0, 0) > 0 {
                DispatchMessageW(&message);
            }
        }
    }

    unsafe extern "system" fn on_message(window: HWND, kind: u32, w: WPARAM, l: LPARAM) -> LRESULT {
        if kind == WM_ENDSESSION && w != 0 {
            ask_and_wait();
            return 0;
        }
        // SAFETY: the message is passed on as the system sent it.
        unsafe { DefWindowProcW(window, kind, w, l) }
    }
}
