//! Notes how cargo runs rustc for a game's library, and runs it that way again.
//!
//! Cargo takes a fifth of a reload to find that nothing but the game has changed. To learn the call,
//! this command stands in as cargo's `RUSTC_WRAPPER`, which changes nothing that cargo builds.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use serde::{Deserialize, Serialize};

use crate::cargo::Diagnostic;

/// Names the file to note the call in, and so tells this command that it is the wrapper.
const NOTE: &str = "KINEO_RUSTC_NOTE";

/// The `--cfg` that only the game's library is built with.
pub const MARK: &str = "kineo_reload";

#[derive(Serialize, Deserialize)]
pub struct Call {
    words: Vec<OsString>,
    variables: Vec<(OsString, OsString)>,
    pub folder: PathBuf,
}

#[derive(Deserialize)]
#[serde(tag = "$message_type", rename_all = "lowercase")]
enum Message {
    Diagnostic(Diagnostic),
    Artifact {
        artifact: PathBuf,
        emit: String,
    },
    #[serde(other)]
    Other,
}

/// Has the cargo that is given these variables note the call, unless it has a wrapper already.
pub fn noting_in(note: &Path) -> Vec<(&'static str, OsString)> {
    match env::current_exe().ok().filter(|_| env::var_os("RUSTC_WRAPPER").is_none()) {
        Some(this) => vec![("RUSTC_WRAPPER", this.into()), (NOTE, note.into())],
        None => Vec::new(),
    }
}

/// Runs rustc, if cargo has started this command as its wrapper.
pub fn wrap() -> Option<ExitCode> {
    let (note, words) = (env::var_os(NOTE)?, Vec::from_iter(env::args_os().skip(1)));
    let status = Command::new(words.first()?).args(&words[1..]).status();
    if words.iter().any(|word| word == MARK) {
        // That one names pipes of cargo's, which end with it.
        let variables = env::vars_os().filter(|(name, _)| name != "CARGO_MAKEFLAGS").collect();
        let call = Call { words, variables, folder: env::current_dir().unwrap_or_default() };
        let _ = std::fs::write(note, serde_json::to_vec(&call).unwrap_or_default());
    }
    Some(if status.is_ok_and(|it| it.success()) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Call {
    pub fn read(note: &Path) -> Option<Call> {
        serde_json::from_slice(&std::fs::read(note).ok()?).ok()
    }

    /// Gives the library and the list of its sources, or the errors.
    pub fn repeat(&self) -> Result<(PathBuf, PathBuf), String> {
        // Cargo asks for colours, and takes them out itself. Any other change here could cost rustc
        // its incremental cache.
        let plain = |word: &OsString| match word.to_str().filter(|it| it.starts_with("--json=")) {
            Some(json) => json.replace("diagnostic-rendered-ansi,", "").into(),
            None => word.clone(),
        };
        let output = Command::new(&self.words[0])
            .args(self.words[1..].iter().map(plain))
            .envs(self.variables.iter().cloned())
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .output()
            .map_err(|error| format!("rustc cannot be started: {error}"))?;
        let (mut library, mut sources, mut errors) = (None, PathBuf::new(), String::new());
        for line in String::from_utf8_lossy(&output.stderr).lines() {
            match serde_json::from_str(line) {
                Ok(Message::Diagnostic(diagnostic)) => diagnostic.tell(&mut errors),
                Ok(Message::Artifact { artifact, emit }) if emit == "link" => {
                    library = Some(artifact)
                }
                Ok(Message::Artifact { artifact, emit }) if emit == "dep-info" => {
                    sources = artifact
                }
                Ok(Message::Artifact { .. } | Message::Other) => {}
                Err(_) => _ = writeln!(io::stderr(), "{line}"),
            }
        }
        let library = library.filter(|_| output.status.success());
        library.map(|library| (library, sources)).ok_or_else(|| errors.trim_end().into())
    }
}
