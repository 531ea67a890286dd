//! Runs a game: the one loop, and the window, the headless run and the test Harness around it.
//!
//! [`Host`] makes the five calls and carries out Commands. Its three users differ only in where
//! Input and the clock come from, and where the picture goes. A run is kept on a `replay`'s tape;
//! with a `history` of snapshots it can `rewind`. `dev` adds reloading and the inspector.
//!
//! - `run` reads the `flags`, and plays in a `window` by the `clock`, or `headless`; `testing` has
//!   the Harness. `signals` can end a run, and `results` concludes it, with each file an `output`.
//! - `events` and `pads` deal out to steps what devices and a `script` report.
//! - `program` erases the game's type, `running` carries out its Commands, and `saves` keeps slots.
//! - `showing`, `sound` and `recording` are the loop's parts in pictures, sound and replays.

mod clock;
mod crash;
#[cfg(feature = "dev")]
mod dev;
mod dump;
mod error;
mod events;
mod flags;
#[cfg(test)]
#[path = "../../../fuzz/src/targets/mod.rs"]
mod fuzzed;
mod headless;
mod history;
mod host;
mod mix;
mod news;
pub mod output;
mod pads;
mod picture;
mod program;
mod recording;
mod replay;
mod results;
mod rewind;
mod run;
mod running;
mod saves;
mod script;
mod showing;
mod signals;
mod sound;
mod stack;
mod stats;
pub mod testing;
mod timings;
mod window;

pub use error::{Error, ErrorKind};
pub use flags::Flags;
pub use host::{Host, Pace};
pub use news::{DEV_VARIABLE, News};
pub use program::{Build, Entry};
pub use run::{exit_code, play, run};
pub use stack::with_main_stack;
