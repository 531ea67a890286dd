//! The `kineo` command.
//!
//! It exits with 0 for success, 1 for a fault in the input or the run, and 2 for wrong usage.
//! Results go to stdout; messages and progress bars go to stderr.
//!
//! Each subcommand has the module of its name. `subject` finds the assets of a file that one is
//! given, `report` prints what `check` found, and `cargo` builds a game.

mod bake;
mod cargo;
mod check;
mod convert;
mod dev;
mod edit;
mod explore;
mod new;
mod report;
mod server;
mod ship;
mod subject;
mod view;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Tools for the kineo game engine.
#[derive(Parser)]
#[command(name = "kineo", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Make a small playable game, with a test
    New(new::Arguments),
    /// Build and run the game in this folder, with hot reload and the inspector
    Dev(dev::Arguments),
    /// Edit a scene file, with the behaviours of the game that it belongs to
    Edit(edit::Arguments),
    /// Have the play tester look for bugs in the game in this folder
    Explore(explore::Arguments),
    /// Put a release build of the game in this folder, with its assets, in a folder and a zip
    Ship(ship::Arguments),
    /// Introduce the players of online games to each other
    Server(server::Arguments),
    /// Load files or folders as a game would, and report each fault
    Check(check::Arguments),
    /// Write a scene file, ours or Tristeon's, or a model's nodes, in today's format
    Convert(convert::Arguments),
    /// Work out the light in a level: how far the sky reaches, what bounces, and what is mirrored
    Bake(bake::Arguments),
    /// Show a model, a map, an image, an Aseprite file or a scene file, in a window or as a screenshot
    View(view::Arguments),
}

fn main() -> ExitCode {
    if let Some(code) = dev::wrap_rustc() {
        return code;
    }
    let outcome = kineo_host::with_main_stack(|| match Arguments::parse().command {
        Command::New(arguments) => new::run(&arguments),
        Command::Dev(arguments) => dev::run(&arguments),
        Command::Edit(arguments) => edit::run(&arguments),
        Command::Explore(arguments) => explore::run(&arguments),
        Command::Ship(arguments) => ship::run(&arguments),
        Command::Server(arguments) => server::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Bake(arguments) => bake::run(&arguments),
        Command::View(arguments) => view::run(&arguments),
    });
    outcome.unwrap_or_else(|message| {
        // If stderr is closed too, the exit code is all that is left to tell it with.
        writeln!(io::stderr(), "error: {message}").ok();
        ExitCode::FAILURE
    })
}
