//! Notes how cargo runs rustc for a game's library, and runs it that way again.
//!
//! Cargo takes a fifth of a reload to find that nothing but the game has changed. To learn the call,
//! this command stands in as cargo's `RUSTC_WRAPPER`, which changes nothing that cargo builds.
//!
//! Two thirds of the rest would go to reading the host's libraries, which few games' libraries name.
//! So the call is first made with `kineo-api` in the place of `kineo`.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use serde::{Deserialize, Serialize};

use crate::cargo::{Built, Diagnostic};

/// Names the file to note the call in, and so tells this command that it is the wrapper.
const NOTE: &str = "KINEO_RUSTC_NOTE";

/// The `--cfg` that only the game's library is built with.
pub const MARK: &str = "kineo_reload";

#[derive(Clone, Serialize, Deserialize)]
struct Call {
    words: Vec<OsString>,
    variables: Vec<(OsString, OsString)>,
    folder: PathBuf,
}

/// The ways to build the library without cargo.
pub struct Calls {
    whole: Call,
    /// Unless the library has been found to need the host.
    lean: Option<Call>,
}

/// What a call has made and said.
#[derive(Default)]
struct Outcome {
    library: Option<PathBuf>,
    sources: PathBuf,
    diagnostics: Vec<Diagnostic>,
    other_lines: Vec<String>,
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

impl Calls {
    /// `built` is what cargo built while it wrote `note`.
    pub fn read(note: &Path, built: &Built) -> Option<Calls> {
        let whole: Call = serde_json::from_slice(&std::fs::read(note).ok()?).ok()?;
        Some(Calls { lean: whole.with_crate(&built.engine.0, &built.api), whole })
    }

    /// Fills rustc's cache for the lean call, so that the first edit need not.
    pub fn warm_up(&self) {
        self.lean.iter().for_each(|lean| _ = lean.run());
    }

    /// The folder that the list of sources counts from.
    pub fn folder(&self) -> &Path {
        &self.whole.folder
    }

    /// Gives the library and the list of its sources, or the errors.
    pub fn repeat(&mut self) -> Result<(PathBuf, PathBuf), String> {
        let lean = self.lean.as_ref().map(Call::run).transpose()?;
        let outcome = match lean.filter(|it| it.library.is_some()) {
            Some(outcome) => outcome,
            None => {
                // Its errors are the game's own, and not those of a missing host.
                let whole = self.whole.run()?;
                self.lean.take_if(|_| whole.library.is_some());
                whole
            }
        };
        let mut errors = String::new();
        outcome.diagnostics.into_iter().for_each(|it| it.tell(&mut errors));
        outcome.other_lines.iter().for_each(|line| _ = writeln!(io::stderr(), "{line}"));
        outcome.library.map(|it| (it, outcome.sources)).ok_or_else(|| errors.trim_end().into())
    }
}

impl Call {
    /// The same with one crate's file in the place of another's, and with a cache of its own.
    fn with_crate(&self, old: &Path, new: &Path) -> Option<Call> {
        let (old, new) = (old.to_str()?, new.to_str()?);
        let changed = |word: &OsString| match word.to_str().and_then(|it| it.split_once('=')) {
            Some((name, file)) if file == old => format!("{name}={new}").into(),
            Some(("incremental", folder)) => format!("incremental={folder}/lean").into(),
            _ => word.clone(),
        };
        Some(Call { words: self.words.iter().map(changed).collect(), ..self.clone() })
    }

    fn run(&self) -> Result<Outcome, String> {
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
        let mut outcome = Outcome::default();
        for line in String::from_utf8_lossy(&output.stderr).lines() {
            match serde_json::from_str(line) {
                Ok(Message::Diagnostic(diagnostic)) => outcome.diagnostics.push(diagnostic),
                Ok(Message::Artifact { artifact, emit }) if emit == "link" => {
                    outcome.library = output.status.success().then_some(artifact)
                }
                Ok(Message::Artifact { artifact, emit }) if emit == "dep-info" => {
                    outcome.sources = artifact
                }
                Ok(Message::Artifact { .. } | Message::Other) => {}
                Err(_) => outcome.other_lines.push(line.into()),
            }
        }
        Ok(outcome)
    }
}
