//! A whole run: from the command line to the exit code.

use std::process::ExitCode;

use clap::Parser;

use kineo_core::game::program::{Build, Entry};

use super::stack::with_main_stack;
use super::{console, signals, window};
use crate::error::{Error, ErrorKind};
use crate::explore;
use crate::host::Host;
use crate::run::flags::Flags;
use crate::run::{self, crash, headless, results};

/// Reads the command line and runs a game as it says.
pub fn run(build: Build) -> ExitCode {
    console::attach();
    match Flags::try_parse() {
        Ok(flags) => {
            let result = with_main_stack(|| match flags.explore {
                Some(steps) => explore::command::run(build, &flags, steps),
                None => run_with(build.entry, &flags),
            });
            let code = run::exit_code(result.as_ref().copied());
            result
                .err()
                .filter(|_| !flags.headless && flags.explore.is_none())
                .iter()
                .for_each(console::show_if_unheard);
            code
        }
        Err(usage) => {
            let _ = usage.print();
            console::show_if_unheard(&usage);
            ExitCode::from(usage.exit_code() as u8)
        }
    }
}

fn run_with(entry: Entry, flags: &Flags) -> Result<(), Error> {
    let start = run::prepare(entry, flags, run::assets(flags.assets.as_deref())?)?;
    let config = start.config.clone();
    let started = crash::catch(|| run::start(start, flags));
    play(&mut started.map_err(|error| crash::at_start(error, entry, config, flags))?, flags)
}

/// Runs a started game to its end, and writes the results that the flags ask for.
pub fn play(host: &mut Host, flags: &Flags) -> Result<(), Error> {
    let mut script = run::set_up(host, flags)?;
    signals::listen();
    if !flags.headless {
        return window::play(host, flags, script);
    }
    let inputs = (&mut headless::events(host, flags), &mut script);
    let ending = crash::catch(|| Ok(headless::play(host, flags, inputs, signals::is_asked_to_end)));
    results::conclude(host, flags, ending.clone().map(drop))?;
    if ending? == headless::Ending::Signal {
        let cause = format!("a signal ended the run early, at step {}", host.steps());
        return Err(Error::new(ErrorKind::Output, cause));
    }
    Ok(())
}
