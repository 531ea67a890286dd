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

#[cfg(feature = "dev")]
mod dev;
mod dev_protocol;
mod error;
mod frame_clock;
#[cfg(test)]
#[path = "../../../fuzz/src/targets/mod.rs"]
mod fuzzed;
mod host;
mod input;
pub mod platform;
mod present;
mod replay;
mod run;
mod saves;
mod simulation;
pub mod testing;
mod timings;

pub use dev_protocol::{DEV_VARIABLE, DevMessage};
pub use error::{Error, ErrorKind};
pub use host::{Host, Pace};
pub use platform::native::stack::with_main_stack;
pub use run::flags::Flags;
pub use run::{exit_code, play, run};
pub use simulation::program::{Build, Entry};
