//! A whole run: from the command line to the exit code.

pub(crate) mod crash;
pub(crate) mod dump;
pub(crate) mod flags;
pub(crate) mod headless;
pub(crate) mod results;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use kineo_assets::{Library, Source};
use kineo_core::game::save::check_name;
use kineo_core::{Config, Saves};
use kineo_platform::jobs;

use crate::diagnostics::Diagnostics;
use crate::error::{Error, ErrorKind};
use crate::host::{Host, Pace};
use crate::input::script::Script;
use crate::platform::{self, signals, window};
use crate::replay::{Header, Replay, Tape};
use crate::run::flags::Flags;
use crate::saves::Store;
use crate::simulation::program::Entry;

/// Reads the command line and runs a game as it says.
pub fn run(entry: Entry) -> ExitCode {
    match Flags::try_parse() {
        Ok(flags) => exit_code(platform::with_main_stack(|| run_with(entry, &flags))),
        Err(usage) => {
            let _ = usage.print();
            ExitCode::from(usage.exit_code() as u8)
        }
    }
}

/// Prints a fault, if there is one, and gives the exit code that goes with it.
pub fn exit_code(result: Result<(), impl Display>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::FAILURE
}

/// The assets in `folder`, or else wherever the game keeps them.
pub(crate) fn assets(folder: Option<&Path>) -> Result<Source, Error> {
    folder
        .map_or_else(Source::find, Source::open)
        .map_err(|fault| Error::new(ErrorKind::Assets, fault))
}

fn seed(flags: &Flags) -> u64 {
    flags.seed.unwrap_or_else(|| if flags.headless { 0 } else { platform::random_seed() })
}

/// Only a run that a person plays gets the player's saves.
fn store(entry: Entry, flags: &Flags) -> Result<Store, Error> {
    entry.save_folder.map_or(Ok(()), check_name).map_err(|fault| {
        Error::new(ErrorKind::Launch, format_args!("Game::SAVE_FOLDER: {fault}"))
    })?;
    let name = || entry.save_folder.map(Into::into).or_else(platform::program_name);
    Ok(match &flags.saves {
        Some(folder) => Store::on_disk(Some(folder.clone())),
        None if flags.headless || flags.input.is_some() => Store::in_memory(Saves::default()),
        None => Store::on_disk(name().and_then(|name| platform::players_folder(&name))),
    })
}

fn run_with(entry: Entry, flags: &Flags) -> Result<(), Error> {
    let mut host = start(entry, flags)?;
    // Every run is recorded, so that a panic can leave a replay.
    host.record(flags.record.is_some());
    play(&mut host, flags)
}

fn start(entry: Entry, flags: &Flags) -> Result<Host, Error> {
    jobs::check_variable().map_err(|fault| Error::new(ErrorKind::Launch, fault))?;
    let library = Library::new(assets(flags.assets.as_deref())?);
    let pace = if flags.headless { Pace::Exact } else { Pace::Live };
    if let Some(path) = &flags.replay {
        let replay = Replay::read(path)?;
        let host = crash::catch(|| Host::start_replay(entry, replay, library, pace))
            .map_err(|error| at_start(error, |_| crash::whereabouts(path)))?;
        host.playback.iter().try_for_each(|playback| playback.admit(entry.name))?;
        return Ok(host);
    }
    let (store, mut diagnostics) = (store(entry, flags)?, Diagnostics::default());
    let config = Config::default()
        .with_seed(seed(flags))
        .with_args(&flags.args)
        .with_assets(library.source().names())
        .with_saves(store.all(&mut diagnostics.warnings));
    let started =
        crash::catch(|| Host::start_with(entry, &config, (store, diagnostics), library, pace));
    let header = Header { game: entry.name.into(), config, step_hz: None, hash: None };
    started.map_err(|error| {
        at_start(error, |panic| {
            crash::leave_replay(entry.name, |path| Tape::new(header).save(path, None, Some(panic)))
        })
    })
}

/// If `error` is a panic from before the first step, adds where its replay is.
fn at_start(error: Error, replay: impl FnOnce(&str) -> String) -> Error {
    let panic = error.to_string();
    match error.kind() {
        ErrorKind::Panic => Error::new(
            ErrorKind::Panic,
            format!("at its start the game {panic}\n{}", replay(&panic)),
        ),
        _ => error,
    }
}

/// Runs a started game to its end, and writes the results that the flags ask for.
pub fn play(host: &mut Host, flags: &Flags) -> Result<(), Error> {
    host.diagnostics.print_warnings();
    results::check_outputs(host, flags)?;
    let script = flags
        .input
        .as_ref()
        .map(|path| Script::read(path, host.launch.step_hz()))
        .transpose()?
        .unwrap_or_default();
    if flags.stats {
        host.diagnostics.timings.keep(usize::MAX);
    }
    if flags.mix.is_some() {
        host.present().start_mix();
    }
    let record = flags.record.as_ref().filter(|_| results::recorded_in_place(flags).is_none());
    if let Some((tape, path)) = host.timeline.tape.as_mut().zip(record) {
        tape.copy_to(path);
    }
    signals::listen();
    if !flags.headless {
        return window::play(host, flags, script);
    }
    let ending = crash::catch(|| Ok(headless::play(host, flags, script)));
    results::conclude(host, flags, ending.clone().map(drop))?;
    if ending? == headless::Ending::Signal {
        let cause = format!("a signal ended the run early, at step {}", host.steps());
        return Err(Error::new(ErrorKind::Output, cause));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seed_is_random_in_a_window_and_zero_headless_unless_it_is_set() {
        let seed_of = |line: &str| seed(&Flags::parse_from(line.split(' ')));
        assert_ne!(seed_of("game"), seed_of("game"));
        assert_eq!(
            ["game --headless --steps 1", "game --seed 9", "game --headless --steps 1 --seed 9"]
                .map(seed_of),
            [0, 9, 9]
        );
    }
}
