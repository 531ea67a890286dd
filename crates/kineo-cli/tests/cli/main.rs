//! The `kineo` command, run as its users run it. Each subcommand has a module.

mod bake;
mod check;
#[cfg(target_os = "linux")]
mod dev;
mod maps;
mod new;
#[path = "../../../../tools/corpus.rs"]
mod others;
mod scenes;
mod server;
mod sprites;
mod view;

// The tests build these as games of their own. Here clippy and rustfmt find them.
#[cfg(clippy)]
#[path = "../../template/game_2d.rs"]
mod game_2d;
#[cfg(clippy)]
#[path = "../../template/game_3d.rs"]
mod game_3d;

use std::path::Path;
use std::process::Command;

use self::others::corpus;

/// The command, to be run in `folder` with these arguments.
fn kineo(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kineo"));
    command.current_dir(folder).args(arguments);
    command
}

#[test]
fn no_subcommand_is_wrong_usage() {
    let output = kineo(Path::new("."), &[]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("check"));
}
