//! Turns a game's panic into an error, and leaves a replay of it.

use std::any::Any;
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};

use kineo_core::Config;

use crate::error::{Error, ErrorKind};
use crate::platform::output;
use crate::replay::{Header, Tape};
use crate::run::flags::Flags;
use crate::simulation::program::Entry;

/// The messages and places of the latest panics. Only a hook is told the place, and it may run on
/// another thread than the one that catches the panic.
static LATEST: Mutex<VecDeque<(String, String)>> = Mutex::new(VecDeque::new());
const REMEMBERED: usize = 16;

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
            latest().truncate(REMEMBERED);
            latest().push_front((message(panic.payload()).into(), place));
            print(panic);
        }));
    });
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let (message, latest) = (message(&*payload), latest());
        let place = latest.iter().find(|it| it.0 == message).map_or("", |it| &it.1);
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
