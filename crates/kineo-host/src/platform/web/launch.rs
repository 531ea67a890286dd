//! Takes a run's flags from the page's query, and hands the game to the page.

use std::panic;
use std::path::PathBuf;
use std::process::ExitCode;

use kineo_core::game::program::Entry;

use super::app::App;
use super::{exports, page};
use crate::error::{Error, ErrorKind};
use crate::run::exit_code;
use crate::run::flags::Flags;

/// Returns at once. The page then runs the game, a frame at a time.
pub fn run(entry: Entry) -> ExitCode {
    panic::set_hook(Box::new(exports::note_panic));
    let app = flags().and_then(|flags| App::new(entry, flags));
    exit_code(app.map(exports::install).inspect_err(|error| page::fail(&error.to_string())))
}

fn fault(cause: String) -> Error {
    Error::new(ErrorKind::Launch, format!("the page's address: {cause}"))
}

fn number(name: &str) -> Result<Option<u64>, Error> {
    let parse = |text: String| {
        text.parse().map_err(|_| fault(format!("{name}: expected a whole number, found {text:?}")))
    };
    page::query(name).map(parse).transpose()
}

fn flags() -> Result<Flags, Error> {
    let file = |name| page::query(name).map(PathBuf::from);
    let flags = Flags {
        headless: page::query("headless").is_some(),
        stats: page::query("stats").is_some(),
        seed: number("seed")?,
        steps: number("steps")?,
        input: file("input"),
        replay: file("replay"),
        record: file("record"),
        dump_model: file("dump-model"),
        server: page::server().map_err(|cause| fault(cause.as_string().unwrap_or_default()))?,
        sync_test: page::query("sync-test").is_some(),
        args: page::game_arguments(),
        ..Flags::default()
    };
    if flags.replay.is_some()
        && (flags.seed.is_some() || flags.input.is_some() || !flags.args.is_empty())
    {
        return Err(fault(
            "a replay has its own seed, input and arguments; leave those out".into(),
        ));
    }
    if flags.headless && flags.steps.is_none() && flags.input.is_none() && flags.replay.is_none() {
        return Err(fault("headless needs steps, input or replay".into()));
    }
    Ok(flags)
}
