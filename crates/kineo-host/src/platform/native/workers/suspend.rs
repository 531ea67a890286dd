//! Stops a thread for good, at a moment when it holds no lock of the allocator's or the console's.

use std::thread::JoinHandle;

pub use self::system::resident_bytes;

/// Tells whether it could.
pub fn suspend(thread: &JoinHandle<()>) -> bool {
    (0..100).any(|_| {
        let _consoles = (std::io::stdout().lock(), std::io::stderr().lock());
        system::try_suspend(thread)
    })
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[allow(unsafe_code, reason = "only a signal can stop a thread")]
mod system {
    use std::os::unix::thread::JoinHandleExt;
    use std::sync::atomic::{AtomicU8, Ordering};
    use std::sync::{Mutex, OnceLock, PoisonError};
    use std::thread::{self, JoinHandle};
    use std::time::Duration;
    use std::{fs, ptr};

    /// The addresses of the program's own code. The allocator is the C library's, outside them.
    static OWN_CODE: OnceLock<(usize, usize)> = OnceLock::new();

    static ANSWER: AtomicU8 = AtomicU8::new(NONE);
    const NONE: u8 = 0;
    const STOPPED: u8 = 1;
    const NOT_NOW: u8 = 2;

    /// The process's memory in use.
    pub fn resident_bytes() -> u64 {
        let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        line.and_then(|it| it.trim_end_matches("kB").trim().parse().ok()).unwrap_or(0_u64) << 10
    }

    fn own_code() -> Option<(usize, usize)> {
        let (maps, here) =
            (fs::read_to_string("/proc/self/maps").ok()?, (stop as *const ()).addr());
        maps.lines().find_map(|line| {
            let (start, end) = line.split_once(' ')?.0.split_once('-')?;
            let [start, end] = [start, end].map(|it| usize::from_str_radix(it, 16).unwrap_or(0));
            (start..end).contains(&here).then_some((start, end))
        })
    }

    extern "C" fn stop(_: libc::c_int, _: *mut libc::siginfo_t, context: *mut libc::c_void) {
        // SAFETY: with SA_SIGINFO, the third argument is the interrupted thread's context.
        let machine = unsafe { &(*context.cast::<libc::ucontext_t>()).uc_mcontext };
        #[cfg(target_arch = "x86_64")]
        let address = machine.gregs[libc::REG_RIP as usize] as usize;
        #[cfg(target_arch = "aarch64")]
        let address = machine.pc as usize;
        if !OWN_CODE.get().is_some_and(|&(start, end)| (start..end).contains(&address)) {
            return ANSWER.store(NOT_NOW, Ordering::SeqCst);
        }
        ANSWER.store(STOPPED, Ordering::SeqCst);
        loop {
            // SAFETY: a signal handler may call it.
            unsafe { libc::pause() };
        }
    }

    pub fn try_suspend(thread: &JoinHandle<()>) -> bool {
        static TURN: Mutex<()> = Mutex::new(());
        let (_turn, signal) =
            (TURN.lock().unwrap_or_else(PoisonError::into_inner), libc::SIGRTMAX() - 1);
        OWN_CODE.get_or_init(|| {
            // SAFETY: all zeros are an empty sigaction, and `stop` has the form that SA_SIGINFO asks.
            unsafe {
                let mut action: libc::sigaction = std::mem::zeroed();
                action.sa_sigaction = (stop as *const ()).addr();
                action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
                libc::sigaction(signal, &action, ptr::null_mut());
            }
            own_code().unwrap_or_default()
        });
        ANSWER.store(NONE, Ordering::SeqCst);
        // SAFETY: the handle keeps the thread's id valid, since it has not been joined.
        if thread.is_finished() || unsafe { libc::pthread_kill(thread.as_pthread_t(), signal) } != 0
        {
            return thread.is_finished();
        }
        let answer = (0..1000).find_map(|_| {
            thread::sleep(Duration::from_micros(200));
            Some(ANSWER.load(Ordering::SeqCst)).filter(|answer| *answer != NONE)
        });
        answer == Some(STOPPED)
    }
}

#[cfg(windows)]
#[allow(unsafe_code, reason = "the standard library cannot suspend a thread")]
mod system {
    use std::os::windows::io::AsRawHandle;
    use std::thread::{self, JoinHandle};
    use std::time::Duration;

    use windows_sys::Win32::System::Memory::{GetProcessHeap, HeapLock, HeapUnlock};
    use windows_sys::Win32::System::Threading::SuspendThread;

    /// It is not looked up here.
    pub fn resident_bytes() -> u64 {
        0
    }

    pub fn try_suspend(thread: &JoinHandle<()>) -> bool {
        // SAFETY: the handle is open, and the heap is unlocked again by the thread that locked it.
        unsafe {
            HeapLock(GetProcessHeap());
            let is_suspended = SuspendThread(thread.as_raw_handle()) != u32::MAX;
            // The thread stops a moment after the call.
            thread::sleep(Duration::from_millis(20));
            HeapUnlock(GetProcessHeap());
            is_suspended
        }
    }
}

#[cfg(not(any(
    windows,
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))
)))]
mod system {
    /// It is not looked up here.
    pub fn resident_bytes() -> u64 {
        0
    }

    pub fn try_suspend(_: &std::thread::JoinHandle<()>) -> bool {
        false
    }
}
