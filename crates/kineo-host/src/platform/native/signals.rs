//! Hears the system ask the process to end, so that the game can have its closing step first.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};

static IS_ASKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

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
    /// A game that has not ended this long after is taken to hang.
    const GRACE: Duration = Duration::from_secs(10);
    const GLANCE: Duration = Duration::from_millis(50);

    pub fn listen() -> io::Result<()> {
        let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
        let mut signals = Signals::new([SIGTERM, SIGINT].into_iter().chain(hangup))?;
        let watch = move || {
            let Some(first) = signals.forever().next() else { return };
            super::IS_ASKED.store(true, Ordering::Relaxed);
            let mut waited = Duration::ZERO;
            while waited < GRACE && (signals.pending().count() == 0 || waited < ECHO) {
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
mod system {
    use signal_hook::consts::{SIGBREAK, SIGINT};
    use signal_hook::flag;

    /// A second Ctrl+C ends the process at once.
    pub fn listen() -> std::io::Result<()> {
        [SIGINT, SIGBREAK].into_iter().try_for_each(|signal| {
            flag::register_conditional_default(signal, super::IS_ASKED.clone())?;
            flag::register(signal, super::IS_ASKED.clone()).map(drop)
        })
    }
}
