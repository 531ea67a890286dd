//! `kineo explore`: builds the game, and runs it with `--explore`.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use crate::cargo::{Game, exit_code};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many steps to play in all
    #[arg(long, value_name = "N", default_value_t = 2_000_000)]
    steps: u64,
    /// Build with the release profile: faster, but with no checks for overflow or debug assertions
    #[arg(long)]
    release: bool,
    /// The game's flags, such as --seed 3 or --input FILE; what follows -- is the game's own
    #[arg(value_name = "FLAGS", trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<OsString>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let game = Game::here(None)?;
    let flags =
        ["--bin", &game.program, "--profile", if arguments.release { "release" } else { "dev" }];
    let program = game.build(&flags, &[], false).map_err(|_| "the game does not build")?.file;
    let mut command = Command::new(&program);
    command
        .arg("--explore")
        .arg(arguments.steps.to_string())
        .env("CARGO_MANIFEST_DIR", game.package.folder());
    let mut engines = arguments.flags.iter().take_while(|it| *it != "--");
    if !engines.any(|it| it.to_string_lossy().starts_with("--findings")) {
        command.arg("--findings").arg(game.target_folder.join("explore"));
    }
    // Taken as they were typed: clap drops a first `--`.
    let typed = Vec::from_iter(std::env::args_os());
    let dashes = typed[..typed.len() - arguments.flags.len()].last().filter(|it| *it == "--");
    command.args(dashes).args(&arguments.flags);
    exit_code(
        command
            .status()
            .map_err(|error| format!("{} cannot be started: {error}", program.display()))?,
    )
}
