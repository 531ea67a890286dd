//! What a run does on every platform: from its flags to a started Host, and from its last step to
//! its `results`. The platform's `run` has the loop between them.

pub(crate) mod crash;
pub(crate) mod dump;
pub(crate) mod flags;
pub(crate) mod headless;
pub(crate) mod results;

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use kineo_assets::{Library, Source};
use kineo_core::game::program::Entry;
use kineo_core::game::save::check_name;
use kineo_core::{Config, Saves};
use kineo_platform::{console, jobs};

use crate::diagnostics::Diagnostics;
use crate::error::{Error, ErrorKind};
use crate::host::{Host, Pace, Start};
use crate::input::script::Script;
use crate::platform;
use crate::replay::Replay;
use crate::run::flags::Flags;
use crate::saves::Store;

/// Prints a fault, if there is one, and gives the exit code that goes with it.
pub fn exit_code(result: Result<(), impl Display>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    console::message(&format!("error: {error}"));
    ExitCode::FAILURE
}

/// The assets in `folder`, or else wherever the game keeps them.
pub(crate) fn assets(folder: Option<&Path>) -> Result<Source, Error> {
    let source = folder.map_or_else(Source::find, Source::open);
    #[cfg(feature = "dev")]
    let source = match std::env::var_os(crate::STAND_IN_VARIABLE) {
        Some(stand_ins) => source.and_then(|source| source.with_stand_ins(stand_ins.as_ref())),
        None => source,
    };
    source.map_err(|fault| Error::new(ErrorKind::Assets, fault))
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

/// Reads the replay or the saves. It calls nothing of the game's.
pub(crate) fn prepare(entry: Entry, flags: &Flags, assets: Source) -> Result<Start, Error> {
    jobs::check_variable().map_err(|fault| Error::new(ErrorKind::Launch, fault))?;
    let library = Library::new(assets);
    let pace = if flags.headless { Pace::Exact } else { Pace::Live };
    if let Some(path) = &flags.replay {
        return Ok(Start::of_replay(entry, Replay::read(path)?, library, pace));
    }
    let (saves, mut diagnostics) = (store(entry, flags)?, Diagnostics::default());
    let config = Config::default()
        .with_seed(seed(flags))
        .with_args(&flags.args)
        .with_assets(library.source().names())
        .with_saves(saves.all(&mut diagnostics.warnings));
    Ok(Start { saves, diagnostics, ..Start::new(entry, config, library, pace) })
}

/// Starts the game, and its recording: every run has one, so that a panic can leave a replay.
pub(crate) fn start(start: Start, flags: &Flags) -> Result<Host, Error> {
    let mut host = Host::start_from(start)?;
    host.playback.iter().try_for_each(|playback| playback.admit(host.entry.name))?;
    host.record(flags.record.is_some());
    Ok(host)
}

/// Sets a started game up as the flags say, and gives their script.
pub(crate) fn set_up(host: &mut Host, flags: &Flags) -> Result<Script, Error> {
    host.diagnostics.print_warnings();
    results::check_outputs(host, flags)?;
    host.effects.rooms.set_up(flags)?;
    let script = flags.input.as_ref().map(|path| Script::read(path, host.launch.step_hz()));
    let script = script.transpose()?.unwrap_or_default();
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
    Ok(script)
}

/// How many more steps a run in a window is to take.
pub(crate) fn steps_left(host: &Host, flags: &Flags) -> u64 {
    match host.is_over() {
        true => 0,
        false => flags.steps.map_or(u64::MAX, |steps| steps.saturating_sub(host.steps())),
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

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
