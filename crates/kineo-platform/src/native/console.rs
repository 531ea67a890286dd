//! The process's own streams. One that is closed is no reason to stop a game.

use std::io::{self, Write};

/// Prints a line to stderr.
pub fn message(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Prints whole lines to stdout.
pub fn result(lines: &str) {
    let _ = io::stdout().write_all(lines.as_bytes());
}
