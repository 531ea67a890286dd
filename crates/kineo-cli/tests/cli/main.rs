//! The `kineo` command, run as its users run it. Each subcommand has a module.

mod check;
#[cfg(target_os = "linux")]
mod dev;
mod maps;
mod new;
mod scenes;
mod view;

// The tests build these as games of their own. Here clippy and rustfmt find them.
#[cfg(clippy)]
#[path = "../../template/game_2d.rs"]
mod game_2d;
#[cfg(clippy)]
#[path = "../../template/game_3d.rs"]
mod game_3d;

use std::path::{Path, PathBuf};
use std::process::Command;

/// The command, to be run in `folder` with these arguments.
fn kineo(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kineo"));
    command.current_dir(folder).args(arguments);
    command
}

/// The folder of real models, which is kept beside the repository.
fn corpus() -> Option<PathBuf> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    if !corpus.is_dir() {
        println!("skipped: there is no corpus at {}", corpus.display());
        return None;
    }
    Some(corpus)
}

#[test]
fn no_subcommand_is_wrong_usage() {
    let output = kineo(Path::new("."), &[]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("check"));
}
