//! `kineo explore`: builds the game, and runs it with `--explore`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use crate::cargo::{Game, exit_code};

#[derive(clap::Args)]
pub struct Arguments {
    /// How many steps to play in all; 0 only checks the script of --input
    #[arg(long, alias = "explore", value_name = "N", default_value_t = 2_000_000)]
    steps: u64,
    /// Build with the release profile: faster, but with no checks for overflow or debug assertions
    #[arg(long)]
    release: bool,
    /// The seed of the game and of the play tester [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<OsString>,
    /// An input script to play first
    #[arg(long, value_name = "FILE")]
    input: Option<OsString>,
    /// The folder for the scripts [default: target/explore]
    #[arg(long, value_name = "DIR")]
    findings: Option<PathBuf>,
    /// Saves for the game to start with; they are only read
    #[arg(long, value_name = "DIR")]
    saves: Option<OsString>,
    /// The assets folder or zip [default: the game's]
    #[arg(long, value_name = "DIR")]
    assets: Option<OsString>,
    /// The size of the game's window [default: the Launch's]
    #[arg(long, value_name = "WxH")]
    size: Option<OsString>,
    /// Also check that an online Match would survive a rollback
    #[arg(long)]
    sync_test: bool,
    /// The game's own arguments
    #[arg(value_name = "ARGS", last = true)]
    own: Vec<OsString>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let Arguments { steps, release, seed, input, findings, saves, assets, size, sync_test, own } =
        arguments;
    let game = Game::here(None)?;
    let flags = ["--bin", &game.program, "--profile", if *release { "release" } else { "dev" }];
    let program = game.build(&flags, &[], false).map_err(|_| "the game does not build")?.file;
    let mut command = Command::new(&program);
    command
        .env("CARGO_MANIFEST_DIR", game.package.folder())
        .args(["--explore", &steps.to_string()]);
    command.arg("--findings").arg(findings.clone().unwrap_or(game.target_folder.join("explore")));
    for (flag, value) in [
        ("--seed", seed),
        ("--input", input),
        ("--saves", saves),
        ("--assets", assets),
        ("--size", size),
    ] {
        command.args(value.iter().flat_map(|value| [flag.as_ref(), value.as_os_str()]));
    }
    command.args(sync_test.then_some("--sync-test")).arg("--").args(own);
    exit_code(
        command
            .status()
            .map_err(|error| format!("{} cannot be started: {error}", program.display()))?,
    )
}
