//! Builds the programs that are measured, and reads what they print.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::timing::Result;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this is in bench/kineo")
}

/// The folder for pictures and other leavings, which is made if need be.
pub fn output_folder() -> Result<PathBuf> {
    let folder = repository().join("target/bench");
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Runs a program to its end, and gives its standard output.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let ended = command.stderr(Stdio::inherit()).output();
    match ended.map_err(|error| format!("{command:?} could not start: {error}"))? {
        ended if ended.status.success() => Ok(ended.stdout),
        ended => Err(format!("{command:?} ended with {}", ended.status).into()),
    }
}

pub fn json_output<T: DeserializeOwned>(command: &mut Command) -> Result<T> {
    Ok(serde_json::from_slice(&output(command)?)?)
}

/// cargo, at work on the package in this folder of `bench/`.
pub fn cargo(verb: &str, package: &str) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args([verb, "--locked", "--manifest-path"]);
    cargo.arg(repository().join("bench").join(package).join("Cargo.toml"));
    cargo
}

/// Makes a release build of a program of the package in this folder of `bench/`, and finds it.
pub fn build(package: &str, program: &str, target: Option<&Path>) -> Result<PathBuf> {
    let mut cargo = cargo("build", package);
    cargo.args(["--release", "--message-format=json-render-diagnostics", "--bin", program]);
    if let Some(target) = target {
        cargo.arg("--target-dir").arg(target);
    }
    let messages = String::from_utf8(output(&mut cargo)?)?;
    let built = messages.lines().rev().find_map(|line| {
        serde_json::from_str::<Value>(line).ok()?["executable"].as_str().map(PathBuf::from)
    });
    Ok(built.ok_or_else(|| format!("cargo did not say where {program} is"))?)
}
