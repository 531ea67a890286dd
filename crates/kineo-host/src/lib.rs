//! Runs a game: the one loop, and the window, the headless run and the test Harness around it.
//!
//! [`Host`] makes the five calls and carries out Commands. Its three users differ only in where
//! Input and the clock come from, and where the picture goes.

mod clock;
mod error;
mod events;
mod flags;
mod headless;
mod host;
mod mix;
mod output;
mod pads;
mod picture;
mod program;
mod run;
mod saves;
mod script;
mod sound;
mod stats;
pub mod testing;
mod window;

pub use error::{Error, ErrorKind};
pub use flags::{Flags, parse_size};
pub use host::{Host, Pace};
pub use output::write as write_file;
pub use program::Entry;
pub use run::{exit_code, play, run};
