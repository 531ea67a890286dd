//! The editor of scene files.
//!
//! It runs inside the game's own program, and so knows the game's behaviours. From the bottom up:
//!
//! - `text` edits JSON in place, and `document` is a file as such text, with its history.
//! - `project` is the game's assets and types, and `level` has every edit of a scene.
//! - `viewport` and `panels` are the UI, and `editor` holds it all together.
//! - `window` runs it on the desktop, and [`Driver`] with no window, for tests and benchmarks.
//!
//! An edit changes the text first, and the picture follows the text. So what is saved is what was
//! seen, and undo needs to know nothing of the edits.

mod document;
mod driver;
mod editor;
mod level;
mod panels;
mod project;
#[cfg(test)]
mod tests;
mod text;
mod viewport;
mod window;

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use kineo_core::game::program::Build;
use kineo_host::{COMMAND_VARIABLE, EDIT_VARIABLE};

pub use self::driver::Driver;
use self::editor::Setup;
use self::project::play::Game;

fn log(line: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{line}");
}

/// Opens the editor in place of the game, if `kineo edit` has started this program.
pub fn run_if_asked(build: Build) -> Option<ExitCode> {
    let file = Some(PathBuf::from(env::var_os(EDIT_VARIABLE)?)).filter(|it| *it != Path::new("."));
    let (command, home) = (env::var_os(COMMAND_VARIABLE)?, env::var_os("CARGO_MANIFEST_DIR")?);
    let game = Game { build, command: command.into(), flags: env::args_os().skip(1).collect() };
    let setup = Setup { game: Some(game), ..Setup::new(&Path::new(&home).join("assets"), file) };
    let result = kineo_host::with_main_stack(|| window::run(setup));
    Some(
        result
            .map_err(|cause| log(format_args!("error: {cause}")))
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS),
    )
}

/// Opens it with no game, and so with only the built-in behaviours.
pub fn run(assets: &Path, file: &Path) -> Result<(), String> {
    window::run(Setup::new(assets, Some(file.into())))
}
