//! Turns a game's panic into an error, and leaves a replay of it.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};

use kineo_core::Config;
use kineo_core::game::program::Entry;

use crate::error::{Error, ErrorKind};
use crate::platform::output;
use crate::replay::{Header, Tape};
use crate::run::flags::Flags;

/// The messages and places of the latest panics. Only a hook is told the place, and it may run on
/// another thread than the one that catches the panic.
static LATEST: Mutex<VecDeque<(String, String)>> = Mutex::new(VecDeque::new());
const REMEMBERED: usize = 16;

thread_local! {
    /// The place of this thread's latest panic, if its panics are not to be printed.
    static QUIET: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Has this thread's panics print nothing, for one that provokes them.
#[cfg(not(target_family = "wasm"))]
pub fn keep_quiet() {
    QUIET.set(Some(String::new()));
}

fn message(payload: &(dyn Any + Send)) -> &str {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

/// Runs `work`. If that panics, the error reads `panicked at FILE:LINE:COLUMN: MESSAGE`.
pub fn catch<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    static HOOK: Once = Once::new();
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let place = panic.location().map_or(String::new(), |place| format!(" at {place}"));
            if QUIET.with_borrow_mut(|own| own.as_mut().map(|own| own.clone_from(&place))).is_some()
            {
                return;
            }
            latest().truncate(REMEMBERED);
            latest().push_front((message(panic.payload()).into(), place));
            print(panic);
        }));
    });
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let (message, latest) = (message(&*payload), latest());
        let own = QUIET.with_borrow_mut(|own| own.as_mut().map(std::mem::take));
        let others = || latest.iter().find(|it| it.0 == message).map(|it| it.1.clone());
        let place = own.filter(|own| !own.is_empty()).or_else(others).unwrap_or_default();
        Err(Error::new(ErrorKind::Panic, format!("panicked{place}: {message}")))
    })
}

/// If `error` is a panic from before the first step, adds where its replay is.
pub fn at_start(error: Error, entry: Entry, config: Config, flags: &Flags) -> Error {
    if error.kind() != ErrorKind::Panic {
        return error;
    }
    let header = Header { game: entry.name.into(), config, step_hz: None, hash: None };
    let save = |path: &Path| Tape::new(header).save(path, None, Some(&error.to_string()));
    let replay =
        flags.replay.as_deref().map_or_else(|| leave_replay(entry.name, save), whereabouts);
    Error::new(ErrorKind::Panic, format!("at its start the game {error}\n{replay}"))
}

/// Has `write` write a replay under a new name, where only this user may read it.
pub fn write_replay(
    game: &str,
    cause: &str,
    write: impl FnOnce(&Path) -> Result<(), Error>,
) -> Result<PathBuf, Error> {
    let name =
        game.split("::").next().unwrap_or(game).replace(|it: char| !it.is_alphanumeric(), "-");
    let reserved = output::reserve_temporary(&format!("{name}-{cause}-"), ".replay");
    reserved.and_then(|path| write(&path).map(|()| path))
}

/// Writes the replay of a panic, and says where it is.
pub fn leave_replay(game: &str, write: impl FnOnce(&Path) -> Result<(), Error>) -> String {
    match write_replay(game, "crash", write) {
        Ok(path) => whereabouts(&path),
        Err(error) => format!("No replay of it is left: {error}"),
    }
}

pub fn whereabouts(replay: &Path) -> String {
    format!("To see it again, run the game with --replay {}", replay.display())
}
